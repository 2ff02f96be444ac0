extends "../support/case.gd"
## Parts, as a script sees and directs them.

const SPOT = Vector3(2, 3.6, 2)


func _infos(building):
	return range(building.get_part_count()).map(building.get_part_info)


func test_real_models_lose_about_half_within_the_budget():
	if not has_models():
		return
	for title in RUINS:
		var building = aged_model(title, {"missing": 1})
		var info = building.get_bake_info()
		equal(building.get_last_error(), "", "the error")
		between(
			info.cut_triangles + info.debris_triangles, 5000, 54000, title + "'s added triangles"
		)
		var losses = []
		for seed_number in 32:
			building.look.seed = seed_number
			var parts = _infos(building)
			var area = func(sum, part): return sum + part.area
			var gone = parts.filter(func(part): return part.goes_at < 1)
			losses.append(gone.reduce(area, 0.0) / parts.reduce(area, 0.0))
			var stays = func(part): return part.role == "rafter" and part.goes_at > 0.3
			check(parts.any(stays), "%s has no rafter at age 0.7, seed %d" % [title, seed_number])
			var outlasts = func(part):
				var holds = func(support): return parts[support].goes_at >= part.goes_at
				return not part.supports.is_empty() and not Array(part.supports).any(holds)
			check(not parts.any(outlasts), "a part of %s outlasts its supports" % title)
		between(losses.min(), 0.3, 0.7, title + "'s least loss")
		between(losses.max(), 0.3, 0.7, title + "'s greatest loss")
		var figures = [title, info.parts, losses.min() * 100, losses.max() * 100]
		print("NOTE %s: %d parts, %d-%d%% gone at 1" % figures)


func test_what_is_gone_stays_gone_and_nothing_bakes_again():
	var building = aged(Shapes.house())
	var bakes = AgedBuilding.get_bake_count()
	var changes = []
	building.parts_changed.connect(func(): changes.append(building.get_standing_parts().size()))
	var last = building.get_standing_parts()
	equal(last.size(), building.get_part_count(), "the parts that stand at 0")
	for missing in [0.3, 0.6, 1.0]:
		building.look.missing = missing
		var now = building.get_standing_parts()
		check(now.size() < last.size() and Array(now).all(last.has), "the parts at %s" % missing)
		last = now
	building.look.wear = 0.5
	equal([changes.size(), changes.back()], [3, last.size()], "the signals")
	building.look.seed = 1
	check(building.get_standing_parts() != last, "the seed changes nothing")
	building.age = 1.0
	building.max_missing = 0.0
	equal(building.get_standing_parts().size(), building.get_part_count(), "an intact building")
	await frames(2)
	equal(AgedBuilding.get_bake_count(), bakes, "the bakes")


func test_a_marker_protects_a_door_and_a_volume_a_wall():
	var hut = Shapes.hut()
	var door = Vector3(0, 1.8, 2.1)
	var building = aged(hut, {"missing": 1})
	doom(building, door)
	var marker = PartMarker.new()
	marker.protect = true
	hut.get_child(1).add_child(marker)
	await building.rebuilt
	check(building.is_part_standing(building.find_part(door)), "the door has gone")
	equal(building.get_part_info(building.find_part(door)).node, hut.get_child(1), "its node")
	doom(building, SPOT)
	var volume = RuinVolume.new()
	volume.position = SPOT
	volume.ruin = -1
	building.add_child(volume)
	await building.rebuilt
	check(building.is_part_standing(building.find_part(SPOT)), "the wall has gone")
	volume.hide()
	await building.rebuilt
	check(not building.is_part_standing(building.find_part(SPOT)), "a hidden volume protects")


func test_a_lamp_goes_and_comes_with_its_part():
	var attachment = PartAttachment.new()
	var lamp = Shapes.box(Vector3.ONE * 0.2)
	attachment.position = SPOT + Vector3.BACK * 0.1
	attachment.add_child(lamp)
	var building = aged(Shapes.group([Shapes.hut(), attachment]))
	var heard = []
	attachment.standing_changed.connect(heard.append)
	equal(attachment.get_part(), building.find_part(SPOT), "its part")
	var goes_at = doom(building, SPOT)
	for row in [[goes_at - 0.01, true], [goes_at + 0.01, false], [0.0, true]]:
		building.look.missing = row[0]
		equal(lamp.is_visible_in_tree(), row[1], "the lamp at %s" % row[0])
	assembled(building, {"progress": 0.1})
	equal(heard, [false, true, false], "the signals")
	var saved = FileAccess.get_file_as_string(save_scene(building, "lamp.tscn"))
	check("PartAttachment" in saved and not "visible" in saved, "its visibility was saved")


func test_stems_go_with_the_wall_between_them_and_their_roots():
	var hut = Shapes.hut()
	var building = aged(hut, {"vine": 1, "seed": 6})
	var own_look = look({"vine": 1, "seed": 1})
	for grower in [vined(building), vined(hut.get_child(0), {"look": own_look})]:
		building.look.missing = 0
		var whole = grower.get_stems()
		building.look.missing = 1
		var left = grower.get_stems()
		var is_held = func(point):
			var part = building.get_part_info(building.find_part(point))
			return (
				part.role != "wall" or part.goes_at > 1 or not part.aabb.grow(0.1).has_point(point)
			)
		var all_held = func(stem): return Array(stem).all(is_held)
		check(left.all(all_held), "a stem lies where the wall has gone")
		check(not whole.all(all_held), "no stem was on a part that goes")
		between(left.size(), whole.size() * 0.2, whole.size() * 0.9, "the stems that are left")
		var points = func(stems):
			var found = {}
			for stem in stems:
				for point in stem.slice(1):
					found[point] = true
			return found
		var before = points.call(whole)
		var after = points.call(left)
		var is_cut_off = func(stem): return before.has(stem[0]) and not after.has(stem[0])
		check(not left.any(is_cut_off), "a shoot outlasts the stem that it grows from")


func test_play_builds_and_takes_down():
	var building = AgedBuilding.new()
	building.add_child(Shapes.house())
	add_child(building)
	var assembler = assembled(building)
	var counts = []
	var ends = []
	building.parts_changed.connect(func(): counts.append(building.get_standing_parts().size()))
	assembler.finished.connect(func(): ends.append([assembler.progress, assembler.is_playing()]))
	assembler.play(0.4)
	equal(assembler.progress, 0.0, "the progress at the start")
	await assembler.finished
	var sorted = counts.duplicate()
	sorted.sort()
	equal([counts, counts[0], counts[-1]], [sorted, 0, building.get_part_count()], "the counts")
	assembler.play_backwards(0)
	await assembler.finished
	equal(ends, [[1.0, false], [0.0, false]], "the ends")
	assembler.progress = 0.5
	assembler.rebuilt.connect(ends.clear)
	assembler.rebuild_now()
	equal(ends, [], "what `rebuilt` left")
	var standing = building.get_standing_parts()
	for part in standing:
		check(Array(building.get_part_info(part).supports).all(standing.has), "a support is late")
	await frames()
	assembler.free()
	equal(building.get_standing_parts().size(), building.get_part_count(), "without an assembler")


func test_bad_input_is_named():
	var wall = Shapes.box(Vector3(6, 4, 1))
	wall.name = "Poster"
	wall.basis = Basis(Vector3.RIGHT, Vector3.UP, Vector3.ZERO)
	expect_log('"Poster" stays whole in a ruin')
	var building = aged(wall, {"missing": 1})
	check("Give it a thickness" in building.get_last_error(), building.get_last_error())
	expect_log("there is no part 99")
	equal(building.get_part_info(99), {}, "the answer")
	equal(building.find_part(Vector3(NAN, 0, 0)), -1, "the part at no place")
	var assembler = assembled(self, {"progress": NAN})
	check("below an AgedBuilding" in assembler.get_last_error(), "a lost assembler is silent")
	expect_log("is no length of time")
	assembler.play(-1)
	equal([assembler.progress, assembler.is_playing()], [1.0, false], "its state")
