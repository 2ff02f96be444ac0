extends SubViewport
## A sky, a sun and a ground, in which captioned pictures are taken.

const Cameras := preload("cameras.gd")
const SIZE := Vector2i(500, 360)
const SUN_HEIGHT := deg_to_rad(40.0)
## From the cameras' direction. It lights the front and leaves the other side in shade.
const SUN_TURN := deg_to_rad(-68.0)
const SUN_ENERGY := 0.9
## Compatibility adds a light that casts shadows after converting to sRGB, where less does as much.
const COMPATIBILITY_SUN_ENERGY := 0.18
const CLOUD := Color(0.6, 0.64, 0.7)
const HORIZON := Color(0.76, 0.83, 0.9)
## In meters.
const GROUND_SIZE := 3000.0

var _camera := Camera3D.new()
var _sun := DirectionalLight3D.new()
var _ground := MeshInstance3D.new()
var _soil := ShaderMaterial.new()
var _caption := Label.new()
var _bounds: AABB
var _units_per_meter := 1.0


func _init() -> void:
	size = SIZE
	# The LODs that a full screen would show.
	mesh_lod_threshold = SIZE.x / 1920.0
	msaa_3d = Viewport.MSAA_4X
	positional_shadow_atlas_size = 0
	render_target_update_mode = SubViewport.UPDATE_DISABLED
	own_world_3d = true
	_camera.environment = _daylight()
	add_child(_camera)
	_add_sun()
	_add_ground()
	_caption.position = Vector2(8, 4)
	_caption.add_theme_constant_override("outline_size", 5)
	_caption.add_theme_color_override("font_outline_color", Color.BLACK)
	add_child(_caption)


func set_weather(rain: float, snow: float) -> void:
	var world := TimewornWorld.new()
	world.wind_strength = 0.0
	world.rain = rain
	world.snow = snow
	world.grounds = [_ground.get_path()]
	add_child(world)
	var sky: ProceduralSkyMaterial = _camera.environment.sky.sky_material
	sky.sky_top_color = sky.sky_top_color.lerp(CLOUD, rain)
	_sun.light_energy *= 1.0 - 0.5 * maxf(rain, snow)


## Fits the sun and the ground to a building whose `bounds` are in meters.
func surround(bounds: AABB, turn: float, meters_per_unit: float) -> void:
	_bounds = bounds
	_units_per_meter = 1.0 / meters_per_unit
	_sun.rotation = Vector3(-SUN_HEIGHT, turn + SUN_TURN, 0.0)
	_sun.directional_shadow_pancake_size = bounds.size.length() * _units_per_meter
	var foot := bounds.get_center()
	# Or it would flicker with the model's own floor.
	foot.y = bounds.position.y - 0.01
	_ground.position = foot * _units_per_meter
	_ground.scale = Vector3.ONE * _units_per_meter


func picture(shot: Cameras.Shot, caption: String) -> Image:
	var away := shot.place.origin.distance_to(_bounds.get_center())
	var radius := _bounds.size.length() / 2.0
	_camera.transform = Transform3D(shot.place.basis, shot.place.origin * _units_per_meter)
	var near := maxf(0.15, (away - radius) * 0.3)
	_camera.set_perspective(shot.fov, near * _units_per_meter, GROUND_SIZE * _units_per_meter)
	_camera.make_current()
	_sun.directional_shadow_max_distance = (away + radius * 1.5) * _units_per_meter
	_caption.text = caption
	await get_tree().process_frame
	render_target_update_mode = SubViewport.UPDATE_ONCE
	await RenderingServer.frame_post_draw
	var image := get_texture().get_image()
	image.convert(Image.FORMAT_RGB8)
	return image


func _daylight() -> Environment:
	var sky := ProceduralSkyMaterial.new()
	sky.sky_top_color = Color(0.36, 0.55, 0.82)
	sky.sky_horizon_color = HORIZON
	sky.ground_horizon_color = HORIZON
	sky.ground_bottom_color = Color(0.36, 0.38, 0.28)
	var environment := Environment.new()
	environment.background_mode = Environment.BG_SKY
	environment.sky = Sky.new()
	environment.sky.sky_material = sky
	environment.sky.radiance_size = Sky.RADIANCE_SIZE_32
	environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	environment.ambient_light_color = Color(0.63, 0.66, 0.72)
	return environment


func _add_sun() -> void:
	var is_compatibility := RenderingServer.get_current_rendering_method() == "gl_compatibility"
	_sun.light_energy = COMPATIBILITY_SUN_ENERGY if is_compatibility else SUN_ENERGY
	_sun.light_color = Color(1.0, 0.94, 0.83)
	_sun.sky_mode = DirectionalLight3D.SKY_MODE_LIGHT_ONLY
	_sun.shadow_enabled = true
	# One shadow map, fitted to each picture, draws the building once where splits draw it four times.
	_sun.directional_shadow_mode = DirectionalLight3D.SHADOW_ORTHOGONAL
	_sun.directional_shadow_fade_start = 1.0
	add_child(_sun)


func _add_ground() -> void:
	var noise := FastNoiseLite.new()
	noise.frequency = 0.02
	noise.fractal_gain = 0.65
	var image := noise.get_seamless_image(256, 256)
	image.generate_mipmaps()
	_soil.shader = preload("ground.gdshader")
	_soil.set_shader_parameter("noise", ImageTexture.create_from_image(image))
	var plane := PlaneMesh.new()
	plane.size = Vector2.ONE * GROUND_SIZE
	# The depth across a huge triangle is too coarse to stay below a floor.
	plane.subdivide_width = 31
	plane.subdivide_depth = 31
	plane.material = _soil
	_ground.mesh = plane
	_ground.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	add_child(_ground)
