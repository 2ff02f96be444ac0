extends "../../support/bench.gd"
## What a process does for the first time.


## Gives the milliseconds of the bake.
func test_cottage():
	var building = AgedBuilding.new()
	building.add_child(model("cottage"))
	add_child(building)
	answer(timed(building.rebuild_now))
	check(building.get_part_count() > 0, "it has no parts")


## Gives the milliseconds for each node or leaf.
func test_growth():
	var grower = VineGrower.new()
	aged(Shapes.box(Vector3.ONE * 8), {"vine": 1.0}).add_child(grower)
	var time = timed(grower.rebuild_now)
	equal(VineGrower.get_growth_count(), 1, "the growths")
	answer(time / (grower.get_growth_info().nodes + grower.get_growth_info().leaves))


## Gives the milliseconds of the bake, and the most bytes that the process has held.
func test_half_a_million_triangles():
	var building = AgedBuilding.new()
	building.add_child(Shapes.dense_ball())
	add_child(building)
	var time = timed(building.rebuild_now)
	check(building.get_part_count() > 0, "it has no parts")
	var status = FileAccess.open("/proc/self/status", FileAccess.READ).get_buffer(4096)
	var peak = status.get_string_from_ascii().get_slice("VmHWM:", 1).get_slice("kB", 0)
	answer([time, 1024.0 * peak.to_int()])
