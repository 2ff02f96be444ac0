extends SceneTree
## Writes the manual's pictures of the demo into the folder named after `--`. A number after that
## divides their sizes.

const PRESETS: Array[String] = ["peak", "declining", "decayed"]
const STEPS: Array[float] = [0.3, 0.6, 1.0]
const RUINS: Array[float] = [0.2, 0.45, 0.7, 1.0]
const PROGRESSES: Array[float] = [0.14, 0.33, 0.52, 0.78]
const LANDS := 4
const CELL := Vector2i(640, 560)
const STRIP_CELL := Vector2i(480, 420)
const SMALL_CELL := Vector2i(400, 350)
const STREET_CELL := Vector2i(960, 540)
## Where the camera stands and what it looks at.
const STREET_VIEWS: Array[Array] = [
	[Vector3(72, 2.6, 2.5), Vector3(40, 4.4, -7.5)],
	[Vector3(9, 2.2, 3.0), Vector3(34, 4.2, -6.0)],
]
const ISLAND_VIEW: Array[Vector3] = [Vector3(0.5, 4.2, 19), Vector3(0.0, 5.4, -6)]
## Rain, snow, burn and missing.
const WEATHERS: Array[Vector4] = [
	Vector4(1, 0, 0, 0), Vector4(0, 1, 0, 0.25), Vector4(0, 0, 0.3, 0), Vector4(0, 0, 1, 0)
]
## The example's age, rain, snow and burn. It is hit in the fourth.
const FARM_STATES: Array[Vector4] = [
	Vector4(0, 0, 0, 0),
	Vector4(0.55, 0, 0, 0),
	Vector4(1, 0, 0, 0),
	Vector4(0.3, 1, 0, 0),
	Vector4(0.62, 0, 0.9, 0),
	Vector4(0.15, 0, 0, 0.9)
]
const FARM_VIEW: Array[Vector3] = [Vector3(10.5, 4.5, 19), Vector3(0.3, 3.7, 0)]
const FARM_HIT := Vector3(2.3, 1.6, 3.2)
const FARM_CELL := Vector2i(600, 420)
const ISLAND_CELL := Vector2i(800, 450)
const ISLANDS_TIME := 0.92
const STREET_DAY := 13.0
const DAY := 10.0
const NIGHT := 22.0

var _viewport := SubViewport.new()
var _demo: Node3D
var _building: AgedBuilding
var _vines: VineGrower
var _cells: Array[Image] = []
var _divisor := int(OS.get_cmdline_user_args()[1])


func _initialize() -> void:
	_write.call_deferred(OS.get_cmdline_user_args()[0])


func _write(folder: String) -> void:
	_viewport.msaa_3d = Viewport.MSAA_4X
	_viewport.render_target_update_mode = SubViewport.UPDATE_DISABLED
	root.size = Vector2i(64, 64)
	root.add_child(_viewport)
	await _write_farmhouse(folder)
	_open("res://house.tscn")
	_building = _demo.get_node("Building")
	_vines = _building.get_node("Vines")

	for hour: float in [DAY, NIGHT]:
		for preset in PRESETS:
			await _take(_preset(preset), CELL, hour)
	_save(PRESETS.size(), folder.path_join("looks.png"))

	for step in STEPS:
		for column in LANDS + 1:
			await _take(_overgrown(step, column), SMALL_CELL)
	_save(LANDS + 1, folder.path_join("vines.png"))

	for missing in RUINS:
		await _take(_ruined(missing), STRIP_CELL)
	_save(RUINS.size(), folder.path_join("ruin.png"))

	var world: TimewornWorld = _demo.get_node("World")
	for weather in WEATHERS:
		var look := _ruined(weather.w)
		world.rain = weather.x
		world.snow = weather.y
		look.burn = weather.z
		await _take(look, STRIP_CELL)
	_save(WEATHERS.size(), folder.path_join("weather.png"))

	var assembler: BuildingAssembler = _building.get_node("Assembler")
	for progress in PROGRESSES:
		assembler.progress = progress
		await _take(_preset("peak"), STRIP_CELL)
	assembler.progress = 1.0
	_save(PROGRESSES.size(), folder.path_join("assembly.png"))

	_aim(Vector3(0.3, 2.0, 3.0), 9.0)
	await _take(_preset("peak"), CELL)
	_aim(Vector3(2.3, 1.5, 2.4), 5.5)
	await _take(_overgrown(1.0, BuildingLook.LAND_TEMPERATE), CELL)
	await _take(_overgrown(0.8, LANDS), CELL)
	_save(3, folder.path_join("vines_close.png"))

	_vines.hide()
	_aim(Vector3(1.9, 2.0, 2.0), 8.0)
	for preset in PRESETS:
		await _take(_preset(preset), CELL)
	_save(PRESETS.size(), folder.path_join("close.png"))
	await _write_street(folder)
	await _write_islands(folder)
	# Godot can deadlock if it quits with pipelines queued for compiling, so wait behind them.
	WorkerThreadPool.wait_for_task_completion(WorkerThreadPool.add_task(Time.get_ticks_msec))
	quit()


func _write_farmhouse(folder: String) -> void:
	_demo = (load("res://addons/timeworn/example/example.tscn") as PackedScene).instantiate()
	_viewport.add_child(_demo)
	_demo.get_node("Panel").free()
	_demo.get_node("Neighbor").free()
	var world: TimewornWorld = _demo.get_node("Wind")
	world.name = "World"
	var building: AgedBuilding = _demo.get_node("Building")
	var camera: Camera3D = _demo.get_node("Camera")
	camera.look_at_from_position(building.to_global(FARM_VIEW[0]), building.to_global(FARM_VIEW[1]))
	for state in FARM_STATES:
		building.repair_all()
		building.age = state.x
		world.rain = state.y
		world.snow = state.z
		building.look.burn = state.w
		if state == FARM_STATES[3]:
			building.damage(building.to_global(FARM_HIT), 2.2)
		building.rebuild_now()
		(building.get_node("Vines") as VineGrower).rebuild_now()
		await _photograph(FARM_CELL, DAY)
	_save(3, folder.path_join("farmhouse.png"))


func _write_street(folder: String) -> void:
	_open("res://street.tscn")
	(_demo.get_node("Town") as BuildingBatch).rebuild_now()
	var camera: Camera3D = _demo.get_node("Camera")
	camera.set_process(false)
	for view in STREET_VIEWS:
		camera.look_at_from_position(view[0], view[1])
		for hour: float in [STREET_DAY, NIGHT]:
			await _photograph(STREET_CELL, hour)
	_save(2, folder.path_join("street.png"))


func _write_islands(folder: String) -> void:
	_open("res://showcase.tscn")
	_demo.set("playing", false)
	_demo.set("time", ISLANDS_TIME)
	var camera: Camera3D = _demo.get_node("Camera")
	camera.set_process(false)
	for island: Node3D in _demo.get_node("Islands").get_children():
		camera.look_at_from_position(
			island.position + ISLAND_VIEW[0], island.position + ISLAND_VIEW[1]
		)
		_demo.call("rebuild_now")
		await _photograph(ISLAND_CELL, DAY)
	_save(2, folder.path_join("grass.png"))


func _open(scene: String) -> void:
	_demo.free()
	_demo = (load(scene) as PackedScene).instantiate()
	_demo.get_node("Controls").free()
	_viewport.add_child(_demo)


func _preset(title: String) -> BuildingLook:
	var look: BuildingLook = load("res://addons/timeworn/presets/%s.tres" % title).duplicate()
	look.glow = 1.0 - 0.7 * look.age
	return look


func _ruined(missing: float) -> BuildingLook:
	var look := BuildingLook.new()
	look.age = 0.4 + 0.5 * missing
	look.missing = missing
	return look


## `column` is a land, or one past the last for a stained house.
func _overgrown(vine: float, column: int) -> BuildingLook:
	var look := BuildingLook.new()
	look.land = column % LANDS
	look.stain = 0.75 if column == LANDS else 0.0
	look.wear = minf(vine * 0.85, 0.6)
	look.grime = look.wear
	look.vine = vine
	return look


func _aim(target: Vector3, distance: float) -> void:
	_demo.get_node("Camera").set("target", target)
	_demo.get_node("Camera").set("distance", distance)


func _take(look: BuildingLook, size: Vector2i, hour: float = DAY) -> void:
	look.seed = _building.look.seed
	_building.look = look
	_vines.pergolas = size == CELL
	_vines.rebuild_now()
	await _photograph(size, hour)


func _photograph(size: Vector2i, hour: float) -> void:
	(_demo.get_node("World") as TimewornWorld).hour = hour
	_viewport.size = size / _divisor
	await process_frame
	await process_frame
	for grass: GrassGrower in _demo.find_children("*", "GrassGrower", true, false):
		grass.rebuild_now()
	for frame in 2:
		_viewport.render_target_update_mode = SubViewport.UPDATE_ONCE
		await RenderingServer.frame_post_draw
	_cells.append(_viewport.get_texture().get_image())


func _save(columns: int, path: String) -> void:
	var cell := _cells[0].get_size()
	var size := cell * Vector2i(columns, _cells.size() / columns)
	var sheet := Image.create(size.x, size.y, false, Image.FORMAT_RGB8)
	for index in _cells.size():
		_cells[index].convert(Image.FORMAT_RGB8)
		var corner := cell * Vector2i(index % columns, index / columns)
		sheet.blit_rect(_cells[index], Rect2i(Vector2i.ZERO, cell), corner)
	_cells.clear()
	if sheet.save_png(path) == OK:
		print("WROTE ", path)
