@tool
extends "case.gd"
## What a benchmark extends. Each figure is a ratio of two things measured in turns within one run.

const FRAMES = 3


## The median milliseconds of each task. A task returns its own time, to leave set-up out.
func race(tasks, rounds):
	var times = tasks.map(func(_task): return [])
	for turn in rounds:
		for index in tasks.size():
			times[index].append(await tasks[index].call())
			# A silent log is taken for a hang.
			print("ROUND ", turn)
	for list in times:
		list.sort()
	return times.map(func(list): return list[rounds / 2])


func timed(task):
	var start = Time.get_ticks_usec()
	task.call()
	return (Time.get_ticks_usec() - start) / 1000.0


## `target` is such as "at most 5".
func figure(title, value, unit, target, detail):
	check(is_finite(value), title + " has no value")
	var limit = float(target.get_slice(" ", 2))
	var met = value <= limit if target.begins_with("at most") else value >= limit
	var verdict = "met" if met else "MISSED"
	print("FIGURE %-52s %6.2f%-3s %-11s %-6s  %s" % [title, value, unit, target, verdict, detail])


## Reading the picture back makes the time include all of the drawing.
func frame_time(view):
	view.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	var start = Time.get_ticks_usec()
	for frame in FRAMES:
		await RenderingServer.frame_post_draw
	view.get_texture().get_image()
	view.render_target_update_mode = SubViewport.UPDATE_DISABLED
	return (Time.get_ticks_usec() - start) / 1000.0 / FRAMES


## Runs a file of `bench/alone` in a process of its own, where no memory that was freed before can
## hide what it takes, and gives its answer. Headless Godot keeps each MultiMesh's buffer in memory,
## so that counts what a GPU would hold too.
func alone(file, project = ProjectSettings.globalize_path("res://")):
	if not FileAccess.open("/proc/self/statm", FileAccess.READ):
		skipped = "only Linux tells a process's memory"
		return null
	var args = ["--headless", "--path", project]
	args += ["--script", "res://tests/support/main.gd", "--", "bench/alone", file]
	var answer_path = project.path_join("scratch/answer")
	DirAccess.remove_absolute(answer_path)
	equal(OS.execute(OS.get_executable_path(), args), 0, "the other process's exit status")
	return FileAccess.open(answer_path, FileAccess.READ).get_var()


func answer(value):
	FileAccess.open(scratch("answer"), FileAccess.WRITE).store_var(value)
