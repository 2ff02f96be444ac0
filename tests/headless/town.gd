extends "../support/case.gd"
## A batch's buildings, by their ids, and the nodes that it takes over.

var _block = Towns.piece("block", Vector3(4, 4, 4))


func test_buildings_come_move_change_and_go():
	var batch = batched(self, {"position": Vector3(5, 0, 0), "ruin_detail": 0.1})
	var given = look({"wear": 0.5, "seed": 7, "land": BuildingLook.LAND_COLD})
	var place = Transform3D(Basis(Vector3.UP, 1.0), Vector3(1, 2, 3))
	var id = batch.add(_block, place, given)
	given.wear = 1.0
	await batch.rebuilt
	equal(batch.get_info().cells, 1, "the cells")
	var kept = batch.get_look(id)
	equal([kept.wear, kept.seed, kept.land], [0.5, 7, BuildingLook.LAND_COLD], "the copied look")
	check(batch.get_building_transform(id).is_equal_approx(place), "the transform is global")
	check(batch.move(id, Towns.at(40)) and batch.set_look(id, given), "an edit was refused")
	batch.position.x = 15
	equal([batch.get_building_transform(id), batch.get_look(id).wear], [Towns.at(50), 1.0], "edits")
	check(batch.remove(id), "removing was refused")
	batch.rebuild_now()
	equal([batch.has(id), batch.get_info().forms, batch.get_last_error()], [false, [], ""], "after")


func test_bulk_calls_match_single_ones_and_never_bake_again():
	var batch = batched(self, {"ruin_detail": 0.1, "vines": false})
	var numbers = Towns.looks(5000)
	var ids = batch.add_many(_block, Towns.square(5000), PackedFloat32Array())
	batch.rebuild_now()
	var bakes = AgedBuilding.get_bake_count()
	between(batch.get_info().cells, 40, 125, "the cells")
	check(batch.set_looks(ids, numbers), "restyling was refused")
	for number in [0, 4097, 4999]:
		var got = batch.get_look(ids[number]).to_numbers()
		for field in 10:
			near(got[field], numbers[number * 10 + field], 1.0 / 255.0, "number %d" % field)
	check(batch.move_many(ids, Towns.square(5000, 30.0)), "moving was refused")
	near(batch.get_building_transform(ids[0]).origin.x, -71 * 15.0, 0.01, "the first one's x")
	check(batch.remove_many(ids.slice(10)), "removing was refused")
	batch.rebuild_now()
	equal(batch.get_ids(), ids.slice(0, 10), "what is left")
	between(batch.get_info().cells, 1, 2, "its cells")
	equal(AgedBuilding.get_bake_count(), bakes, "the bakes")


func test_bad_calls_say_why_and_change_nothing():
	var batch = batched(self, {"ruin_detail": 0.1})
	var stale = batch.add(_block, Towns.at(0), null)
	batch.remove(stale)
	var id = batch.add(_block, Towns.at(9), null)
	var worn = look({"wear": 1.0})
	var flat = Transform3D(Basis.from_scale(Vector3(1, 0, 1)), Vector3.ZERO)
	var two = Towns.square(2)
	var spoiled = two.duplicate()
	spoiled[15] = NAN
	for row in [
		["add", [null, Towns.at(0), worn], -1, "the model is null"],
		["add", [worn, Towns.at(0), worn], -1, "is a BuildingLook"],
		["add", [PackedScene.new(), Towns.at(0), worn], -1, "has no mesh"],
		["add", [ArrayMesh.new(), Towns.at(0), worn], -1, "no triangles"],
		["add", [_block, flat, worn], -1, "scaled to nothing"],
		["add_pieces", [[_block, null], [flat, flat], flat, worn], -1, "piece 1"],
		["add_pieces", [[_block], [], flat, worn], -1, "1 models and 0 places"],
		["add_many", [_block, spoiled, []], PackedInt64Array(), "transform 1"],
		["add_many", [_block, two, [1.0]], PackedInt64Array(), "looks has 1 floats"],
		["add_grid_map", [null, worn], PackedInt64Array(), "is null"],
		["set_look", [stale, worn], false, "id %d" % stale],
		["set_look", [id, null], false, "the look is null"],
		["set_looks", [[id, stale], worn.to_numbers()], false, "was removed"],
		["move", [id, Towns.at(INF)], false, "is NaN"],
		["move_many", [[id], two], false, "Pass 12 for each of the 1"],
		["remove", [-1], false, "id -1"],
		["remove_many", [[id, 1 << 40]], false, "never added"],
	]:
		expect_log(row[3])
		equal(batch.callv(row[0], row[1]), row[2], row[0] + "'s result")
		check(row[3] in batch.get_last_error(), batch.get_last_error())
	batch.rebuild_now()
	equal([batch.get_count(), batch.get_look(id).wear], [1, 0.0], "the town")
	equal([batch.get_building_transform(id), batch.get_info().forms.size()], [Towns.at(9), 1], "it")
	batch.set_look(id, worn)
	equal(batch.get_last_error(), "", "the error after a good call")


func test_one_slider_ages_the_town_with_a_spread():
	var batch = batched(self, {"age": 0.5, "age_spread": 1.0, "ruin_detail": 0.1})
	var ids = Array(batch.add_many(_block, Towns.square(60), []))
	var ages = func(): return ids.map(func(id): return batch.get_shown_look(id).age)
	between(ages.call().max() - ages.call().min(), 0.7, 1.0, "the spread")
	batch.age_spread = 0.0
	near(ages.call().max() + ages.call().min(), 1.0, 0.01, "twice the age with no spread")
	batch.age = 1.0
	batch.max_missing = 0.25
	equal([batch.get_shown_look(0).missing, batch.get_look(0).wear], [0.25, 0.0], "the looks")


func test_sizes_share_bakes_within_the_tolerance_and_up_to_a_limit():
	var batch = batched(self, {"ruin_detail": 0.0})
	var add = func(scale): batch.add(_block, Transform3D(Basis.from_scale(scale), scale), null)
	for scale in [Vector3.ONE, Vector3.ONE * 1.08, Vector3(1, 2, 1), Vector3(-1, 1, 1)]:
		add.call(scale)
	batch.add(_block, Transform3D(Basis(Vector3.UP, 2.0), Vector3.ZERO), null)
	equal(batch.get_info().forms.size(), 3, "the forms")
	for step in 30:
		add.call(Vector3(1.0 + step % 6 * 0.3, 1.0 + step / 6 * 0.3, 0.5))
	equal(batch.get_info().forms.size(), 12, "the forms of 33 sizes")
	batch.size_tolerance = 10.0
	batch.rebuild_now()
	equal(batch.get_info().forms.size(), 2, "the forms within a wide tolerance")


func test_a_building_shows_while_its_new_size_is_baked():
	var batch = batched(self, {"ruin_detail": 0.3})
	var id = batch.add(_block, Towns.at(0), null)
	batch.rebuild_now()
	for step in range(1, 4):
		batch.move(id, Transform3D(Basis.from_scale(Vector3(1, 1.37 * step, 1)), Vector3.ZERO))
		await frames()
		equal(batch.get_info().cells, 1, "the cells that are drawn")
	check(batch.is_baking(), "it isn't baking")


func test_vines_are_those_of_a_grower():
	var hut = Towns.scene(Shapes.hut())
	var place = Transform3D(Basis(Vector3.UP, 1.0).scaled_local(Vector3(-1, 1.5, 1)), Vector3.ONE)
	var numbers = {"vine": 0.8, "missing": 0.75, "seed": 6}
	var wanted = vined(aged(hut.instantiate(), numbers, self, {"transform": place})).get_leaves()
	var growths = VineGrower.get_growth_count()
	var batch = batched()
	var id = batch.add(hut, place, look(numbers))
	var bare = batch.add(hut, Towns.at(20) * place, look({"seed": 6}))
	batch.rebuild_now()
	var got = batch.get_leaves(id)
	between(wanted.size(), 1000, INF, "the grower's leaves")
	equal(got.size(), wanted.size(), "the leaves")
	near(got[-1].origin.distance_to(wanted[-1].origin), 0, 0.001, "the last leaf's offset")
	equal(batch.get_leaves(bare).size(), 0, "the leaves on a kept house")
	equal(VineGrower.get_growth_count() - growths, 0, "the growths besides the grower's")


func test_a_scene_brings_its_csg_and_its_buildings_settings():
	var building = AgedBuilding.new()
	building.meters_per_unit = 8.0
	var shape = CSGBox3D.new()
	building.add_child(shape)
	var batch = batched()
	var id = batch.add(Towns.scene(building), Towns.at(0), look({"vine": 1.0}))
	batch.rebuild_now()
	equal(batch.get_last_error(), "", "the error")
	between(batch.get_leaves(id).size(), 3000, INF, "the leaves on an 8 m cube")


func test_it_takes_over_buildings_and_gives_them_back():
	var batch = batched(self, {"age_spread": 0.0})
	var guests = [0, 1, 2].map(func(_n): return aged(Shapes.hut(), {}, batch))
	var grower = vined(guests[0])
	var taken = func():
		batch.rebuild_now()
		return batch.get_info().taken_over
	equal([taken.call(), batch.get_info().forms.size(), batch.get_count()], [3, 1, 0], "at first")
	expect_log("no building has the id 0")
	check(not batch.remove(0), "a guest was removed by an id")
	batch.age = 1.0
	await frames(2)
	check(grower.get_leaves().size() > 500 and guests[0].age == 0.0, "the town's age tells")
	guests[1].hide()
	var assembler = assembled(guests[2], {"progress": 0.5})
	equal(taken.call(), 1, "with one hidden and one assembling")
	assembler.progress = 1.0
	guests[1].show()
	guests[0].reparent(self)
	equal([taken.call(), grower.get_leaves().size()], [2, 0], "after one has left")
	guests[1].free()
	guests[2].free()
	equal([taken.call(), batch.get_info().forms], [0, []], "after all have gone")


func test_it_can_be_freed_or_moved_in_mid_bake_and_saves_settings_only():
	var batch = batched()
	batch.add(Towns.scene(Shapes.house()), Towns.at(0), look({"age": 1.0}))
	await frames()
	check(batch.is_baking(), "it isn't baking")
	batch.free()
	batch = batched(self, {"age": 0.25})
	batch.add_many(_block, Towns.square(500), [])
	remove_child(batch)
	add_child(batch)
	await batch.rebuilt
	var path = save_scene(batch, "town.tscn")
	between(FileAccess.get_file_as_bytes(path).size(), 50, 300, "the bytes")
	var opened = load(path).instantiate()
	equal(opened.age, 0.25, "the age")
	opened.free()
