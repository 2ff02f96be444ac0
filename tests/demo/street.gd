extends "../support/case.gd"
## Runs in the demo's project, which has the kit.

const Catalog = preload("res://kit/catalog.gd")
const Layout = preload("res://kit/layout.gd")


func test_a_street_of_the_projects_kit():
	var catalog = Catalog.new()
	var map = VineHostMap.propose(catalog.pieces.values())
	equal(map.find_faults(catalog.pieces.keys()), PackedStringArray(), "the faults")
	for row in [
		["wall_canted", "wall_plain", Vector3(1.352, 1, 1)],
		["gable_30", "gable_45", Vector3(1, 0.57735, 1)],
	]:
		var entry = map.get_entry(row[0])
		equal([entry.role, entry.host], [VineHostMap.ROLE_VARIANT, row[1]], row[0])
		near(entry.fit.basis.get_scale().distance_to(row[2]), 0, 0.001, "its fit's error")
	var batch = batched(self, {"host_map": map})
	var layouts = range(4).map(func(number): return Layout.new(catalog, number))
	layouts[0].house(3, 2, 45, 0)
	layouts[1].house(4, 3, 30, 3)
	layouts[2].yard_wall(true)
	layouts[3].yard_wall(false)
	for number in 4:
		var overgrown = look({"vine": 1.0, "seed": number})
		batch.add_pieces(
			layouts[number].models, layouts[number].places, Towns.at(number * 12), overgrown
		)
	batch.rebuild_now()
	equal(batch.get_last_error(), "", "the error")
	for id in 4:
		Towns.check_walls(self, batch, id, layouts[id], 3.2 if id < 2 else 0.0)
	expect_log('"wall_made_up": It is unmapped')
	var stray = Towns.piece("wall_made_up", Vector3(2, 3, 0.3))
	var id = batch.add_pieces([stray], [Towns.at(0)], Towns.at(-20), look({"vine": 1.0}))
	batch.rebuild_now()
	between(batch.get_leaves(id).size(), 100, INF, "the leaves of an unmapped wall")


func test_the_sliders_change_the_street():
	if not is_thorough():
		return
	var view = SubViewport.new()
	view.size = Vector2i(160, 120)
	add_child(view)
	var demo = load("res://street.tscn").instantiate()
	view.add_child(demo)
	demo.get_node("Controls").hide()
	var last = null
	for move in [["age", 0.0], ["age", 1.0], ["hour", 22.0]]:
		demo.get_node("Controls").find_child(move[0], true, false).value = move[1]
		demo.get_node("Town").rebuild_now()
		await frames(2)
		view.render_target_update_mode = SubViewport.UPDATE_ONCE
		await RenderingServer.frame_post_draw
		var image = view.get_texture().get_image()
		image.convert(Image.FORMAT_RGBA8)
		if last:
			between(
				Pictures.compare(last, image).changed, 0.1, 1, "the share changed by " + move[0]
			)
		last = image
	equal(demo.get_node("Town").get_last_error(), "", "the error")
