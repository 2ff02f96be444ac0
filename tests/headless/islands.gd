extends "../support/case.gd"


func _placer():
	var placer = IslandPlacer.new()
	add_child(placer)
	return placer


func _island(radius, title):
	var mesh = CylinderMesh.new()
	mesh.top_radius = radius / 2.0
	mesh.bottom_radius = radius / 2.0
	var island = Shapes.group([Shapes.node(mesh)])
	island.scale *= 2.0
	island.name = title
	return island


func test_places_come_in_the_order_given_and_by_the_seed():
	var placer = _placer()
	var places = placer.place([5.0, 30.0])
	between(places[0].distance_to(places[1]) - 35.0, 4.0, 12.0, "the gap")
	check(placer.bounds.grow(-35.0).has_point(places[1]), "the large one is in the margin")
	equal([placer.place([5.0, 30.0]), placer.get_last_error()], [places, ""], "a second call")
	placer.seed = 1
	check(placer.place([5.0, 30.0]) != places, "the seed changes nothing")
	equal(placer.place_pinned([5.0, 30.0], [Vector2.INF, Vector2(9, 8)])[1], Vector2(9, 8), "a pin")


func test_what_doesnt_fit_is_named():
	var placer = _placer()
	var causes = [
		"Island 0 (radius NaN)", "Island 2 (radius 96) is larger", "3 (radius 80) found no"
	]
	causes.map(expect_log)
	var places = Array(placer.place([NAN, 85.0, 96.0, 80.0]))
	equal(places.map(func(it): return it == Vector2.INF), [true, false, true, true], "the misfits")
	check(causes.all(func(cause): return cause in placer.get_last_error()), placer.get_last_error())
	placer.min_gap = 13
	expect_log("min_gap (13) is over max_gap (12)")
	equal(Array(placer.place([1.0])), [Vector2.INF], "the places")


func test_children_are_laid_out_by_their_footprints():
	var placer = _placer()
	placer.position = Vector3(500, 0, 0)
	placer.max_gap = 4.5
	var islands = [_island(10, "Home"), _island(25, "Far"), _island(300, "Huge")]
	for island in islands:
		island.position = Vector3(20, 3, -30)
		placer.add_child(island)
	placer.pinned = [^"Home"]
	expect_log('"Huge" is larger')
	placer.rebuild_now()
	equal(
		[islands[0].position, islands[2].position], [Vector3(20, 3, -30), Vector3(20, 3, -30)], "at"
	)
	between(islands[1].position.distance_to(islands[0].position) - 35.0, 3.99, 4.51, "the gap")
