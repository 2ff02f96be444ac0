extends "../../support/bench.gd"

const HOUSES = ["house-1", "fire-station", "police-station"]


## Gives each house's milliseconds. Each copy has a texture of its own, so reading that counts too.
func test_after_one_that_warms_up():
	var times = {}
	for title in HOUSES:
		for turn in 2:
			var path = "res://models/textured/%s.glb" % title
			var scene = ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE_DEEP)
			var building = AgedBuilding.new()
			building.meters_per_unit = 1.0 + turn * 1e-5
			building.add_child(scene.instantiate())
			add_child(building)
			times[title] = timed(building.rebuild_now)
			check(building.get_part_count() > 0, title + " has no parts")
			building.free()
	answer(times)
