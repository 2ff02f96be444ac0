extends "../../support/bench.gd"
## What cutting adds, and what moving its two numbers costs the CPU.


func test_added_triangles():
	if not has_models():
		return
	for title in RUINS:
		var info = aged_model(title).get_bake_info()
		var detail = (
			"cutting %d, interior and rubble %d" % [info.cut_triangles, info.debris_triangles]
		)
		var added = info.cut_triangles + info.debris_triangles
		figure("Triangles added to the " + title, added / 1000.0, "k", "at most 60", detail)


## The same box, in few parts and in many.
func test_no_work_for_each_part():
	var buildings = [0.1, 4.0].map(
		func(detail):
			return aged(Shapes.box(Vector3(30, 12, 30)), {}, self, {"ruin_detail": detail})
	)
	var assemblers = buildings.map(func(building): return assembled(building, {"progress": 0.5}))
	await frames(2)
	var counts = buildings.map(func(building): return building.get_part_count())
	check(counts[1] > 10 * counts[0], "the counts of parts are %s" % [counts])
	var looks = buildings.map(func(building): return building.look)
	for row in [["missing", looks], ["progress", assemblers]]:
		var drag = func(holder):
			for step in 1000:
				holder.set(row[0], step / 1000.0)
		var times = await race(row[1].map(func(holder): return timed.bind(drag.bind(holder))), 15)
		var detail = (
			"%d parts %.1f µs, %d parts %.1f µs" % [counts[0], times[0], counts[1], times[1]]
		)
		figure(
			"Setting %s, many parts over few" % row[0],
			times[1] / times[0],
			"x",
			"at most 1.2",
			detail
		)
