extends "../support/case.gd"
## What a batch and a building both have.


func _primitives(view, kind):
	await view.picture()
	return view.get_render_info(kind, Viewport.RENDER_INFO_PRIMITIVES_IN_FRAME)


func test_a_batched_building_assembles_as_a_node_does():
	var view = stage()
	var scene = Towns.scene(Shapes.hut())
	var building = aged(scene.instantiate(), {}, view)
	view.frame(building)
	var assembler = assembled(building)
	var wanted = {}
	for progress in [0.5, 1.0]:
		assembler.progress = progress
		wanted[progress] = await view.picture()
	building.free()
	var batch = batched(view)
	var id = batch.add(scene, Towns.at(0), null)
	for progress in wanted:
		check(batch.set_progress(id, progress), "it was refused")
		batch.rebuild_now()
		var got = await view.picture()
		between(Pictures.compare(wanted[progress], got).changed, 0, 0.01, "what differs")
		between(Pictures.compare(wanted[1.5 - progress], got).changed, 0.2, 1, "the control")
	batch.set_progress(id, -3)
	equal([batch.get_progress(id), Pictures.covered(await view.picture())], [0.0, 0], "at 0")
	expect_log("the progress is NaN")
	expect_log("no building has the id 7")
	equal([batch.set_progress(id, NAN), batch.set_progress(7, 1)], [false, false], "bad calls")


func test_a_batch_draws_a_growers_pergola():
	var view = stage()
	var scene = Towns.scene(Shapes.hut())
	var building = aged(scene.instantiate(), {}, view)
	var grower = vined(building, {"pergolas": true})
	while grower.get_pergola_posts().is_empty():
		building.look.seed += 4
	view.frame(building)
	var wanted = await view.picture()
	building.hide()
	var batch = batched(view)
	batch.add(scene, Towns.at(0), building.look)
	for row in [[false, 0.05, 1], [true, 0, 0.01]]:
		batch.pergolas = row[0]
		batch.rebuild_now()
		var changed = Pictures.compare(wanted, await view.picture()).changed
		between(changed, row[1], row[2], "what differs with pergolas %s" % row[0])


func test_a_far_building_and_its_shadow_take_few_triangles():
	var view = stage()
	view.sun.shadow_enabled = true
	view.sun.directional_shadow_max_distance = 400
	view.sun.directional_shadow_mode = DirectionalLight3D.SHADOW_ORTHOGONAL
	var building = aged(Shapes.house(), {}, view)
	for age in [0.0, 0.9]:
		building.age = age
		var found = []
		for threshold in [0.0, 3.0]:
			view.mesh_lod_threshold = threshold
			view.camera.set_perspective(40, 1, 500)
			view.camera.look_at_from_position(Vector3(90, 30, 150), Vector3.ZERO)
			var seen = await _primitives(view, Viewport.RENDER_INFO_TYPE_VISIBLE)
			var shadow = await _primitives(view, Viewport.RENDER_INFO_TYPE_SHADOW)
			found.append([seen, shadow, Pictures.covered(await view.picture())])
		print("NOTE triangles, shadow triangles and pixels at age %s: %s" % [age, found])
		between(found[1][0], 1, found[0][0] / 4, "the triangles")
		between(found[1][1], 1, found[0][1] / 4, "the shadow's")
		near(found[1][2], found[0][2], found[0][2] * 0.3, "the pixels")
