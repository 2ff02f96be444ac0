extends Node
## The main scene of a `game.gd`. It names no class of the addon, which may not be there.

const Stage = preload("stage.gd")


static func photograph(parent, level):
	var view = Stage.new(Vector2i(240, 240))
	parent.add_child(view)
	view.add_child(level)
	view.look_from(Vector3(0, 3, 0), 22.0, 16.0, Vector3(0.5, 0.3, 0.8))
	for node in [level] + level.find_children("*", "", true, false):
		if node.has_method("rebuild_now"):
			node.rebuild_now()
	await parent.get_tree().process_frame
	var picture = await view.picture()
	view.free()
	return picture


func _ready():
	var args = OS.get_cmdline_user_args()
	var answer = {"picture": await photograph(self, load(args[0]).instantiate())}
	if ClassDB.class_exists("AgedBuilding"):
		answer.baked = ClassDB.class_call_static("AgedBuilding", "get_bake_count")
		answer.loaded = ClassDB.class_call_static("TimewornCache", "get_load_count")
	FileAccess.open(args[1], FileAccess.WRITE).store_var(answer, true)
	WorkerThreadPool.wait_for_task_completion(WorkerThreadPool.add_task(Time.get_ticks_msec))
	get_tree().quit()
