extends SceneTree
## What the commands that age a model share: their `job.json`, and the baking of a model.

var job: Dictionary = JSON.parse_string(
	FileAccess.get_file_as_string("res://timeworn_sheet/job.json")
)


## Puts the model below the building. Returns whether there is anything to draw.
func bake(building: AgedBuilding, model: Dictionary) -> bool:
	var content := _load(model.path)
	if content == null:
		note("Godot can't open the model. Export it again as glTF.")
		return false
	building.add_child(content)
	if model.meters_per_unit != null:
		building.meters_per_unit = model.meters_per_unit
	else:
		building.meters_per_unit = building.get_suggested_meters_per_unit()
	building.rebuild_now()
	note("Meters per unit: " + String.num(building.meters_per_unit, 4))
	note(building.found_surfaces + "\n" + building.get_last_error())
	return not building.get_bake_info().is_empty()


func note(text: String) -> void:
	for line: String in text.split("\n", false):
		print("NOTE   ", line)


func finish() -> void:
	# Godot can deadlock if it quits with pipelines queued for compiling, so wait behind them.
	WorkerThreadPool.wait_for_task_completion(WorkerThreadPool.add_task(Time.get_ticks_msec))
	quit()


func _load(path: String) -> Node:
	var resource := load(path)
	if resource is PackedScene:
		return (resource as PackedScene).instantiate()
	if resource is Mesh:
		var instance := MeshInstance3D.new()
		instance.mesh = resource
		return instance
	return null
