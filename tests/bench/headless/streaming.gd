extends "../../support/bench.gd"
## The longest frame while buildings arrive. A frame's time is all that the main thread spends in
## it.

const FOLDERS = ["textured", "kaykit-medieval-hexagon", "kaykit-halloween", "textured-more"]
const COUNT = 27

var _last = 0.0
var _usual_sleep = OS.low_processor_usage_mode_sleep_usec


## Headless Godot would sleep inside the frames that are timed.
func _ready():
	OS.low_processor_usage_mode_sleep_usec = 0


func _exit_tree():
	OS.low_processor_usage_mode_sleep_usec = _usual_sleep


func test_cached_buildings():
	if not has_models():
		return
	TimewornCache.set_folder(scratch("streaming cache"))
	var files = ["res://models/" + MODELS.cottage[0], "res://models/" + MODELS.townhouse[0]]
	for folder in FOLDERS + ["artists-ruins"]:
		for file in DirAccess.get_files_at("res://models/" + folder):
			if file.get_extension() in ["glb", "gltf"] and files.size() < COUNT:
				files.append("res://models".path_join(folder).path_join(file))
	expect_log("WARNING", false)
	var scales = files.map(_warm_up)
	TimewornCache.flush()
	var runs = []
	for turn in 3:
		await frames(2)
		TimewornCache.release_unused()
		runs.append(await _stream(files, scales))
	runs.sort()
	var detail = (
		"%d buildings in %d frames, %d of them over 8 ms" % ([files.size()] + runs[1].slice(1))
	)
	figure(
		"The longest frame as cached buildings stream in", runs[1][0], " ms", "at most 8", detail
	)
	TimewornCache.set_folder("")


func test_collision_for_500000_triangles():
	var building = aged(Shapes.dense_ball())
	await _frame()
	building.use_collision = true
	var times = [await _frame()]
	while building.is_baking():
		times.append(await _frame())
	var detail = "over %d frames" % times.size()
	figure(
		"The longest frame as 500,000 triangles get solid", times.max(), " ms", "at most 8", detail
	)


## With meshes and textures that Timeworn has not seen.
func _building(file, scale):
	var building = AgedBuilding.new()
	building.look = look({"age": 0.6})
	building.meters_per_unit = scale
	building.add_child(
		ResourceLoader.load(file, "", ResourceLoader.CACHE_MODE_IGNORE_DEEP).instantiate()
	)
	building.add_child(VineGrower.new())
	return building


func _warm_up(file):
	print("ROUND ", file)
	var building = _building(file, 1.0)
	var scale = building.get_suggested_meters_per_unit()
	building.meters_per_unit = scale
	TimewornCache.warm_up(building)
	building.free()
	return scale


## Gives the longest frame, the number of frames, and how many were too long.
func _stream(files, scales):
	var buildings = range(files.size()).map(func(at): return _building(files[at], scales[at]))
	var before = AgedBuilding.get_bake_count()
	var times = []
	await _frame()
	for building in buildings:
		add_child(building)
		times.append(await _frame())
	while buildings.any(func(one): return one.is_baking() or one.get_child(1).is_growing()):
		times.append(await _frame())
	equal(AgedBuilding.get_bake_count(), before, "the bakes")
	buildings.map(func(building): building.free())
	print("ROUND ", times.filter(func(time): return time > 8))
	return [times.max(), times.size(), times.filter(func(time): return time > 8).size()]


## Gives the time of the next frame, and then rests, as a game does while it waits for its screen.
func _frame():
	await frames()
	var time = Time.get_ticks_usec() / 1000.0 - _last
	OS.delay_msec(8)
	_last = Time.get_ticks_usec() / 1000.0
	return time
