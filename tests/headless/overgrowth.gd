extends "../support/case.gd"
## Old ivy on the textured models, and what moves into a ruin.

const Site = preload("../support/site.gd")
## In meters: three storeys, and the side of the squares in which a wall's foot is counted.
const HOUSE_HEIGHT = 12.5
const SQUARE = 0.5


func test_ivy_reaches_the_eaves_and_leaves_much_of_the_foot_bare():
	if not has_models():
		return
	expect_log("WARNING", false)
	var misses = []
	var files = Site.model_files(MODELS, [])
	var is_all = OS.has_environment("TIMEWORN_THOROUGH")
	for file in files if is_all else files.slice(3, 4):
		var title = file.get_file().get_basename()
		var building = aged(load(file).instantiate(), {"vine": 1.0})
		building.scale *= Site.SCALES.get(title, building.get_suggested_meters_per_unit())
		building.rebuild_now()
		var walls = _walls(building)
		var grower = vined(building)
		for seed_number in 4:
			building.look.seed = seed_number
			grower.rebuild_now()
			var bare = walls.foot.duplicate()
			var highest = _highest_climb(grower, walls)
			for leaf in grower.get_leaves():
				if leaf.origin.y < walls.ground + SQUARE:
					bare.erase(_square(leaf.origin))
			var share = bare.size() / float(walls.foot.size())
			var name = "%s, seed %d: " % [title, seed_number]
			var triangles = grower.get_growth_info().triangles
			print(
				(
					"NOTE %s%.1f of %.1f m, %.2f bare, %d"
					% [name, highest, walls.eaves, share, triangles]
				)
			)
			if title.begins_with("house"):
				between(triangles, 1e4, 6e4, name + "the triangles")
			if share < 0.3 or walls.eaves < HOUSE_HEIGHT and highest < walls.eaves - 0.3:
				misses.append(name)
		building.free()
	# `docs/performance.md` names the misses.
	between(misses.size(), 0, 3 if is_all else 0, "the count of %s" % [misses])


## Of the plants that root on the lower half of a wall. A stem comes after its parent.
func _highest_climb(grower, walls):
	var reached = {}
	for stem in grower.get_stems():
		if stem[0].y < walls.ground + walls.eaves / 2 or stem[0] in reached:
			for point in stem:
				reached[point] = point.y - walls.ground
	return reached.values().max()


func _square(point):
	return Vector2i((Vector2(point.x, point.z) / SQUARE + Vector2.ONE * 0.37).floor())


## The squares that a wall stands in, and the height under which nine tenths of the wall are.
func _walls(building):
	var ground = Site.new(building).bounds.position.y
	var foot = {}
	var tops = []
	for part in building.get_part_count():
		var info = building.get_part_info(part)
		if info.role == "wall":
			tops.append(info.aabb.get_center().y - ground)
		if info.role in ["wall", "trim", "rafter"] and info.aabb.position.y < ground + SQUARE:
			for point in building.get_part_faces(part):
				foot[_square(point)] = true
	tops.sort()
	return {"ground": ground, "foot": foot, "eaves": tops[tops.size() * 9 / 10]}


func test_plants_and_grass_move_into_a_ruin():
	var house = Shapes.box(Vector3(12, 2.6, 12), Vector3.UP * 1.3)
	var building = aged(house, {"vine": 1.0})
	var grower = vined(building)
	var grass = grassed(Shapes.plane(40))
	var room = AABB(Vector3(-5, -1, -5), Vector3(10, 2.5, 10))
	var weeds = func(): return Array(grower.get_weed_corners()).filter(room.has_point).size()
	equal([weeds.call(), grass.get_blade_positions(room).size()], [0, 0], "what grows indoors")
	building.look.missing = 0.7
	between(weeds.call(), 200, 9000, "the corners of weeds in the ruin")
	building.look.missing = 0.0
	building.rubble = false
	building.damage(Vector3.ZERO, 30)
	grass.rebuild_now()
	between(grass.get_blade_positions(room).size(), 2000, 1e6, "the blades once it is leveled")
	building.repair_all()
	grass.rebuild_now()
	equal(grass.get_blade_positions(room).size(), 0, "those once it is mended")


func test_ivy_comes_in_once_a_window_has_broken():
	var building = aged(Shapes.house(), {"vine": 1.0})
	var grower = vined(building)
	var room = AABB(Vector3(-3.1, 0, -1.7), Vector3(6.2, 3.5, 3.45))
	var counts = [0, 0]
	for seed_number in 4:
		building.look.seed = seed_number
		for broken in 2:
			building.look.missing = 0.42 * broken
			grower.rebuild_now()
			for leaf in grower.get_leaves():
				counts[broken] += int(room.has_point(leaf.origin))
	equal(counts[0], 0, "the leaves in the whole house")
	between(counts[1], 30, 2000, "those in the ruin")


func test_grass_follows_a_batch():
	var batch = batched(self, {"rubble": false})
	var house = Towns.scene(Shapes.box(Vector3(12, 2.6, 12), Vector3.UP * 1.3))
	var id = batch.add(house, Towns.at(3), null)
	var grass = grassed(Shapes.plane(40))
	var look = BuildingLook.new()
	var blades = func():
		batch.rebuild_now()
		grass.rebuild_now()
		return grass.get_blade_positions(AABB(Vector3(-2, -1, -5), Vector3(10, 2.5, 10))).size()
	equal(blades.call(), 0, "the blades indoors")
	batch.damage(Vector3.ZERO, 30)
	between(blades.call(), 2000, 1e6, "those once it is leveled")
	batch.repair_all()
	equal(blades.call(), 0, "those once it is mended")
	var outside = AABB(Vector3(-4, -1, -7), Vector3(14, 2.5, 14))
	var before = grass.get_blade_positions(outside).size()
	look.missing = 1.0
	batch.rubble = true
	batch.set_look(id, look)
	blades.call()
	between(grass.get_blade_positions(outside).size(), 0, 0.8 * before, "those beside its heaps")
