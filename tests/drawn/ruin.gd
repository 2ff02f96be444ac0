extends "../support/case.gd"
## What a ruin draws.

const SIDES = [Vector3(0.5, 0.15, 0.85), Vector3(-0.7, 0.3, -0.65)]


## The number that `DEBUG_VIEW_PARTS` gives a part.
func _code(part):
	return (part + 1) * 1237 % 4096


func test_the_picture_has_the_parts_that_the_cpu_says_stand():
	var view = stage(Vector2i(256, 256))
	var settings = {"debug_view": AgedBuilding.DEBUG_VIEW_PARTS, "rubble": false}
	var building = aged(Shapes.house(), {"seed": 1234567}, view, settings)
	building.use_collision = true
	view.face(Vector3(0, 3.2, 0), 8)
	view.sun.hide()
	var space = view.find_world_3d().direct_space_state
	var last = []
	for missing in [0.0, 0.33, 1.0]:
		building.look.missing = missing
		var image = await view.picture()
		await get_tree().physics_frame
		await get_tree().physics_frame
		var seen = []
		var wanted = []
		for at in range(0, 256 * 256, 11):
			var pixel = Vector2(at % 256, at / 256) + Vector2.ONE / 2
			var from = view.camera.project_ray_origin(pixel)
			var ray = PhysicsRayQueryParameters3D.create(from, from + Vector3.FORWARD * 99)
			var part = space.intersect_ray(ray).get("shape", -1)
			var color = image.get_pixelv(pixel)
			var levels = Vector3i((Vector3(color.r, color.g, color.b) * 15).round())
			seen.append(levels.x + levels.y * 16 + levels.z * 256 if color.a > 0 else 0)
			wanted.append(_code(part))
			check(part < 0 or building.is_part_standing(part), "a ray hit a part that has gone")
		var differing = func(other):
			return range(seen.size()).filter(func(at): return seen[at] != other[at])
		between(differing.call(wanted).size(), 0, 25, "the wrong pixels of 5,958 at %s" % missing)
		if last:
			between(differing.call(last).size(), 26, 5958, "the control at %s" % missing)
		last = wanted


func test_no_cut_and_no_added_face_shows_on_a_whole_building():
	if not has_models():
		return
	for title in RUINS:
		var view = stage(Vector2i(256, 256))
		var building = aged_model(title, {"wear": 0.6, "grime": 0.5}, view)
		building.rubble = false
		# The added faces are drawn once the first part has gone, so that one is put out of sight.
		var parts = range(building.get_part_count()).map(building.get_part_info)
		var first = parts.reduce(
			func(one, other): return one if one.goes_at < other.goes_at else other
		)
		view.frame(building, Vector3.UP * 0.15 - first.flight_direction.rotated(Vector3.UP, 0.5))
		var cut = await view.picture()
		building.look.missing = first.goes_at + 0.001
		var lined = Pictures.compare(cut, await view.picture()).changed
		# They also fill gaps in a model, such as the one round the cottage's door.
		between(lined, 0, 0.02, title + "'s share that added faces change")
		building.look.missing = 0.7
		between(Pictures.compare(cut, await view.picture()).changed, 0.1, 1, "the control")
		building.look.missing = 0
		building.ruin_detail = 0
		building.rebuild_now()
		var uncut = await view.picture()
		between(Pictures.compare(cut, uncut).changed, 0, 0.01, title + "'s share that cuts change")
		near(Pictures.covered(cut), Pictures.covered(uncut), 3, title + "'s pixels")
		view.free()


func test_nothing_floats_on_real_models():
	if not has_models():
		return
	for title in RUINS:
		var view = stage(Vector2i(128, 128))
		var building = aged_model(title, {"wear": 0.6}, view)
		building.rubble = false
		for row in [[0, 1.0], [1, 1.0], [2, 0.8], [3, 0.6]]:
			building.look.seed = row[0]
			building.look.missing = row[1]
			view.frame(building, SIDES[row[0] % 2])
			var image = await view.picture()
			# A batten is thinner than a pixel.
			between(Pictures.afloat(image, 24), 0, 12, "%s's pixels afloat at %s" % [title, row])
			image.fill_rect(
				Rect2i(0, image.get_used_rect().get_center().y, 128, 2), Color.TRANSPARENT
			)
			between(Pictures.afloat(image, 24), 13, 9999, "the control")
		view.free()


func test_shadows_follow_and_rubble_gathers():
	var view = stage()
	view.sun.shadow_enabled = true
	view.sun.rotation_degrees = Vector3(-35, 0, 0)
	view.add_child(Shapes.box(Vector3(40, 1, 40), Vector3(0, -0.5, 0)))
	var building = aged(Shapes.house(), {"seed": 1}, view)
	view.camera.look_at_from_position(Vector3(0, 32, -3), Vector3(0, 0, -3), Vector3.FORWARD)
	await view.picture()
	var shadow = func(image): return view.crop(image, Vector3(-1.5, 0, -9.5), Vector3(1.5, 0, -8.3))
	var whole = Pictures.brightness(shadow.call(await view.picture()))
	building.look.missing = 1
	var ruined = await view.picture()
	check(Pictures.brightness(shadow.call(ruined)) > whole + 8, "the shadow has stayed")
	building.rubble = false
	between(Pictures.compare(ruined, await view.picture()).changed, 0.02, 0.3, "the rubble's share")
	building.look.missing = 0
	assembled(building, {"progress": 0.3})
	check(Pictures.brightness(shadow.call(await view.picture())) > whole + 8, "it is cast too soon")


func test_a_volume_adds_wear_or_keeps_it_off():
	var view = stage()
	view.face(Vector3(0, 2, 0), 6)
	var volume = RuinVolume.new()
	volume.position = Vector3(-1.7, 2, 2)
	volume.size = Vector3(2.5, 9, 2)
	var building = aged(Shapes.group([Shapes.hut(), volume]), {}, view)
	var fresh = await view.picture()
	for row in [[1.0, 0.0, [true, false]], [-1.0, 0.7, [false, true]]]:
		volume.wear = row[0]
		building.look = look({"wear": row[1], "grime": row[1]})
		building.rebuild_now()
		var image = await view.picture()
		var has_aged = func(x):
			var crop = func(it): return view.crop(it, Vector3(x, 3.8, 2), Vector3(x * 1.5, 0.1, 2))
			return Pictures.compare(crop.call(fresh), crop.call(image)).changed > 0.02
		equal([-1.6, 1.6].map(has_aged), row[2], "inside and outside at %s" % row[0])


func test_vines_are_drawn_only_where_they_are_left():
	var view = stage()
	view.face(Vector3(0, 2, 0), 6)
	var building = aged(Shapes.hut(), {"vine": 1, "seed": 22}, view)
	var grower = vined(building, {"weeds": false, "layers": 2})
	view.camera.cull_mask = 2
	var whole = await view.picture()
	building.look.missing = 1
	var allowed = Image.create(160, 160, false, Image.FORMAT_RGBA8)
	for stem in grower.get_stems():
		for point in stem:
			var pixel = Vector2i(view.camera.unproject_position(point))
			allowed.fill_rect(Rect2i(pixel, Vector2i.ONE).grow(12), Color.WHITE)
	var strays = func(image):
		image.blit_rect_mask(
			Image.create(160, 160, false, Image.FORMAT_RGBA8),
			allowed,
			Rect2i(0, 0, 160, 160),
			Vector2i.ZERO
		)
		return Pictures.covered(image)
	var ruined = await view.picture()
	between(Pictures.covered(ruined), 1000, 25600, "the pixels of vine")
	between(strays.call(ruined), 0, 10, "the pixels far from any stem")
	between(strays.call(whole), 200, 25600, "the control")


func test_a_whole_building_draws_no_added_triangles():
	var view = stage()
	view.mesh_lod_threshold = 1.0
	var building = aged(Shapes.house(), {}, view)
	view.frame(building)
	var counts = []
	for missing in [0.0, 1.0]:
		building.look.missing = missing
		await view.picture()
		await view.picture()
		var kind = Viewport.RENDER_INFO_PRIMITIVES_IN_FRAME
		counts.append(view.get_render_info(Viewport.RENDER_INFO_TYPE_VISIBLE, kind))
	between(counts[0], 100, counts[1] / 2.0, "the triangles at 0")


func test_glass_that_is_left_as_it_was_does_not_float():
	var view = stage()
	view.face(Vector3(0, 3.2, 0), 8)
	var foreign = foreign_material()
	foreign.resource_name = "Glass"
	var pane = Shapes.box(Vector3(1, 1, 0.05), Vector3(0, 4.5, 2), foreign)
	var building = aged(Shapes.group([Shapes.hut(), pane]), {}, view)
	equal(view.color_at(await view.picture(), Vector3(0, 4.7, 2)).a, 1.0, "the pane at 0")
	building.look.missing = 1
	equal(view.color_at(await view.picture(), Vector3(0, 4.7, 2)).a, 0.0, "the pane at 1")


func test_each_quarter_of_the_age_changes_the_picture_from_the_street():
	var view = stage()
	var building = aged(Shapes.house(), {}, view)
	view.frame(building)
	await _check_quarters(view, building, "a node")
	building.free()
	var batch = batched(view, {"vines": false, "age_spread": 0.0})
	var id = batch.add(Towns.scene(Shapes.house()), Transform3D(), look({}))
	await _check_quarters(view, batch, "a batch")
	batch.remove(id)
	var wall = Towns.piece("wall", Vector3(2, 2, 0.3))
	var places = range(6).map(func(at): return Towns.at(at % 3 * 2 - 2, at / 3 * 2, 2))
	batch.add_pieces(places.map(func(_place): return wall), places, Transform3D(), look({}))
	await _check_quarters(view, batch, "a kit")


func _check_quarters(view, node, title):
	var last
	for age in [0.0, 0.0, 0.25, 0.5, 0.75, 1.0]:
		node.age = age
		node.rebuild_now()
		var image = await view.picture()
		if last:
			var wanted = [0.05, 1] if age else [0, 0.001]
			var what = "the share of %s changed at %s" % [title, age]
			between(Pictures.compare(last, image).changed, wanted[0], wanted[1], what)
		last = image
