extends "../../support/bench.gd"


func _radii(count, seed_number):
	var dice = RandomNumberGenerator.new()
	dice.seed = seed_number
	return PackedFloat32Array(range(count).map(func(_n): return dice.randf_range(20.0, 60.0)))


func _placer(side):
	var placer = IslandPlacer.new()
	placer.bounds = Rect2(0, 0, side, side)
	placer.wall_margin = 30
	placer.min_gap = 20
	placer.max_gap = 60
	add_child(placer)
	return placer


func _keeps_the_rules(placer, radii, places):
	for one in radii.size():
		var others = range(radii.size()).filter(func(other): return other != one)
		var gap = func(other): return places[one].distance_to(places[other]) - radii[other]
		var nearest = others.map(gap).min() - radii[one]
		var is_inside = placer.bounds.grow(-30.0 - radii[one]).has_point(places[one])
		if not (is_inside and nearest >= 20.0 and nearest <= 60.0):
			return false
	return true


func test_placing():
	var small = _placer(1000.0)
	var is_good = func(seed_number):
		small.seed = seed_number
		var radii = _radii(12, seed_number)
		return _keeps_the_rules(small, radii, small.place(radii))
	var good = range(1000).filter(is_good).size()
	figure("Islands: seeds of 1,000 that keep every rule", good, "", "at least 1000", "")
	var many = func(placer, radii):
		for seed_number in 100:
			placer.seed = seed_number
			placer.place(radii)
	var large = _placer(1000.0 * sqrt(10.0))
	var tasks = [many.bind(large, _radii(120, 1)), many.bind(small, _radii(12, 1))]
	var times = await race(tasks.map(func(task): return timed.bind(task)), 9)
	var detail = "%.2f ms against %.2f ms" % [times[0] / 100, times[1] / 100]
	figure(
		"Islands: 120 over 12, in ten times the area",
		times[0] / times[1],
		"×",
		"at most 15",
		detail
	)
