@tool
extends Node
## Runs every `test_` method of every script in a suite's folder, and prints the lines that
## `cargo xtask test` reads.


func _ready():
	# Or what an earlier run baked would hide what this one does.
	TimewornCache.set_folder("")
	var args = OS.get_cmdline_user_args()
	var folder = "res://tests/" + args[0]
	var filter = args[1] if args.size() > 1 else ""
	for file in DirAccess.get_files_at(folder):
		if file.ends_with(".gd"):
			await _run_file(folder.path_join(file), filter)
	print("TESTS DONE")
	# Godot can deadlock if it quits with pipelines queued for compiling, so wait behind them.
	WorkerThreadPool.wait_for_task_completion(WorkerThreadPool.add_task(Time.get_ticks_msec))
	get_tree().quit()


## A filter may list several parts of names, with commas between.
func _is_chosen(title, filter):
	return filter.is_empty() or Array(filter.split(",")).any(func(part): return part in title)


func _run_file(path, filter):
	var script = load(path)
	if script == null or not script.can_instantiate():
		print("FAIL ", path, " doesn't load")
		return
	for method in script.get_script_method_list():
		var title = path.get_file().get_basename() + "." + method.name.trim_prefix("test_")
		if not method.name.begins_with("test_") or not _is_chosen(title, filter):
			continue
		print("TEST ", title)
		var case = script.new()
		add_child(case)
		var start = Time.get_ticks_msec()
		await case.call(method.name)
		var seconds = (Time.get_ticks_msec() - start) / 1000
		if not case.failures.is_empty():
			print("FAIL ", title, ": ", "; ".join(case.failures))
		elif not case.skipped.is_empty():
			print("SKIP ", title, ": ", case.skipped)
		elif case.checks == 0:
			print("FAIL ", title, ": it checked nothing")
		else:
			print("PASS ", title, " (%d s)" % seconds if seconds >= 3 else "")
		remove_child(case)
		case.queue_free()
		await get_tree().process_frame
