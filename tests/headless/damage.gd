extends "../support/case.gd"
## Hits, repairs and their records. What breaks is tested in `rust/core/src/damage`.

const WALL = Vector3(0.3, 2.0, 3.5)

var _house = Towns.piece("house", Vector3(9, 6.4, 7))


func _building(numbers = {}, settings = {}, parent = self):
	return aged(Shapes.box(Vector3(9, 6.4, 7), Vector3.UP * 3.2), numbers, parent, settings)


func test_a_hit_reports_what_fell_and_never_bakes():
	var building = _building()
	building.position.x = 20
	var heard = {}
	building.parts_fell.connect(func(parts): heard.parts = parts)
	building.region_changed.connect(func(box): heard.box = box)
	var whole = building.get_standing_parts()
	var bakes = AgedBuilding.get_bake_count()
	equal([building.damage(WALL, 1), heard], [0, {}], "a miss")
	var count = building.damage(building.position + WALL, 1)
	between(count, 4, 40, "the parts that fell")
	var gone = Array(whole).filter(func(part): return not building.is_part_standing(part))
	equal([count, Array(heard.parts)], [gone.size(), gone], "what was reported")
	for part in gone:
		check(heard.box.grow(0.01).encloses(building.get_part_info(part).aabb), "a part is outside")
	check(heard.box.size.x < 9, "the box is %s" % heard.box)
	equal(building.repair(building.position + WALL, 1), count, "the parts that came back")
	building.rebuild_now()
	equal([building.get_standing_parts(), AgedBuilding.get_bake_count()], [whole, bakes], "the end")


func test_it_combines_with_age_in_either_order():
	var first = _building({"age": 0.8})
	var second = _building()
	var aged_only = first.get_standing_parts()
	check(first.damage(WALL, 2) > 0 and second.damage(WALL, 2) > 0, "nothing fell")
	second.age = 0.8
	equal(second.get_standing_parts(), first.get_standing_parts(), "the parts that stand")
	second.repair_all()
	equal(second.get_standing_parts(), aged_only, "those once it is repaired")


func test_a_radius_is_in_meters():
	var small = aged(
		Shapes.box(Vector3(9, 6.4, 7) / 4, Vector3.UP * 0.8), {}, self, {"meters_per_unit": 4}
	)
	equal(small.damage(WALL / 4, 1.2), _building().damage(WALL, 1.2), "the parts that fell")


func test_a_hit_before_the_bake_waits_for_it():
	var building = AgedBuilding.new()
	building.add_child(Shapes.box(Vector3(9, 6.4, 7), Vector3.UP * 3.2))
	var heard = []
	building.parts_fell.connect(func(parts): heard.append(parts.size()))
	equal(building.damage(WALL, 1), 0, "what falls at once")
	var text = building.get_damage_json()
	add_child(building)
	await until(func(): return heard, "it falls")
	equal([heard, building.get_damage_json()], [[_building().damage(WALL, 1)], text], "the fall")


func test_bad_hits_and_records_change_nothing():
	var building = _building()
	building.damage(WALL, 1)
	var before = [building.get_damage_json(), building.get_standing_parts()]
	for row in [
		[building.damage.bind(Vector3(NAN, 0, 0), 1), "position is NaN"],
		[building.damage.bind(WALL, -1), "radius is -1"],
		[building.damage.bind(WALL, 1, NAN), "strength is NaN"],
		[building.repair.bind(WALL, NAN), "radius is NaN"],
		[building.set_damage_json.bind(""), "Write one JSON object"],
		[building.set_damage_json.bind('{"version": 9}'), "version 9"],
		[building.set_damage_json.bind(BuildingLook.new().to_json()), "unknown key"],
	]:
		expect_log(row[1])
		check(not row[0].call(), "it was taken")
		check(row[1] in building.get_last_error(), "the error is " + building.get_last_error())
		equal([building.get_damage_json(), building.get_standing_parts()], before, "its damage")


func test_damage_is_saved_with_a_scene_and_a_newer_record_is_kept():
	var building = _building()
	equal(building.saved_damage, "", "what a whole building saves")
	building.damage(WALL, 1.5)
	var copy = load(save_scene(building, "hit.tscn")).instantiate()
	add_child(copy)
	copy.rebuild_now()
	equal(copy.get_standing_parts(), building.get_standing_parts(), "the parts that stand")
	expect_log("version 2")
	copy.saved_damage = '{"version": 2}'
	copy.repair_all()
	equal(copy.saved_damage, "", "what it saves once it is repaired")
	expect_log("version 2")
	copy.saved_damage = '{"version": 2}'
	equal(copy.saved_damage, '{"version": 2}', "what it saves of a record that it can't read")


func test_a_record_opens_as_the_same_hole_in_another_cut():
	var building = _building()
	building.damage(WALL, 1.3)
	var other = _building({}, {"ruin_detail": 0.3})
	other.parts_fell.connect(func(_parts): check(false, "a record's parts fell"))
	check(other.get_part_count() != building.get_part_count(), "the cut is the same")
	check(other.set_damage_json(JSON.stringify(JSON.parse_string(building.get_damage_json()))), "")
	var points = [WALL, WALL + Vector3.RIGHT * 3.2, WALL + Vector3.UP * 3.5]
	var stand = points.map(func(point): return other.is_part_standing(other.find_part(point)))
	equal(stand, [false, true, true], "whether the hole and the wall round it stand")


func test_attachments_and_vines_follow():
	var building = _building({"vine": 1.0})
	var lamp = PartAttachment.new()
	lamp.position = WALL
	building.add_child(lamp)
	var vines = vined(building)
	var near_hit = func():
		return (
			vines.get_leaves().filter(func(leaf): return leaf.origin.distance_to(WALL) < 1).size()
		)
	var before = near_hit.call()
	building.damage(WALL, 2)
	check(before > 0, "no leaves are there")
	equal([lamp.visible, near_hit.call()], [false, 0], "the lamp and the leaves")
	building.repair_all()
	equal([lamp.visible, near_hit.call()], [true, before], "those once it is repaired")


func test_a_handler_may_hit_again_and_remove_the_building():
	var building = _building()
	var counts = []
	var again = func(_parts):
		counts.append(building.damage(WALL * Vector3(1, 1, -1), 1))
		remove_child(building)
		building.queue_free()
	building.parts_fell.connect(again, CONNECT_ONE_SHOT)
	counts.append(building.damage(WALL, 1))
	await frames(2)
	check(counts.size() == 2 and counts.min() > 0, "the counts are %s" % [counts])
	check(not is_instance_valid(building), "it is still there")


func _town(places):
	var batch = batched(self, {"vines": false})
	var ids = places.map(func(x): return batch.add(_house, Towns.at(x), look({})))
	return {"batch": batch, "ids": ids}


func test_only_the_buildings_of_a_batch_that_were_hit_have_damage():
	var town = _town([0, 20, 40])
	var heard = []
	town.batch.parts_fell.connect(func(id, parts): heard.append([id, parts.size()]))
	equal(town.batch.damage(Vector3(20, 2, 0), 1), 0, "what falls before the bake")
	town.batch.rebuild_now()
	var count = town.batch.damage(Vector3(40, 2, 0), 1)
	equal(heard, [[town.ids[1], count], [town.ids[2], count]], "the falls")
	equal(town.batch.get_info().damaged, 2, "the damaged buildings")
	town.batch.move(town.ids[1], Towns.at(-20))
	equal(town.batch.repair(Vector3(-20, 2, 0), 1), count, "what is repaired where it has moved to")
	town.batch.remove(town.ids[2])
	town.batch.rebuild_now()
	equal(town.batch.get_info().damaged, 0, "the damaged buildings that are left")


func test_a_batchs_record_finds_its_buildings_by_their_places():
	var towns = [_town([0, 20, 40]), _town([40, 0])]
	for town in towns:
		_building({}, {"position": Vector3(0, 0, 30)}, town.batch)
		town.batch.rebuild_now()
	var hits = [Vector3(20, 2, 0), Vector3(40, 2, 0), WALL + Vector3(0, 0, 30)]
	var counts = hits.map(func(point): return towns[0].batch.damage(point, 1 + point.x / 40))
	check(counts.min() > 0, "the counts are %s" % [counts])
	var text = towns[0].batch.get_damage_json()
	var batch = towns[1].batch
	check(batch.set_damage_json(text), "it was refused")
	equal(batch.get_damage_json(), text, "the record while a building is missing")
	batch.add(_house, Towns.at(20), look({}))
	batch.rebuild_now()
	expect_log("building 0")
	check(not batch.set_damage_json('{"version": 1, "buildings": [{"hits": []}]}'), "it was taken")
	equal(hits.map(func(point): return batch.repair(point, 3)), counts, "the parts that come back")


func test_a_hit_crosses_a_kits_pieces_and_the_upper_ones_fall():
	var batch = batched(self, {"vines": false})
	var wall = Towns.piece("wall", Vector3(2, 2.5, 0.3))
	var places = [Towns.at(-1), Towns.at(1), Towns.at(-1, 2.5), Towns.at(1, 2.5)]
	batch.add_pieces([wall, wall, wall, wall], places, Transform3D(), look({}))
	batch.rebuild_now()
	var heard = []
	batch.region_changed.connect(func(box): heard.append(box))
	batch.damage(Vector3(0, 0.1, 0), 0.7)
	check(heard[0].position.x < -0.3 and heard[0].end.x > 0.3, "the first box is %s" % heard[0])
	for x in [-1.4, -0.5, 0.5, 1.4]:
		batch.damage(Vector3(x, 0.5, 0), 1.1)
	equal(batch.damage(Vector3(0, 4, 0), 2.5), 0, "the parts left upstairs")
