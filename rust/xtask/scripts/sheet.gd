extends SceneTree
## Draws one model into a PNG for `cargo xtask sheet`: a column for each age, with the whole
## building above and two close views below.

const CELL := Vector2i(640, 560)
const EYE_HEIGHT := 1.7

var _viewport := SubViewport.new()
var _camera := Camera3D.new()
var _building := AgedBuilding.new()


func _initialize() -> void:
	_draw.call_deferred()


func _draw() -> void:
	var job: Dictionary = JSON.parse_string(
		FileAccess.get_file_as_string("res://timeworn_sheet/job.json")
	)
	root.add_child(_viewport)
	_viewport.add_child(_camera)
	_viewport.add_child(_building)
	var model := _load_model(job.model)
	if model == null:
		push_error("Godot can't open the model. Export it again as glTF.")
		quit(1)
		return
	_building.add_child(model)
	_building.meters_per_unit = job.meters_per_unit
	_building.slates = job.slates
	_building.look = BuildingLook.from_json(JSON.stringify({"land": job.land}))
	_building.rebuild_now()
	for line in (_building.found_surfaces + "\n" + _building.get_last_error()).split("\n", false):
		print("NOTE ", line)
	if _building.get_bake_info().is_empty():
		quit(1)
		return
	var bounds := _bounds()
	_light(bounds, deg_to_rad(job.turn))
	var ages: Array = job.ages
	var sheet := Image.create(CELL.x * ages.size(), CELL.y * 3, false, Image.FORMAT_RGB8)
	for column in ages.size():
		_building.age = ages[column]
		for row in 3:
			_aim(row, bounds, deg_to_rad(job.turn))
			var cell := await _picture()
			sheet.blit_rect(cell, Rect2i(Vector2i.ZERO, CELL), CELL * Vector2i(column, row))
	if sheet.save_png(job.out) == OK:
		print("WROTE ", job.out)
	# Godot can deadlock if it quits with pipelines queued for compiling, so wait behind them.
	WorkerThreadPool.wait_for_task_completion(WorkerThreadPool.add_task(Time.get_ticks_msec))
	quit()


func _load_model(path: String) -> Node:
	var resource := load(path)
	if resource is PackedScene:
		return (resource as PackedScene).instantiate()
	if resource is Mesh:
		var instance := MeshInstance3D.new()
		instance.mesh = resource
		return instance
	return null


func _bounds() -> AABB:
	var bounds := AABB()
	for node: GeometryInstance3D in _building.find_children("*", "GeometryInstance3D", true, false):
		var own := node.global_transform * node.get_aabb()
		bounds = own if bounds == AABB() else bounds.merge(own)
	return bounds


func _light(bounds: AABB, turn: float) -> void:
	_viewport.size = CELL
	_viewport.msaa_3d = Viewport.MSAA_4X
	_viewport.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	var reach := bounds.size.length()
	_camera.near = reach * 0.005
	_camera.far = reach * 50.0
	_camera.environment = Environment.new()
	var sky := ProceduralSkyMaterial.new()
	sky.sky_top_color = Color(0.55, 0.67, 0.85)
	sky.sky_horizon_color = Color(0.8, 0.82, 0.84)
	sky.ground_horizon_color = Color(0.6, 0.6, 0.55)
	sky.ground_bottom_color = Color(0.42, 0.42, 0.34)
	_camera.environment.background_mode = Environment.BG_SKY
	_camera.environment.sky = Sky.new()
	_camera.environment.sky.sky_material = sky
	_camera.environment.sky.radiance_size = Sky.RADIANCE_SIZE_32
	_camera.make_current()
	var sun := DirectionalLight3D.new()
	sun.rotation = Vector3(deg_to_rad(-36.0), turn - deg_to_rad(38.0), 0.0)
	sun.light_color = Color(1.0, 0.96, 0.88)
	sun.light_energy = 0.95
	sun.sky_mode = DirectionalLight3D.SKY_MODE_LIGHT_ONLY
	sun.shadow_enabled = true
	sun.directional_shadow_max_distance = reach * 2.5
	_viewport.add_child(sun)
	var material := StandardMaterial3D.new()
	material.albedo_color = Color(0.4, 0.42, 0.32)
	var plane := PlaneMesh.new()
	plane.size = Vector2.ONE * reach * 40.0
	plane.material = material
	var ground := MeshInstance3D.new()
	ground.mesh = plane
	ground.position = Vector3(bounds.get_center().x, bounds.position.y, bounds.get_center().z)
	_viewport.add_child(ground)


## Row 0 shows the whole building, row 1 its foot from the street, and row 2 its eaves.
func _aim(row: int, bounds: AABB, turn: float) -> void:
	var toward := Vector3(sin(turn), 0.0, cos(turn))
	var foot := Vector3(bounds.get_center().x, bounds.position.y, bounds.get_center().z)
	var height := bounds.size.y
	var width := Vector2(bounds.size.x, bounds.size.z).length()
	var eye := minf(EYE_HEIGHT / _building.meters_per_unit, height * 0.4)
	var step := minf(eye * 1.5, width * 0.6)
	var eyes: Array[Vector3] = [
		toward * (width * 0.35 + maxf(width, height) * 1.3) + Vector3.UP * height * 0.5,
		toward * (width * 0.46 + step) + Vector3.UP * eye,
		toward * (width * 0.46 + step * 1.3) + Vector3.UP * height * 0.78,
	]
	var heights: Array[float] = [height * 0.47, eye * 0.85, height * 0.55]
	_camera.fov = 42.0
	_camera.look_at_from_position(foot + eyes[row], foot + Vector3.UP * heights[row])


func _picture() -> Image:
	await RenderingServer.frame_post_draw
	await RenderingServer.frame_post_draw
	var image := _viewport.get_texture().get_image()
	image.convert(Image.FORMAT_RGB8)
	return image
