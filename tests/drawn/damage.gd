extends "../support/case.gd"

const WALL = Vector3(0.3, 1.4, 2)


func _changed(one, other):
	return Pictures.compare(one, other).changed


func _at_rest(view, node):
	node.rebuild_now()
	return await view.picture()


func test_repairing_all_gives_the_picture_from_before():
	stop_time()
	var view = stage()
	for age in [0.0, 0.7]:
		var building = aged(Shapes.house(), {"age": age, "vine": 0.8}, view)
		vined(building)
		view.frame(building)
		var before = await _at_rest(view, building)
		building.damage(WALL, 0.15)
		between(
			_changed(before, await _at_rest(view, building)), 0.0001, 0.03, "a small hit's mark"
		)
		building.damage(WALL, 1.6)
		var hit = await _at_rest(view, building)
		between(_changed(before, hit), 0.05, 0.6, "the share that a hole changes")
		var text = building.get_damage_json()
		building.repair_all()
		equal((await _at_rest(view, building)).get_data(), before.get_data(), "the mended picture")
		building.set_damage_json(text)
		equal((await view.picture()).get_data(), hit.get_data(), "the picture of its record")
		building.free()


func test_a_fall_moves_and_comes_to_rest_by_itself():
	var view = stage(Vector2i(96, 96))
	var building = aged(Shapes.house(), {}, view)
	view.frame(building)
	var whole = await view.picture()
	stop_time()
	building.damage(WALL, 1.6)
	between(_changed(whole, await view.picture()), 0, 0.25, "the share changed as it is hit")
	var start = await view.picture()
	Engine.time_scale = 100.0
	await frames(4)
	var falling = await view.picture()
	await frames(70)
	var ended = await view.picture()
	between(
		minf(_changed(start, falling), _changed(falling, ended)), 0.03, 1, "the share that moves"
	)
	equal(ended.get_data(), (await _at_rest(view, building)).get_data(), "the picture at rest")


func test_a_batch_and_its_nodes_draw_the_same_hole_in_as_many_calls():
	stop_time()
	var view = stage()
	var building = aged(Shapes.house(), {"vine": 0.8}, view)
	vined(building)
	view.frame(building)
	var whole = await view.picture()
	building.damage(WALL, 1.6)
	var wanted = await _at_rest(view, building)
	between(_changed(whole, wanted), 0.05, 1, "the control")
	var batch = batched(view)
	building.reparent(batch)
	await _at_rest(view, batch)
	between(_changed(await _at_rest(view, batch), wanted), 0, 0.02, "what differs below a batch")
	equal(batch.get_info().taken_over, 1, "the nodes that the batch draws")
	building.free()
	batch.add(Towns.scene(Shapes.house()), Transform3D(), look({"vine": 0.8}))
	var calls = view.get_render_info.bind(0, Viewport.RENDER_INFO_DRAW_CALLS_IN_FRAME)
	await _at_rest(view, batch)
	var before = calls.call()
	batch.damage(WALL, 1.6)
	between(_changed(await _at_rest(view, batch), wanted), 0, 0.02, "what differs in a batch")
	equal(calls.call(), before, "the draw calls")


func test_heaps_show_whatever_a_cut_out_material_has_at_their_texel():
	var view = stage(Vector2i(64, 64))
	view.face(Vector3.ZERO, 4, Vector3.UP)
	var clear = Shapes.material("Brick", Color(0.6, 0.3, 0.2, 0.0))
	clear.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA_SCISSOR
	var building = aged(Shapes.box(Vector3(5, 6, 5), Vector3.UP * 3, clear), {}, view)
	equal(Pictures.covered(await view.picture()), 0, "the pixels of the whole building")
	building.damage(Vector3.ZERO, 20)
	equal(Pictures.covered(await _at_rest(view, building)), 64 * 64, "those of its heap")
