@tool
extends Node3D
## The street's paving, and its lanterns. Those that someone still tends are lit at night.

const Builder := preload("kit/piece_builder.gd")
const Palette := preload("kit/palette.gd")
const Street := preload("street.gd")

## In meters.
const SIZE := Vector2(Street.LENGTH * 2.0, 14.0)
const LANTERN_SPACING := 7.5
const LANTERN_HEIGHT := 3.0
const LIT_SHARE := 0.55
const LAMPLIGHT := Color(1.0, 0.68, 0.36)

@export var world: TimewornWorld

var _flame := StandardMaterial3D.new()
var _lights: Array[OmniLight3D] = []


func _ready() -> void:
	_pave()
	_flame.albedo_color = Color(0.75, 0.72, 0.6)
	_flame.emission = LAMPLIGHT
	_flame.emission_enabled = true
	_flame.emission_energy_multiplier = 0.0
	var lantern := _lantern()
	for number in int(Street.LENGTH * LIT_SHARE / LANTERN_SPACING) + 1:
		var post := MeshInstance3D.new()
		post.mesh = lantern
		post.position = Vector3(3.0 + number * LANTERN_SPACING, 0.0, 3.6 if number % 2 else -3.6)
		var light := OmniLight3D.new()
		light.position.y = LANTERN_HEIGHT + 0.2
		light.light_color = LAMPLIGHT
		light.light_energy = 2.6
		light.omni_range = 10.0
		light.visible = false
		_lights.append(light)
		post.add_child(light)
		add_child(post)


func _process(_delta: float) -> void:
	var is_lit := world != null and world.is_night()
	if is_lit != _lights[0].visible:
		_flame.emission_energy_multiplier = 5.0 if is_lit else 0.0
		for light in _lights:
			light.visible = is_lit


func _pave() -> void:
	var noise := FastNoiseLite.new()
	noise.frequency = 0.02
	var image := TimewornNoise.seamless_image(noise, 256)
	image.generate_mipmaps()
	var material := ShaderMaterial.new()
	material.shader = preload("road.gdshader")
	material.set_shader_parameter("mottling", ImageTexture.create_from_image(image))
	material.set_shader_parameter("wildness", _wildness(Vector2(-1.0, 1.0)))
	var plane := PlaneMesh.new()
	plane.size = SIZE
	plane.material = material
	var paving := MeshInstance3D.new()
	paving.mesh = plane
	paving.position = Vector3(Street.LENGTH / 2.0, 0.01, 0.0)
	paving.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	add_child(paving)
	var weeds := GrassGrower.new()
	weeds.density_mask = _wildness(Vector2(0.45, 0.8))
	weeds.blade_height = 0.24
	weeds.color_override = 1.0
	weeds.color = Color(0.35, 0.43, 0.22)
	paving.add_child(weeds)


## How far the weeds have taken the paving, with `levels` as black and white.
func _wildness(levels: Vector2) -> ImageTexture:
	var noise := FastNoiseLite.new()
	noise.frequency = 0.15
	var image := Image.create(int(SIZE.x * 3.0), int(SIZE.y * 3.0), false, Image.FORMAT_L8)
	for z in image.get_height():
		for x in image.get_width():
			var place := Vector2(x, z) / 3.0 - Vector2(Street.LENGTH, SIZE.y) / 2.0
			var wild := smoothstep(0.2, 1.05, place.x / Street.LENGTH) - 0.1
			wild += 0.2 * smoothstep(3.5, 7.0, absf(place.y)) + 0.8 * noise.get_noise_2dv(place)
			image.set_pixel(x, z, Color.WHITE * inverse_lerp(levels.x, levels.y, wild))
	return ImageTexture.create_from_image(image)


func _lantern() -> Mesh:
	var builder := Builder.new()
	var iron := Palette.new().iron
	var top := Vector3.UP * LANTERN_HEIGHT
	builder.beam(iron, Vector3.ZERO, Vector3.UP * 0.7, 0.15)
	builder.beam(iron, Vector3.ZERO, top, 0.07)
	builder.beam(_flame, top, top + Vector3.UP * 0.36, 0.22)
	for cap in 3:
		var foot := top + Vector3.UP * (0.36 + 0.05 * cap)
		builder.beam(iron, foot, foot + Vector3.UP * 0.05, 0.36 - 0.13 * cap)
	for corner in 4:
		var foot := top + Vector3(0.115, -0.03, 0.115).rotated(Vector3.UP, corner * PI / 2.0)
		builder.beam(iron, foot, foot + Vector3.UP * 0.4, 0.025)
	return builder.commit()
