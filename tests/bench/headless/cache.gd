extends "../../support/bench.gd"
## Times a level from its nodes entering the tree until all of it shows.


func test_level():
	if not has_models():
		return
	TimewornCache.set_folder(scratch("bench cache"))
	await _load(true)
	var times = await race([_load.bind(true), _load.bind(false)], 5)
	var detail = (
		"cold %d ms, cached %d ms from %.1f MB" % (times + [TimewornCache.get_bytes() / 1e6])
	)
	figure("A level, cold over cached", times[0] / times[1], "x", "at least 5", detail)
	TimewornCache.set_folder("")


func test_size_of_a_house():
	if not has_models():
		return
	TimewornCache.set_folder(scratch("bench cache"))
	TimewornCache.clear()
	vined(aged(load("res://models/textured/house-1.glb").instantiate(), {"age": 0.8}))
	TimewornCache.flush()
	figure(
		"house-1 with its vines, stored", TimewornCache.get_bytes() / 1e6, " MB", "at most 2", ""
	)
	TimewornCache.set_folder("")


func _load(is_cold):
	if is_cold:
		TimewornCache.clear()
	await frames(2)
	TimewornCache.release_unused()
	var level = Node3D.new()
	add_child(level)
	var contents = RUINS.map(model)
	var loaded = TimewornCache.get_load_count()
	var show = func():
		for index in RUINS.size():
			var scale = {"meters_per_unit": MODELS[RUINS[index]][1]}
			vined(aged(contents[index], {"age": 0.8}, level, scale))
	var time = timed(show)
	equal(TimewornCache.get_load_count() - loaded, 0 if is_cold else 8, "the results read")
	level.free()
	TimewornCache.flush()
	return time
