extends "../support/case.gd"
## What a ruin leaves, as a player meets it: its outline, its heaps, and the way in.

const Site = preload("../support/site.gd")


func _house(numbers = {"age": 1.0}, settings = {}):
	var model = Shapes.group([Shapes.box(Vector3(9, 6.4, 7), Vector3.UP * 3.2)])
	return aged(model, numbers, self, settings.merged({"use_collision": true}))


func _roles(building):
	var roles = {}
	for part in building.get_part_count():
		roles[building.get_part_info(part).role] = true
	return roles


func test_a_hollow_house_has_an_interior_only_once_it_is_open():
	var building = _house({})
	var site = Site.new(building)
	for role in ["floor", "beam"]:
		check(_roles(building).has(role), "it has no " + role)
	await site.settle()
	var ceiling = site.ray(Vector3(1, 1, 1), Vector3(1, 9, 1))
	near(ceiling.position.y, 6.3, 0.3, "the ceiling of the whole house")
	building.look.missing = 0.15
	await site.settle()
	near(site.ray(Vector3(1, 1, 1), Vector3(1, 9, 1)).position.y, 3, 0.5, "that of the ruin")
	equal(_roles(_house({}, {"ruin_detail": 0.0})).has("floor"), false, "a floor with no detail")


func test_a_house_with_rooms_gets_none():
	var walls = [Shapes.box(Vector3(8, 0.3, 8), Vector3.UP * 6)]
	for side in [-3.85, 3.85]:
		walls.append(Shapes.box(Vector3(8, 6, 0.3), Vector3(0, 3, side)))
		walls.append(Shapes.box(Vector3(0.3, 6, 8), Vector3(side, 3, 0)))
	equal(_roles(aged(Shapes.group(walls))).has("floor"), false, "whether it has a floor")


func test_the_heaps_hold_what_fell_unless_rubble_is_off():
	var building = _house()
	var site = Site.new(building)
	await site.settle()
	between(site.kept_share(), 0.7, 2.5, "the share of the fallen volume that lies there")
	building.rubble = false
	await site.settle()
	equal(site.kept_share(), 0.0, "that share with no rubble")


func test_heaps_follow_a_slope():
	var ground = Shapes.plane(40.0)
	ground.rotation.z = 0.15
	add_child(ground)
	var building = _house({"age": 1.0}, {"ground": ground})
	var site = Site.new(building)
	await site.settle()
	var over = []
	for x in range(-16, 17):
		for z in [-4.4, 4.4]:
			var hit = site.ray(Vector3(x / 2.0, 9, z), Vector3(x / 2.0, -9, z))
			if hit and hit.shape == building.get_part_count():
				over.append(hit.position.y - tan(0.15) * x / 2.0)
	between(over.size(), 8, 66, "the places with rubble")
	between(over.min(), -0.06, 0.15, "the least height over the ground")


func test_a_player_walks_to_the_middle_by_age_0_8():
	var building = _house()
	var site = Site.new(building)
	var ground = Shapes.plane(40.0)
	ground.create_trimesh_collision()
	add_child(ground)
	for row in [[0.4, 0, false], [0.8, 0, true], [1.0, 1, true], [1.0, 2, true]]:
		building.age = row[0]
		building.look.seed = row[1]
		await site.settle()
		# The player has no code for stairs.
		var path = await site.way_in(self, Vector3.ZERO, Site.player_mesh(0.15))
		equal(not path.is_empty(), row[2], "whether a path leads in at %s" % [row])
		if path:
			between(site.walk(path), 0, 1.0, "how far from its end a player stops at %s" % [row])


func test_an_agent_with_the_engines_default_settings_gets_in():
	var building = _house()
	var site = Site.new(building)
	var ground = Shapes.plane(40.0)
	ground.create_trimesh_collision()
	add_child(ground)
	for seed_number in 6:
		building.look.seed = seed_number
		await site.settle()
		var path = await site.way_in(self, Vector3.ZERO, NavigationMesh.new())
		check(not path.is_empty(), "no path leads in at seed %d" % seed_number)


func test_no_bars_close_the_way_into_concrete():
	var material = Shapes.material("Concrete", Color.GRAY)
	var model = Shapes.box(Vector3(9, 6.4, 7), Vector3.UP * 3.2, material)
	var building = aged(model, {"age": 0.8}, self, {"use_collision": true})
	var site = Site.new(building)
	var ground = Shapes.plane(40.0)
	ground.create_trimesh_collision()
	add_child(ground)
	await site.settle()
	check(await site.way_in(self, Vector3.ZERO, NavigationMesh.new()), "no path leads in")


func test_a_protected_house_keeps_its_walls():
	var model = Shapes.group([Shapes.box(Vector3(9, 6.4, 7), Vector3.UP * 3.2), PartMarker.new()])
	model.get_child(1).protect = true
	var building = aged(model, {"missing": 1.0})
	equal(building.get_standing_parts().size(), building.get_part_count(), "the parts that stand")


## Prints the figures of `docs/performance.md`.
func test_real_models():
	if "Jolt" in Site.engine():
		skipped = "once is enough"
	if not has_models() or not is_thorough():
		return
	var ground = Shapes.plane(400.0)
	ground.create_trimesh_collision()
	ground.get_child(0).collision_layer = 2
	add_child(ground)
	expect_log("WARNING", false)
	var ways = []
	var scales = {}
	for row in MODELS.values():
		scales["res://models/" + row[0]] = row[1]
	for file in Site.model_files(MODELS, RUINS):
		var building = AgedBuilding.new()
		building.add_child(load(file).instantiate())
		building.use_collision = true
		add_child(building)
		building.scale *= scales.get(file, building.get_suggested_meters_per_unit())
		building.rebuild_now()
		var site = Site.new(building)
		ground.position.y = site.bounds.position.y
		await site.settle()
		var whole = site.outlines()
		var found = {"outline": [], "kept": [], "way": [], "afloat": []}
		var loose = site.afloat()
		building.age = 1.0
		for seed_number in 4:
			building.look.seed = seed_number
			await site.settle()
			found.outline.append(roundi(100 * site.changes_from(whole)[1]))
			found.kept.append(roundi(100 * site.kept_share()))
			found.afloat.append(site.afloat().filter(func(part): return not part in loose).size())
			found.way.append(int(not (await site.way_in(self, site.middle())).is_empty()))
		var info = building.get_bake_info()
		var added = info.cut_triangles + info.debris_triangles
		print("NOTE %s: %d parts, %d added, %s" % [file.get_file(), info.parts, added, found])
		equal(found.afloat, [0, 0, 0, 0], file + "'s parts afloat")
		check(found.kept.min() >= 70, "%s keeps %s%%" % [file, found.kept])
		ways += found.way
		building.free()
	equal(ways.count(0), 0, "the ruins with no way in")
