extends "../../support/bench.gd"
## Times whole growths on a baked host: its analysis, stems, leaves, meshes and their upload.

var _runs = 0
var _infos = {}


func test_against_ivy_gen():
	if OS.get_environment("BLENDER_BIN").is_empty():
		skipped = "Blender with IvyGen is not installed (apt-get install blender, or set BLENDER_BIN)"
		return
	var grower = _baked(Shapes.box(Vector3.ONE * 8))
	var ours = func():
		var time = _grow("cube", grower)
		return time / (_infos.cube.nodes + _infos.cube.leaves)
	var times = await race([_ivy_gen, ours, alone.bind("firsts.growth")], 7)
	var detail = "IvyGen %d, ours %d a second" % [1000 / times[0], 1000 / times[1]]
	figure("Nodes and leaves a second over IvyGen", times[0] / times[1], "x", "at least 25", detail)
	figure("The same as the first growth", times[0] / times[2], "x", "at least 8", "")


func test_changing_the_number():
	if not has_models():
		return
	var grower = _baked(model("cottage"))
	var look = grower.get_parent().look
	var drag = func():
		for step in 1000:
			look.vine = 0.3 + 0.0007 * step
	var times = await race([_grow.bind("cottage", grower), func(): return timed(drag) / 1000.0], 7)
	var detail = "growing %d ms, a change %.3f ms" % times
	var share = 100.0 * times[1] / times[0]
	figure("Changing the vine number over growing", share, "%", "at most 1", detail)


func test_ten_times_the_wall():
	var short = _baked(Shapes.box(Vector3(8, 8, 8)))
	var long = _baked(Shapes.box(Vector3(80, 8, 80)))
	var times = await race([_grow.bind("short", short), _grow.bind("long", long)], 7)
	figure("Ten times the wall, time", times[1] / times[0], "x", "at most 12", "%d ms" % times[1])
	var detail = "%.1f MB" % (_infos.long.bytes / 1e6)
	var memory = _infos.long.bytes / float(_infos.short.bytes)
	figure("Ten times the wall, memory", memory, "x", "at most 12", detail)


## It has grown once, which draws the leaf picture and loads the shaders.
func _baked(content):
	return vined(aged(content, {"vine": 1.0}))


func _grow(title, grower):
	# A density of its own keeps each run out of the cache.
	_runs += 1
	grower.density = 1.0 + _runs * 1e-5
	grower.get_parent().look.seed = _runs / 2
	var before = [AgedBuilding.get_bake_count(), VineGrower.get_growth_count() + 1]
	var time = timed(grower.rebuild_now)
	equal([AgedBuilding.get_bake_count(), VineGrower.get_growth_count()], before, "the counts")
	equal(grower.get_last_error(), "", "the error")
	_infos[title] = grower.get_growth_info()
	return time


## Milliseconds for each node or leaf.
func _ivy_gen():
	var blender = OS.get_environment("BLENDER_BIN")
	# Blender takes its Python library from the first Python on the path.
	OS.set_environment("PATH", blender.get_base_dir())
	var script = ProjectSettings.globalize_path("res://tests/bench/headless/ivy_gen.py")
	var printed = []
	OS.execute(blender, ["-b", "--factory-startup", "-P", script, "--", str(_runs)], printed, true)
	check("IVYGEN " in printed[0], "IvyGen didn't run: " + printed[0].right(300))
	var numbers = printed[0].get_slice("IVYGEN ", 1).get_slice("\n", 0).split_floats(" ")
	return numbers[-1] / numbers[0]
