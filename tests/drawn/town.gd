extends "../support/case.gd"

const RUINED = {"age": 0.9, "vine": 0.8, "stain": 0.1, "hue": 0.1, "seed": 1301, "land": 1}
const SEEN = Viewport.RENDER_INFO_TYPE_VISIBLE

var _block = Towns.piece("block", Vector3(5, 5, 5))


func _triangles(view):
	await view.picture()
	return view.get_render_info(SEEN, Viewport.RENDER_INFO_PRIMITIVES_IN_FRAME)


## A building and its grower against the same in a batch, with another seed as the control.
func _check_alike(view, scene, place, numbers, settings = {}):
	var building = aged(scene.instantiate(), numbers, view, {"transform": place}.merged(settings))
	vined(building)
	view.frame(building)
	await view.picture()
	var wanted = await view.picture()
	building.free()
	var batch = batched(view, settings)
	# So that its look is on a second page, which comes after the materials have been made.
	batch.add(scene, place.translated(Vector3.UP * 999), look(numbers))
	batch.rebuild_now()
	await view.picture()
	var others = batch.add_many(_block, Towns.square(4200), [])
	var id = batch.add(scene, place, look(numbers))
	batch.remove_many(others)
	batch.rebuild_now()
	var same = Pictures.compare(wanted, await view.picture())
	batch.set_look(id, look(numbers.merged({"seed": 2}, true)))
	batch.rebuild_now()
	var control = Pictures.compare(wanted, await view.picture())
	print("NOTE %.4f changed, and %.2f in the control" % [same.changed, control.changed])
	between(same.changed, 0, 0.01, "the share that differs at %s" % place.basis.get_scale())
	between(control.changed, 0.1, 1, "the control")
	batch.free()


func test_a_batched_building_looks_the_same():
	var view = stage(Vector2i(200, 200))
	var content = Shapes.house()
	content.get_child(1).scale.x = -1
	var house = Towns.scene(content)
	for scale in [Vector3.ONE, Vector3(-1, 1, 1), Vector3(1.4, 2, 0.8)]:
		var basis = Basis(Vector3.UP, 0.3).scaled_local(scale)
		await _check_alike(view, house, Transform3D(basis, Vector3(30, 2, -7)), RUINED)
	var world = TimewornWorld.new()
	world.hour = 23.0
	world.wind_strength = 0.0
	view.add_child(world)
	stop_time()
	await _check_alike(view, house, Towns.at(0), {"glow": 1.0, "age": 0.45, "vine": 0.6})


func test_real_models_look_the_same():
	if is_thorough() and has_models():
		var view = stage(Vector2i(200, 200))
		var mirrored = Transform3D(Basis.from_scale(Vector3(1, 1.3, -1)), Vector3.ZERO)
		for title in ["cottage", "tavern"]:
			var scene = load("res://models/" + MODELS[title][0])
			await _check_alike(view, scene, mirrored, RUINED, {"meters_per_unit": MODELS[title][1]})


func test_meshes_that_dont_age_and_a_mirrored_batch_are_drawn_right():
	var view = stage()
	var content = Shapes.group(
		[Shapes.node(_block), Shapes.box(Vector3(2, 6, 2), Vector3(4, 3, 0))]
	)
	content.get_child(1).add_to_group("timeworn_ignore", true)
	var scene = Towns.scene(content)
	var mirror = Transform3D(Basis.from_scale(Vector3(-1, 1, 1)), Vector3.ZERO)
	var building = aged(scene.instantiate(), {"age": 0.4, "land": 2}, view, {"transform": mirror})
	view.frame(building)
	var wanted = await view.picture()
	building.free()
	var batch = batched(view)
	batch.add(scene, Towns.at(0), look({"age": 0.4, "land": 2}))
	batch.rebuild_now()
	between(Pictures.compare(wanted, await view.picture()).changed, 0.2, 1, "the control")
	batch.transform = mirror
	batch.rebuild_now()
	between(Pictures.compare(wanted, await view.picture()).changed, 0, 0.01, "the share changed")
	batch.hide()
	equal(Pictures.covered(await view.picture()), 0, "the pixels of a hidden batch")


func test_buildings_that_it_takes_over_look_the_same_in_fewer_calls():
	var view = stage(Vector2i(240, 120))
	var street = Node3D.new()
	view.add_child(street)
	for number in 4:
		var numbers = {"age": number / 3.0, "seed": number}
		aged(Shapes.house(), numbers, street, {"position": Vector3(number * 9, 0, 0)})
	view.look_from(Vector3(13, 3, 0), 40.0, 19.0)
	var wanted = await view.picture()
	var calls = func(): return view.get_render_info(SEEN, Viewport.RENDER_INFO_DRAW_CALLS_IN_FRAME)
	var calls_before = calls.call()
	var batch = batched(view)
	street.reparent(batch)
	await until(func(): return batch.get_info().taken_over == 4, "it has taken them over")
	between(Pictures.compare(wanted, await view.picture()).changed, 0, 0.01, "the share changed")
	between(calls.call(), 1, calls_before / 4, "the draw calls")
	street.get_child(0).position.y = 5
	street.get_child(1).age = 1.0
	var edited = await view.picture()
	between(Pictures.compare(wanted, edited).changed, 0.2, 1, "the control")
	street.reparent(view)
	between(Pictures.compare(edited, await view.picture()).changed, 0, 0.01, "after they have left")


func test_cells_are_culled_and_far_ones_are_coarser():
	var view = stage()
	var batch = batched(view, {"ruin_detail": 0.05})
	batch.add_many(_block, Towns.square(1600), look({"age": 0.4, "land": 2}).to_numbers())
	batch.rebuild_now()
	view.face(Vector3(105, 0, 105), 12.0, Vector3.UP)
	var near_by = await _triangles(view)
	view.camera.set_perspective(60.0, 1.0, 4000.0)
	view.camera.look_at_from_position(Vector3(0, 600, 400), Vector3.ZERO)
	var whole = await _triangles(view)
	var fine = await view.picture()
	between(near_by, 1, whole / 3, "the triangles of one house's cells")
	view.mesh_lod_threshold = 1.0
	between(await _triangles(view), 1, whole / 10, "the triangles from afar")
	var coarse = await view.picture()
	near(Pictures.covered(coarse) / float(Pictures.covered(fine)), 1.0, 0.1, "their cover")
	between(Pictures.color_distance(fine, coarse), 0, 4, "their color's distance")
	batch.age = 1.0
	between(Pictures.color_distance(fine, await view.picture()), 6, 100, "the control")


func test_vines_are_drawn_where_there_are_any_and_fade_into_green():
	var view = stage()
	var batch = batched(view)
	var overgrown = look({"vine": 1.0})
	var id = batch.add(_block, Towns.at(0), overgrown)
	batch.add(_block, Towns.at(40), look({}))
	batch.rebuild_now()
	view.look_from(Vector3(0, 2.5, 0), 70.0, 5.0)
	var leafy = await view.picture()
	equal(batch.get_info().vines, 1, "the buildings with vines")
	view.look_from(Vector3(0, 2.5, 0), 135.0, 5.0)
	var green = await view.picture()
	equal(batch.get_info().vines, 0, "those of them that are near")
	batch.vines = false
	var bare = await view.picture()
	var missed = Pictures.color_distance(leafy, green)
	print("NOTE the green is ΔE %.1f from the leaves" % missed)
	between(missed, 0, Pictures.color_distance(leafy, bare) / 3.0, "the green's distance")

	batch.vines = true
	batch.rebuild_now()
	var other = SubViewport.new()
	other.render_target_update_mode = SubViewport.UPDATE_DISABLED
	other.add_child(Camera3D.new())
	view.add_child(other)
	await view.picture()
	equal(batch.get_info().vines, 1, "with a second camera nearby")
	batch.set_look(id, look({}))
	await view.picture()
	equal(batch.get_info().vines, 0, "after it is cleared")
