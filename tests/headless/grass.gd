extends "../support/case.gd"

const ALL = AABB(Vector3.ONE * -1e5, Vector3.ONE * 2e5)


func _count(grower, center, size):
	return grower.get_blade_positions(AABB(center - size / 2.0, size)).size()


func _camera(at):
	var camera = Camera3D.new()
	camera.position = at
	add_child(camera)
	return camera


func test_blades_stand_on_a_turned_and_scaled_ground_wherever_the_camera_is():
	var ground = Shapes.plane(10.0)
	ground.transform = Transform3D(Basis.from_euler(Vector3(0.4, 1.0, 0)), Vector3(500, 7, -300))
	ground.scale = Vector3(-2, 1, 3)
	var grower = grassed(ground, {"density": 20.0})
	var feet = grower.get_blade_positions(ALL)
	near(feet.size(), 600 * 20 * cos(0.4), 150, "the blades")
	var off = 0.0
	for foot in ground.global_transform.affine_inverse() * feet:
		off = maxf(off, maxf(absf(foot.y), maxf(absf(foot.x), absf(foot.z)) - 5.0))
	between(off, 0, 0.01, "the farthest that one is off the ground")
	_camera(Vector3(500, 9, -300))
	grower.rebuild_now()
	between(grower.get_info().drawn, 1000, feet.size(), "the blades drawn")
	check(grower.get_blade_positions(ALL) == feet, "a camera changed the blades")
	grower.seed = 1
	check(grower.get_blade_positions(ALL) != feet, "another seed gives the same blades")


func test_a_ground_made_later_grows_by_itself_and_streams_in_bounded_memory():
	var ground = MeshInstance3D.new()
	var grower = grassed(ground, {"density": 10.0})
	check("no ground" in grower.get_last_error(), "the error is " + grower.get_last_error())
	var camera = _camera(Vector3(0, 2, 0))
	var signals = []
	grower.rebuilt.connect(func(): signals.append(grower.get_info().blades))
	ground.mesh = PlaneMesh.new()
	ground.mesh.size = Vector2(1000, 1000)
	await until(func(): return signals.any(func(count): return count > 10000), "it has grown")
	equal(grower.get_last_error(), "", "the error")
	var first = grower.get_info()
	await frames(20)
	equal(grower.get_info().grown, first.grown, "the blades grown for a still camera")
	signals.clear()
	for step in 10:
		var before = grower.get_info().grown
		camera.position.x += 35.0
		await until(func(): return grower.get_info().grown > before, "it has followed")
		between(grower.get_info().blades, first.blades * 0.7, first.blades * 1.3, "the blades held")
	equal(signals, [], "the signals of a walk")


func test_none_grows_through_a_building_of_any_kind():
	var grower = grassed(Shapes.plane(120.0), {"density": 30.0})
	var building = aged(Shapes.hut())
	var batch = batched(self, {"vines": false})
	var id = batch.add(Towns.scene(Shapes.hut()), Towns.at(20.0), null)
	var wall = Towns.piece("wall", Vector3(5, 3, 0.3))
	var places = range(4).map(
		func(side): return Towns.at(0, 0, 2.5).rotated(Vector3.UP, side * PI / 2)
	)
	var roof = Towns.piece("roof", Vector3(6, 0.3, 6))
	batch.add_pieces(
		[wall, wall, wall, wall, roof], places + [Towns.at(0, 3, 3)], Towns.at(-20.0), null
	)
	var rock = Shapes.box(Vector3(5, 1, 4), Vector3(40, 0, 0))
	add_child(rock)
	var pond = GrassKeepOut.new()
	pond.size = Vector3(5, 1, 4)
	pond.position.x = -40.0
	add_child(pond)
	grower.obstacles = [grower.get_path_to(rock)]
	grower.rebuild_now()
	var inside = func(x): return _count(grower, Vector3(x, 0, 0), Vector3(5, 1, 4))
	for x in [0.0, 20.0, -20.0, 40.0, -40.0]:
		equal(inside.call(x), 0, "the blades inside at %d" % x)
		between(_count(grower, Vector3(x + 2.8, 0, 0), Vector3(0.4, 1, 4)), 20, 70, "those beside")
	var assembler = assembled(building, {"progress": 0.0})
	batch.remove(id)
	pond.hide()
	for x in [0.0, 20.0, -40.0]:
		near(inside.call(x), 600, 40, "the blades where nothing stands now at %d" % x)
	assembler.progress = 0.5
	equal(inside.call(0.0), 0, "the blades in a building that is going up")
	building.position.z = 30.0
	near(inside.call(0.0), 600, 40, "the blades where it was")
	equal(_count(grower, building.position, Vector3(5, 1, 4)), 0, "the blades where it is")


func test_a_building_regrows_only_its_own_cells_and_its_look_none():
	_camera(Vector3(0, 2, 0))
	var grower = grassed(Shapes.plane(300.0), {"density": 10.0})
	var first = grower.get_info().grown
	var building = aged(Shapes.hut())
	await until(func(): return grower.get_info().grown > first, "it has made room")
	var second = grower.get_info().grown
	between(second - first, 1, first * 0.15, "the blades grown again")
	building.look.wear = 1.0
	for key in ["land", "blade_height", "color_override", "slope_alignment", "flowers"]:
		grower.set(key, 1)
	grower.rebuild_now()
	equal(grower.get_info().grown, second, "the blades grown after a restyle")


func test_a_moving_island_and_a_walk_past_houses_rebuild_nothing():
	var camera = _camera(Vector3(0, 2, 0))
	var ground = Shapes.plane(600.0)
	ground.position.z = 290.0
	var grower = grassed(ground, {"density": 2.0, "view_distance": 30.0})
	var building = aged(Shapes.hut(), {}, ground)
	building.transform = Transform3D(Basis(Vector3.UP, 0.3), Vector3(3.3, 0, -281.7))
	var cart = GrassKeepOut.new()
	cart.position.x = 900.0
	add_child(cart)
	var ball = Shapes.box(Vector3.ONE)
	ball.add_child(GrassActor.new())
	ground.add_child(ball)
	grower.rebuild_now()
	await frames(2)
	var signals = []
	grower.rebuilt.connect(func(): signals.append(true))
	for step in 60:
		ground.rotation.y += 0.0013
		ground.position.y += 0.01
		cart.position.x += 1.0
		ball.position.x += 1.0
		camera.position.x += 2.0
		await frames(2)
	equal(signals, [], "the signals")
	grower.density = 3.0
	await until(func(): return signals.size() == 1, "an edit is announced")


func test_real_houses_are_kept_clear():
	if not has_models():
		return
	for title in ["cottage", "crypt", "townhouse", "tavern"]:
		var scale = MODELS[title][1]
		var building = aged_model(title)
		var grower = grassed(
			Shapes.plane(16.0 / scale), {"meters_per_unit": scale, "density": 40.0}
		)
		for mesh in building.find_children("*", "MeshInstance3D", true, false):
			mesh.create_trimesh_collision()
			mesh.get_child(-1).get_child(0).shape.backface_collision = true
		await get_tree().physics_frame
		await get_tree().physics_frame
		var space = building.get_world_3d().direct_space_state
		var feet = Array(grower.get_blade_positions(ALL))
		var pierces = func(foot):
			var step = Vector3.UP / scale
			var ray = PhysicsRayQueryParameters3D.create(foot - step * 0.02, foot + step * 0.5)
			return not space.intersect_ray(ray).is_empty()
		equal(feet.filter(pierces).size(), 0, "the blades through the " + title)
		equal(_count(grower, Vector3.ZERO, Vector3.ONE * 2.0 / scale), 0, "those in its middle")
		between(feet.size(), 40 * 160, 40 * 245, "those round it")
		building.free()
		feet = Array(grower.get_blade_positions(ALL))
		near(feet.size(), 40 * 256, 100, "those without it")
		grower.get_parent().free()


func test_real_terrain_has_grass_on_every_ledge_and_none_on_cliffs():
	if not has_models():
		return
	var terrain = load(TERRAIN).instantiate()
	var ground = terrain.get_node("main_ground")
	var grower = grassed(terrain, {"density": 8.0, "target": ground, "max_slope": 40.0})
	ground.create_trimesh_collision()
	await get_tree().physics_frame
	await get_tree().physics_frame
	var feet = grower.get_blade_positions(ALL)
	var wrong = 0
	for foot in feet:
		var ray = PhysicsRayQueryParameters3D.create(foot + Vector3.UP * 0.3, foot + Vector3.DOWN)
		var hit = ground.get_world_3d().direct_space_state.intersect_ray(ray)
		wrong += int(not hit or hit.position.distance_to(foot) > 0.01 or hit.normal.y < 0.76)
	between(feet.size(), 2000, INF, "the blades")
	between(wrong, 0, 2, "those that a physics ray doesn't confirm")
	grower.min_height = 4.0
	grower.max_height = 9.0
	var heights = Array(grower.get_blade_positions(ALL)).map(func(foot): return foot.y)
	between(heights.min(), 4.0, 9.0, "the lowest")
	between(heights.max(), 4.0, 9.0, "the highest")


func test_a_height_image_and_a_mask():
	var heights = Image.create(2, 2, false, Image.FORMAT_RF)
	heights.fill_rect(Rect2i(1, 0, 1, 2), Color(2, 0, 0))
	var holder = Node3D.new()
	holder.position = Vector3(100, 5, 0)
	var settings = {"height_image": heights, "height_size": Vector3(20, 3, 10), "density": 10.0}
	var grower = grassed(holder, settings)
	var feet = Array(grower.get_blade_positions(ALL))
	near(feet.size(), 2000, 30, "the blades")
	var off = feet.map(func(foot): return absf(foot.y - 8.0 - (foot.x - 100.0) * 0.3))
	between(off.max(), 0, 0.001, "the farthest that one is off the ground")
	var mask = Image.create(1, 64, false, Image.FORMAT_L8)
	mask.fill_rect(Rect2i(0, 0, 1, 32), Color.WHITE)
	grower.density_mask = ImageTexture.create_from_image(mask)
	feet = Array(grower.get_blade_positions(ALL))
	near(feet.size(), 1000, 30, "the blades under a mask")
	between(feet.map(func(foot): return foot.z).max(), -0.2, 0.1, "their edge")
	heights.fill(Color.BLACK)
	grower.rebuild_now()
	equal(grower.get_blade_positions(ALL)[0].y, 5.0, "the height after an edit")


func test_bad_input_is_named_and_mending_it_brings_the_grass_back():
	_camera(Vector3(0, 2, 0))
	var grower = grassed(Shapes.plane(4000.0), {"density": 5.0, "max_height": 50.0})
	for row in [
		["density", 0.0, "density is 0"],
		["density", 1e12, "Set it between"],
		["density", NAN, "density is NaN"],
		["min_height", 60.0, "min_height is over max_height"],
		["height_image", Image.new(), "has no pixels"],
		["height_image", Curve.new(), "is a Curve"],
		["meters_per_unit", 1000.0, "Scale it down"],
	]:
		var good = grower.get(row[0])
		expect_log(row[2])
		grower.set(row[0], row[1])
		grower.rebuild_now()
		check(row[2] in grower.get_last_error(), "the error is " + grower.get_last_error())
		equal([grower.get_info().blades, grower.get_blade_positions(ALL).size()], [0, 0], row[2])
		grower.set(row[0], good)
		grower.rebuild_now()
		check(grower.get_last_error() == "" and grower.get_info().blades > 0, "after " + row[2])
	for row in [[ALL, "Ask for a smaller one"], [AABB(Vector3.ONE * NAN, Vector3.ONE), "is NaN"]]:
		expect_log(row[1])
		equal(grower.get_blade_positions(row[0]).size(), 0, "a refused query")
		check(row[1] in grower.get_last_error(), "the error is " + grower.get_last_error())
	expect_log("flip the faces")
	grower.get_parent().rotation.x = PI
	grower.rebuild_now()
	check("flip the faces" in grower.get_last_error(), "the error is " + grower.get_last_error())


func test_a_saved_meadow_holds_settings_only_and_loads_on_a_thread():
	_camera(Vector3(0, 2, 0))
	var grower = grassed(Shapes.plane(30.0), {"density": 12.0, "land": 2, "seed": 5})
	var path = save_scene(grower.get_parent(), "meadow.tscn")
	between(FileAccess.get_file_as_bytes(path).size(), 100, 1200, "the bytes")
	ResourceLoader.load_threaded_request(path)
	var again = ResourceLoader.load_threaded_get(path).instantiate()
	add_child(again)
	var loaded = again.get_child(0)
	check(loaded.get_blade_positions(ALL) == grower.get_blade_positions(ALL), "other blades")
	await until(func(): return loaded.get_info().blades > 0, "it shows")
	remove_child(again)
	equal(loaded.get_info().blades, 0, "the blades held outside the tree")
	add_child(again)
	await until(func(): return loaded.get_info().blades > 0, "it shows again")
