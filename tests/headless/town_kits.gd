extends "../support/case.gd"
## Buildings of pieces, host maps and GridMaps. The project's own kit is tested with the demo.

var _plain = Towns.piece("plain", Vector3(2.4, 2.7, 0.3))
var _long = Towns.piece("long", Vector3(2.4 * 1.352, 2.7, 0.3))
var _pipe = Towns.piece("pipe", Vector3(0.1, 2.7, 0.1))


func _leaves(batch, id):
	batch.rebuild_now()
	return [0, 1, 2].map(func(piece): return batch.get_leaves(id, piece).size())


func test_each_role_decides_a_pieces_vines():
	var map = VineHostMap.propose([_long, _plain, _pipe])
	var roles = [VineHostMap.ROLE_HOST, VineHostMap.ROLE_VARIANT, VineHostMap.ROLE_TRIM]
	equal(["plain", "long", "pipe"].map(map.get_role), roles, "the roles")
	var entry = map.get_entry("long")
	near(entry.fit.basis.x.x, 1.352, 0.001, "the fit")
	equal([entry.host, map.measure_fit("long").rejected], ["plain", false], "the loan")
	var batch = batched(self, {"host_map": map})
	var places = [Towns.at(0), Towns.at(10), Towns.at(20)]
	var id = batch.add_pieces([_plain, _long, _pipe], places, Towns.at(0), look({"vine": 1.0}))
	var counts = _leaves(batch, id)
	check(counts[0] > 100 and counts[1] > 100 and counts[2] == 0, str(counts))
	var borrowed = batch.get_leaves(id, 1)[9].origin - places[1].origin
	var is_lent = func(seed_number):
		batch.set_look(id, look({"vine": 1.0, "seed": seed_number}))
		return borrowed.distance_to(entry.fit * batch.get_leaves(id, 0)[9].origin) < 0.001
	equal(range(4).filter(is_lent).size(), 1, "the host's growths that the variant shows")
	equal(batch.get_last_error(), "", "the error")

	for role in [VineHostMap.ROLE_TRIM, VineHostMap.ROLE_PENDING, VineHostMap.ROLE_NONE]:
		map.set_role("long", role)
		equal([_leaves(batch, id)[1], batch.get_last_error()], [0, ""], "with role %d" % role)
	for row in [
		[VineHostMap.ROLE_UNMAPPED, "plain", "unmapped"],
		[VineHostMap.ROLE_VARIANT, "made_up", "made_up"],
		[VineHostMap.ROLE_VARIANT, "plain", "rejected"],
	]:
		map.set_role("long", row[0]).host = row[1]
		entry.fit = Transform3D(Basis.from_scale(Vector3(3, 1, 1)), Vector3.ZERO)
		expect_log(row[2])
		between(_leaves(batch, id)[1], 100, INF, "its own leaves when " + row[2])
		for fault in [batch.get_last_error(), map.find_faults(["plain", "long"])[0]]:
			check(fault.begins_with('"long"') and row[2] in fault, fault)
	between(map.measure_fit("long").floating, 25, 75, "the percentage that floats")


func test_a_saved_map_lends_a_host_that_the_batch_lacks():
	ResourceSaver.save(VineHostMap.propose([_plain, _long]), scratch("hosts.tres"))
	var batch = batched(self, {"host_map": load(scratch("hosts.tres"))})
	var id = batch.add_pieces([_long], [Towns.at(0)], Towns.at(0), look({"vine": 1.0}))
	await batch.rebuilt
	check(
		batch.get_leaves(id).size() > 100 and batch.get_last_error() == "", batch.get_last_error()
	)
	expect_log("two models are named")
	equal(VineHostMap.propose([_plain, Towns.piece("plain", Vector3.ONE)]), null, "a doubled name")


func test_pieces_share_their_look_and_their_ground():
	var batch = batched()
	var places = [Towns.at(0), Towns.at(0, 2.7), Towns.at(0, 5.4)]
	var id = batch.add_pieces(
		[_plain, _plain, _plain], places, Towns.at(0, 50), look({"vine": 0.3})
	)
	var young = _leaves(batch, id)
	check(young[0] > 0 and young[1] + young[2] == 0, "young vines are on %s" % [young])
	var stackings = batch.get_info().forms.map(func(form): return form.stacking)
	equal(stackings, ["Bearing at 0.0 m", "Bearing at 3.0 m", "Free at 3.0 m"], "the stackings")
	batch.set_look(id, look({"vine": 1.0}))
	batch.move(id, Transform3D(Basis(Vector3.UP, PI), Vector3.ZERO))
	check(_leaves(batch, id).min() > 100, "old vines are on every storey")
	check(batch.get_leaves(id).all(func(leaf): return leaf.origin.z < 0.01), "they turned with it")
	equal(batch.get_info().forms.size(), 3, "the forms after a move")
	var leaves = batch.get_leaves(id)
	batch.move(id, Towns.at(0, 3e6))
	batch.move(id, Transform3D(Basis(Vector3.UP, PI), Vector3.ZERO))
	equal(batch.get_leaves(id), leaves, "the leaves after a long way there and back")
	batch.scale = Vector3.ONE * 0.3
	batch.rebuild_now()
	var forms = batch.get_info().forms
	check(forms.any(func(form): return "0.8 m" in form.stacking), "a small one has " + str(forms))


func test_a_grid_map_becomes_buildings():
	var grid = GridMap.new()
	grid.mesh_library = MeshLibrary.new()
	grid.mesh_library.create_item(3)
	grid.mesh_library.set_item_name(3, "wall")
	grid.mesh_library.set_item_mesh(3, _plain)
	grid.cell_size = Vector3(2.4, 2.7, 2.4)
	grid.cell_center_y = false
	grid.position = Vector3(0, 7, 0)
	for cell in [Vector3i(0, 0, 0), Vector3i(1, 0, 0), Vector3i(0, 1, 0)]:
		grid.set_cell_item(cell, 3)
	grid.set_cell_item(
		Vector3i(9, 2, 0), 3, grid.get_orthogonal_index_from_basis(Basis(Vector3.UP, PI))
	)
	add_child(grid)
	var batch = batched(self, {"host_map": VineHostMap.propose(grid.mesh_library)})
	var ids = batch.add_grid_map(grid, look({"vine": 1.0, "seed": 2}))
	batch.rebuild_now()
	equal([ids.size(), batch.get_info().pieces, batch.get_last_error()], [2, 4, ""], "the town")
	near(batch.get_building_transform(ids[1]).origin.y, 12.4, 0.001, "the second one's ground")
	equal(batch.get_look(ids[1]).seed, 3, "its seed")
	var leaves = batch.get_leaves(ids[1])
	var is_on_cell = func(leaf): return absf(leaf.origin.x - 22.8) < 1.5 and leaf.origin.z < 1.21
	check(leaves.size() > 100 and leaves.all(is_on_cell), "its leaves are on its turned front")

	batch.clear()
	expect_log("Hide it")
	grid.reparent(batch)
	for row in [[true, 0], [false, 4]]:
		grid.visible = row[0]
		batch.rebuild_now()
		equal(batch.get_info().pieces, row[1], "the pieces of a grid below it")
	grid.set_cell_item(Vector3i(0, 1, 0), GridMap.INVALID_CELL_ITEM)
	batch.rebuild_now()
	equal([batch.get_info().pieces, batch.get_last_error()], [3, ""], "after an edit")
	grid.free()
	batch.rebuild_now()
	equal(batch.get_count(), 0, "the buildings after the grid has gone")


func test_a_street_of_the_village_kit():
	if not has_models():
		return
	var layout = Towns.village_pieces()
	var files = Array(DirAccess.get_files_at(Towns.VILLAGE)).filter(
		func(it): return it.ends_with(".gltf")
	)
	var kit = files.map(func(file): return load(Towns.VILLAGE + file))
	var map = VineHostMap.propose(kit)
	equal(map.find_faults(kit.map(Towns.name_of)), PackedStringArray(), "the faults")
	check("Wall_Made_Up" in map.find_faults(["Wall_Made_Up"])[0], "a made-up name isn't reported")
	var batch = batched(self, {"host_map": map})
	var ids = []
	for number in 4:
		var overgrown = look({"vine": 1.0, "seed": number})
		ids.append(batch.add_pieces(layout.models, layout.places, Towns.at(number * 7), overgrown))
		var other = load(Towns.VILLAGE + "Wall_Plaster_Door_Round.gltf")
		layout.models[0] = other if number == 1 else layout.models[0]
	batch.rebuild_now()
	equal(batch.get_last_error(), "", "the error")
	for id in ids:
		Towns.check_walls(self, batch, id, layout, 3.0)
