extends "../support/case.gd"
## VineGrower as a script sees it.


func _house(numbers = {"vine": 1.0}, settings = {}):
	return vined(aged(Shapes.house(), numbers), settings)


## A marker's plant is young, and so keeps to the table of lengths.
func _young(numbers):
	var building = aged(Shapes.box(Vector3(9, 8, 9), Vector3.UP * 4), numbers)
	building.add_child(_marker(VineMarker.ROLE_ROOT, Vector3(0, 0, 4.6)))
	return vined(building, {"find_roots": false})


func _look_of(grower):
	return grower.get_parent().look


func _marker(role, at, size = Vector3.ONE):
	var marker = VineMarker.new()
	marker.role = role
	marker.position = at
	marker.size = size
	return marker


func test_the_number_reveals_one_growth():
	var grower = _young({"vine": 1.0})
	var count = VineGrower.get_growth_count()
	for row in [
		[0.29, 0.0, 0.0], [0.3, 1.4, 1.4], [0.5, 2.2, 1.4], [0.6, 2.6, 2.6], [1.0, 4.2, 4.2]
	]:
		_look_of(grower).vine = row[0]
		for stepped in [false, true]:
			grower.stepped = stepped
			var wanted = row[2] if stepped else row[1]
			between(Ivy.longest(grower.get_stems()), wanted - 0.12, wanted + 0.01, str(row))
			equal(grower.get_leaves().is_empty(), wanted == 0.0, "no leaves at %s" % row[0])
	await frames(3)
	equal(VineGrower.get_growth_count(), count, "the count of growths")
	equal(grower.get_last_error(), "", "the error")


func test_the_land_and_the_neglect_give_the_number():
	var grower = _young({"wear": 1.0, "land": BuildingLook.LAND_DRY})
	equal(grower.get_stems(), [], "the stems on dry land")
	check("dry land: too dry to grow" in grower.vine_report, grower.vine_report)
	_look_of(grower).land = BuildingLook.LAND_WET
	near(Ivy.longest(grower.get_stems()), 4.2, 0.01, "the stems on wet land")
	check(grower.vine_report.begins_with("1.00, wet land"), grower.vine_report)
	grower.get_parent().look = look({"vine": 0.3})
	near(Ivy.longest(grower.get_stems()), 1.4, 0.01, "the stems with another look")
	grower.look = look({"vine": 0.6})
	near(Ivy.longest(grower.get_stems()), 2.6, 0.01, "the stems with a look of its own")


func test_an_animated_number_grows_the_first_stems_in():
	var grower = _house({"vine": 0.27})
	var lengths = [0.0]
	for step in 6:
		_look_of(grower).vine += 0.006
		lengths.append(Ivy.longest(grower.get_stems()))
		await frames()
	check(_look_of(grower).vine > 0.3, "the number has passed the first row")
	between(lengths.max(), 0.0, 0.7, "the stems just after that")
	await until(func(): return Ivy.longest(grower.get_stems()) > 1.39, "they have caught up")


func test_seeds_share_a_few_growths():
	var grower = _house({"vine": 1.0}, {"density": 0.91})
	var count = VineGrower.get_growth_count()
	var kinds = {}
	for seed_number in 12:
		_look_of(grower).seed = seed_number
		grower.rebuild_now()
		kinds[hash(grower.get_stems())] = true
	equal(kinds.size(), 4, "the different growths")
	var bakes = AgedBuilding.get_bake_count()
	_house({"vine": 0.5, "seed": 6}, {"density": 0.91})
	equal(VineGrower.get_growth_count(), count + 3, "the count of growths")
	equal(AgedBuilding.get_bake_count(), bakes, "the count of bakes")


func test_it_grows_by_itself_and_folds_edits():
	var building = AgedBuilding.new()
	building.look = look({"vine": 1.0})
	building.add_child(Shapes.box(Vector3(6.1, 4, 5)))
	var grower = VineGrower.new()
	building.add_child(grower)
	add_child(building)
	await grower.rebuilt
	var first = grower.get_leaves()
	check(first.size() > 1000, "it has grown")
	var count = VineGrower.get_growth_count()
	for step in 30:
		grower.density = 0.8 - step * 0.01
	equal(grower.get_leaves(), first, "the leaves until the next growth")
	await grower.rebuilt
	equal(VineGrower.get_growth_count(), count + 1, "the count of growths")
	check(grower.get_leaves().size() < first.size(), "the lower density shows")
	building.get_child(0).mesh.size.x = 12.0
	var is_outside = func(leaf): return leaf.origin.x > 5.5
	await until(func(): return grower.get_leaves().any(is_outside), "it follows the mesh")


func test_a_bare_mesh_and_another_target():
	var wall = Shapes.box(
		Vector3(5, 4, 5), Vector3(20, 2, 0), shader_material("shader_type spatial;")
	)
	add_child(wall)
	var below = vined(wall, {"look": look({"vine": 0.3})})
	var beside = vined(self, {"look": below.look, "target": wall})
	equal([below.get_last_error(), beside.get_last_error()], ["", ""], "the errors")
	near(Ivy.longest(below.get_stems()), 1.4, 0.01, "the longest stem")
	equal(beside.get_stems(), below.get_stems(), "the stems of the grower beside it")
	var first = below.get_leaves()[0]
	near(first.origin.x, 20, 2.6, "a leaf's place")
	var count = VineGrower.get_growth_count()
	wall.transform = Transform3D(Basis(Vector3.UP, 1.0), Vector3(0, 5, 0)) * wall.transform
	beside.rebuild_now()
	var moved = Transform3D(Basis(Vector3.UP, 1.0), Vector3(0, 5, 0)) * first
	check(beside.get_leaves()[0].is_equal_approx(moved), "the leaves move with the target")
	equal(VineGrower.get_growth_count(), count, "the count of growths")


func test_miniatures_and_stretched_and_mirrored_buildings():
	var small = Shapes.box(Vector3(1, 1, 1), Vector3(0, 0.5, 0))
	var grower = vined(aged(small, {"vine": 0.3}, self, {"meters_per_unit": 6.0}))
	near(Ivy.longest(grower.get_stems()), 1.4 / 6.0, 0.01, "a miniature's longest stem")
	var inner = vined(small)
	near(Ivy.longest(inner.get_stems()), 1.4 / 6.0, 0.01, "the same from below its mesh")
	for scale in [Vector3(1, 3, 1), Vector3(-1, 1, 1)]:
		var building = aged(Shapes.box(Vector3(4, 5, 6), Vector3(2, 2.5, 0)), {"vine": 0.3})
		building.scale = scale
		grower = vined(building)
		near(Ivy.longest(grower.get_stems()), 1.4, 0.01, "the longest stem at %s" % scale)
		building.look.vine = 1.0
		var on_side = grower.get_leaves().filter(
			func(leaf): return absf(leaf.origin.x) > 3.99 and absf(leaf.origin.z) < 2.5
		)
		on_side = on_side.filter(func(leaf): return leaf.origin.y < 4.5)
		var faces_out = func(leaf):
			return leaf.basis.z.x * scale.x > 0.7 and is_equal_approx(leaf.basis.determinant(), 1)
		check(on_side.size() > 500 and on_side.all(faces_out), "leaves face out at %s" % scale)


func test_a_mirrored_piece_keeps_its_front_and_a_part_its_ground():
	var piece = aged(Shapes.box(Vector3(0.3, 3, 4), Vector3(0, 1.5, 0)), {"vine": 1.0})
	piece.scale.z = -1.0
	var places = vined(piece).get_leaves().map(func(leaf): return leaf.origin.x)
	between(places.min(), 0.1, 0.2, "the piece's hindmost leaf")
	var sunken = Shapes.box(Vector3(5, 6, 5), Vector3(0, 1, 0))
	aged(sunken, {"vine": 1.0}, self, {"use_ground_height": true})
	places = vined(sunken).get_stems().map(func(stem): return stem[0].y)
	between(places.min(), 0.0, 0.05, "the lowest root")


func test_markers():
	var building = aged(Shapes.hut(), {"vine": 1.0})
	var grower = vined(building)
	equal(grower.get_doors().size(), 1, "the doors found")
	var box = AABB(Vector3(-1, 0, -2.5), Vector3(2, 2, 1))
	var is_inside = func(): return Array(grower.get_leaf_corners()).any(box.has_point)
	check(is_inside.call(), "the back wall is overgrown")
	var marker = _marker(VineMarker.ROLE_KEEP_OUT, box.get_center(), box.size)
	grower.add_child(marker)
	await until(func(): return not is_inside.call(), "the box is clear")
	marker.hide()
	await until(is_inside, "the hidden marker does nothing")
	building.get_child(0).add_child(
		_marker(VineMarker.ROLE_DOOR, Vector3(0, 0, -2), Vector3(2.3, 2, 1))
	)
	grower.rebuild_now()
	equal(grower.get_doors()[0].size, Vector2(2.3, 2), "the marked door")
	check(not is_inside.call(), "the marked door is clear")
	grower.add_child(_marker(VineMarker.ROLE_ROOT, Vector3(2.6, 0, 0)))
	grower.find_roots = false
	grower.rebuild_now()
	var origins = grower.get_leaves().map(func(leaf): return leaf.origin.x)
	check(origins.size() > 200 and origins.min() > 0.0, "it grows from the marker alone")


func test_a_hundred_vined_houses_save_settings_only():
	var town = Node3D.new()
	add_child(town)
	var mesh = Shapes.box(Vector3(5, 4, 4.2))
	for index in 100:
		var grower = vined(
			aged(mesh.duplicate(), {"vine": 0.6, "seed": index}, town), {"reach": 1.2}
		)
		grower.add_child(_marker(VineMarker.ROLE_KEEP_OUT, Vector3(2, 0, 2)))
	mesh.free()
	var first = town.get_child(0).get_child(1)
	first.rebuild_now()
	var path = save_scene(town, "vined.tscn")
	between(FileAccess.get_file_as_bytes(path).size(), 1000, 100000, "the scene's bytes")
	var loaded = load(path).instantiate()
	add_child(loaded)
	loaded.get_child(0).get_child(1).rebuild_now()
	equal(loaded.get_child(0).get_child(1).get_stems(), first.get_stems(), "the loaded stems")


func test_bad_input_says_why():
	var empty = Node3D.new()
	add_child(empty)
	var floor_only = Shapes.box(Vector3(9, 0.04, 9))
	var huge = Shapes.box(Vector3(600, 9, 600))
	var broken = Shapes.node(ArrayMesh.new())
	for node in [floor_only, huge, broken]:
		add_child(node)
	for row in [
		[self, "it has no target"],
		[empty, "the target has no mesh"],
		[broken, "no usable mesh"],
		[floor_only, "nothing to climb"],
		[huge, "budget of 120000"],
	]:
		expect_log(row[1])
		var grower = vined(row[0], {"look": look({"vine": 1.0})})
		check(row[1] in grower.get_last_error(), "%s in %s" % [row[1], grower.get_last_error()])
		equal(grower.get_stems().is_empty(), row[0] != huge, "no stems: " + row[1])
		grower.free()

	var lost = _house()
	lost.add_child(_marker(VineMarker.ROLE_ROOT, Vector3(50, 0, 0)))
	expect_log("no free outdoor surface")
	lost.rebuild_now()
	check(not lost.get_stems().is_empty(), "the other roots grow")
	lost.get_child(0).free()
	for property in ["density", "reach", "leaf_size", "detail_distance"]:
		var before = lost.get(property)
		lost.set(property, NAN)
		equal(lost.get(property), before, property + " after a NaN")
	lost.rebuild_now()
	equal(lost.get_last_error(), "", "the error once it is mended")
	lost.target = empty
	empty.free()
	expect_log("its target was freed")
	lost.rebuild_now()
	equal(lost.get_leaves(), [], "the leaves without a target")


func test_freeing_in_mid_growth_and_in_handlers():
	var doomed = []
	for index in 3:
		var grower = _house()
		grower.density = 0.7 + index * 0.01
		doomed.append(grower)
	var eager = _house()
	eager.get_parent().rebuilt.connect(eager.rebuild_now)
	eager.get_parent().get_child(0).position.y += 0.3
	eager.get_parent().rebuild_now()
	check(not eager.get_stems().is_empty(), "a handler can ask for the growth")
	doomed[1].rebuilt.connect(doomed[1].get_parent().queue_free)
	doomed[2].get_parent().rebuilt.connect(doomed[2].queue_free)
	doomed[2].get_parent().get_child(0).position.y += 0.1
	doomed[2].rebuild_now()
	await frames()
	doomed[0].get_parent().free()
	await until(func(): return not doomed.any(is_instance_valid), "all are gone")
