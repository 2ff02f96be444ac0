@tool
extends Node3D
## Moves the sun and colors the sky by a TimewornWorld's hour.

const SUNRISE := 5.0
const SUNSET := 19.0

@export var world: TimewornWorld
## How far shadows reach, in meters.
@export var reach := 50.0
## How many times as far the haze hides everything.
@export var clearness := 2.6

var _sky := ProceduralSkyMaterial.new()
var _environment := Environment.new()
var _shown_hour := -1.0

@onready var _light := DirectionalLight3D.new()


func _ready() -> void:
	_environment.background_mode = Environment.BG_SKY
	_environment.sky = Sky.new()
	_environment.sky.sky_material = _sky
	_sky.sky_cover = _stars()
	_environment.sky.radiance_size = Sky.RADIANCE_SIZE_64
	_environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	_environment.tonemap_mode = Environment.TONE_MAPPER_FILMIC
	_environment.tonemap_white = 2.5
	_environment.ssao_enabled = RenderingServer.get_current_rendering_method() == "forward_plus"
	_environment.glow_enabled = true
	_environment.fog_enabled = true
	_environment.fog_mode = Environment.FOG_MODE_DEPTH
	_environment.fog_density = 1.0
	_environment.fog_depth_begin = reach * 0.7
	_environment.fog_depth_end = reach * clearness
	_environment.fog_sky_affect = 0.0
	_light.shadow_enabled = true
	_light.directional_shadow_max_distance = reach
	_light.sky_mode = DirectionalLight3D.SKY_MODE_LIGHT_ONLY
	var surroundings := WorldEnvironment.new()
	surroundings.environment = _environment
	add_child(surroundings)
	add_child(_light)


func _process(_delta: float) -> void:
	if world and world.hour != _shown_hour:
		_shown_hour = world.hour
		_show(world.hour)


func _stars() -> ImageTexture:
	var dice := RandomNumberGenerator.new()
	dice.seed = 1
	var image := Image.create(4096, 2048, false, Image.FORMAT_L8)
	for star in 3500:
		var row := int(acos(dice.randf_range(0.06, 1.0)) / PI * 2048.0)
		image.set_pixel(dice.randi() % 4096, row, Color.WHITE * (0.25 + pow(dice.randf(), 3.0)))
	return ImageTexture.create_from_image(image)


func _show(hour: float) -> void:
	var across := inverse_lerp(SUNRISE, SUNSET, hour)
	var height := sin(clampf(across, 0.0, 1.0) * PI)
	var day := smoothstep(0.0, 0.4, height)
	if height > 0.001:
		_light.rotation_degrees = Vector3(-4.0 - 40.0 * height, lerpf(-85.0, 115.0, across), 0.0)
		_light.light_color = Color(1.0, 0.6, 0.35).lerp(Color(1.0, 0.95, 0.86), day)
	else:
		_light.rotation_degrees = Vector3(-35.0, -30.0, 0.0)
		_light.light_color = Color(0.55, 0.68, 1.0)
	var turning := minf(absf(hour - SUNRISE), absf(hour - SUNSET))
	# The light is out for a moment as the moon takes the sun's place.
	_light.light_energy = (
		lerpf(0.45 + 3.0 * minf(height, 0.2), 1.15, day) * minf(turning * 2.5, 1.0)
	)
	var horizon := Color(0.13, 0.16, 0.26).lerp(Color(0.7, 0.81, 0.92), day)
	horizon = horizon.lerp(Color(0.86, 0.56, 0.42), 0.6 * smoothstep(0.22, 0.0, absf(height - 0.2)))
	_sky.sky_top_color = Color(0.03, 0.05, 0.12).lerp(Color(0.33, 0.52, 0.78), day)
	_sky.sky_horizon_color = horizon
	_sky.ground_horizon_color = horizon
	_sky.ground_bottom_color = horizon
	_sky.sky_cover_modulate = Color.WHITE * (1.0 - smoothstep(0.0, 0.12, height))
	_environment.fog_light_color = horizon
	_environment.ambient_light_color = Color(0.3, 0.35, 0.5).lerp(Color(0.58, 0.62, 0.7), day)
