extends SceneTree
## Writes the demo's pictures into the folder named after `--`: the three presets by day and by
## night, and a close view of each.

const PRESETS: Array[String] = ["peak", "declining", "decayed"]
const CELL := Vector2i(640, 560)
const DAY := 10.0
const NIGHT := 22.0

var _viewport := SubViewport.new()
var _demo: Node3D


func _initialize() -> void:
	_write.call_deferred(OS.get_cmdline_user_args()[0])


func _write(folder: String) -> void:
	_viewport.size = CELL
	_viewport.msaa_3d = Viewport.MSAA_4X
	_viewport.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	root.size = Vector2i(64, 64)
	root.add_child(_viewport)
	_demo = (load("res://main.tscn") as PackedScene).instantiate()
	_demo.get_node("Controls").free()
	_viewport.add_child(_demo)
	(_demo.get_node("Building") as AgedBuilding).rebuild_now()
	_save(await _sheet([DAY, NIGHT]), folder.path_join("looks.png"))
	var camera := _demo.get_node("Camera")
	camera.set("target", Vector3(1.9, 2.0, 2.0))
	camera.set("distance", 8.0)
	_save(await _sheet([DAY]), folder.path_join("close.png"))
	# Godot can deadlock if it quits with pipelines queued for compiling, so wait behind them.
	WorkerThreadPool.wait_for_task_completion(WorkerThreadPool.add_task(Time.get_ticks_msec))
	quit()


func _sheet(hours: Array[float]) -> Image:
	var building := _demo.get_node("Building") as AgedBuilding
	var size := CELL * Vector2i(PRESETS.size(), hours.size())
	var sheet := Image.create(size.x, size.y, false, Image.FORMAT_RGB8)
	for row in hours.size():
		(_demo.get_node("World") as TimewornWorld).hour = hours[row]
		for column in PRESETS.size():
			var look: BuildingLook = (
				load("res://addons/timeworn/presets/%s.tres" % PRESETS[column]).duplicate()
			)
			look.seed = building.look.seed
			look.glow = 1.0 - 0.7 * look.age
			building.look = look
			for frame in 3:
				await RenderingServer.frame_post_draw
			var cell := _viewport.get_texture().get_image()
			cell.convert(Image.FORMAT_RGB8)
			sheet.blit_rect(cell, Rect2i(Vector2i.ZERO, CELL), CELL * Vector2i(column, row))
	return sheet


func _save(image: Image, path: String) -> void:
	if image.save_png(path) == OK:
		print("WROTE ", path)
