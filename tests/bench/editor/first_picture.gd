@tool
extends "../../support/bench.gd"
## From a model's entering the editor's tree to its first aged picture, once shaders are compiled.

var _runs = 0
var _firsts = []


func test_over_the_finished_one():
	if not has_models():
		return
	await _show()
	_firsts.clear()
	var whole = (await race([_show], 5))[0]
	_firsts.sort()
	var detail = "%d ms of %d ms" % [_firsts[2], whole]
	figure("First picture over the finished one", _firsts[2] / whole, "x", "at most 0.2", detail)


func _show():
	var view = stage(Vector2i(96, 96))
	var house = load("res://models/textured/house-1.glb").instantiate()
	view.add_child(house)
	view.frame(house)
	var fresh = await view.picture()
	var building = AgedBuilding.new()
	# A scale of its own keeps each run out of the cache.
	_runs += 1
	building.meters_per_unit = 1.0 + _runs * 1e-5
	building.age = 0.6
	var start = Time.get_ticks_usec()
	view.add_child(building)
	house.reparent(building)
	while Pictures.compare(fresh, await view.picture()).changed < 0.02:
		pass
	_firsts.append((Time.get_ticks_usec() - start) / 1000.0)
	await until(func(): return not building.get_bake_info().is_empty(), "it is baked")
	await view.picture()
	view.queue_free()
	return (Time.get_ticks_usec() - start) / 1000.0
