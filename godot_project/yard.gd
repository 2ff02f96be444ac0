@tool
extends Node3D
## A lawn, and a path of flagstones to the door.

const Builder := preload("kit/piece_builder.gd")
const Palette := preload("kit/palette.gd")


func _ready() -> void:
	_add(_lawn())
	_add(_path())


func _add(mesh: Mesh) -> void:
	var instance := MeshInstance3D.new()
	instance.mesh = mesh
	add_child(instance)


func _lawn() -> Mesh:
	var noise := FastNoiseLite.new()
	noise.fractal_octaves = 7
	noise.fractal_gain = 0.8
	var image := TimewornNoise.seamless_image(noise, 512)
	image.convert(Image.FORMAT_RGB8)
	image.adjust_bcs(1.0, 0.4, 1.0)
	image.generate_mipmaps()
	var material := StandardMaterial3D.new()
	material.albedo_texture = ImageTexture.create_from_image(image)
	material.albedo_color = Color(0.66, 0.76, 0.42)
	material.metallic_specular = 0.1
	material.uv1_scale = Vector3.ONE * 24.0
	var plane := PlaneMesh.new()
	plane.size = Vector2.ONE * 400.0
	plane.material = material
	return plane


func _path() -> Mesh:
	var builder := Builder.new()
	var stones := Palette.new().stones
	var dice := RandomNumberGenerator.new()
	dice.seed = 3
	for at in 26:
		var row := at >> 1
		var center := Vector3(row * row * 0.012 + (at % 2 - 0.5) * 0.7, 0.0, 3.85 + row * 0.62)
		var place := Transform3D(Basis(Vector3.UP, dice.randf_range(-0.1, 0.1) + row * 0.03), center)
		var half := Vector3(dice.randf_range(0.27, 0.32), 0.025, dice.randf_range(0.23, 0.28))
		builder.box(stones[dice.randi_range(0, 2)], -half, half, place)
	return builder.commit()
