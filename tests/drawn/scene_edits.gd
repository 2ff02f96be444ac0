extends "../support/case.gd"
## The picture follows the user's scene, and is theirs again when the node lets go.

const OLD = {"age": 1}
const INTACT = {"age": 1, "missing": 0}


func _view():
	var view = stage(Vector2i(96, 96))
	view.face(Vector3.ZERO, 3.2)
	return view


func test_the_model_comes_back():
	var view = _view()
	var box = Shapes.box(Vector3(3, 3, 3))
	box.set_surface_override_material(0, Shapes.material("Plaster", Color.LIGHT_BLUE))
	view.add_child(box)
	var plain = await view.picture()
	view.remove_child(box)
	var building = aged(box, OLD, view)
	var old = await view.picture()
	between(Pictures.compare(plain, old).changed, 0.4, 1, "the aged share")
	var moves = [
		["excluded", plain, func(): building.excluded = [building.get_path_to(box)]],
		["included", old, func(): building.excluded = []],
		["moved out", plain, func(): box.reparent(view)],
		["moved in", old, func(): box.reparent(building)],
		["back in the tree", old, func(): building.reparent(view.sun)],
	]
	for move in moves:
		move[2].call()
		await frames(2)
		await until(func(): return not building.is_baking(), "it is baked")
		between(Pictures.compare(move[1], await view.picture()).mean, 0, 0.1, move[0])


func test_setting_the_mesh_back_and_forth_keeps_the_aging():
	var view = _view()
	var box = Shapes.box(Vector3(3, 3, 3))
	aged(box, OLD, view)
	var old = await view.picture()
	var own = box.mesh
	box.mesh = SphereMesh.new()
	box.mesh = own
	between(Pictures.compare(old, await view.picture()).mean, 0, 0.1, "the difference")
	own.material.albedo_color = Color.RED
	await frames(40)
	between(Pictures.compare(old, await view.picture()).changed, 0.2, 1, "the repainted share")


func test_a_scene_loaded_on_a_thread_draws():
	var view = _view()
	var building = aged(Shapes.box(Vector3(3, 3, 3)), OLD, view)
	var old = await view.picture()
	var path = save_scene(building, "threaded.tscn")
	building.free()
	ResourceLoader.load_threaded_request(path, "", true, ResourceLoader.CACHE_MODE_IGNORE)
	var is_loading = func(): return ResourceLoader.load_threaded_get_status(path) == 1
	await until(func(): return not is_loading.call(), "it is loaded")
	var loaded = ResourceLoader.load_threaded_get(path).instantiate()
	view.add_child(loaded)
	await loaded.rebuilt
	between(Pictures.compare(old, await view.picture()).mean, 0, 0.1, "the difference")
	loaded.age = 0
	between(Pictures.compare(old, await view.picture()).changed, 0.4, 1, "the control")


func test_odd_meshes_just_work():
	var bare = Shapes.box_arrays()
	for array in [Mesh.ARRAY_NORMAL, Mesh.ARRAY_TANGENT, Mesh.ARRAY_TEX_UV]:
		bare[array] = null
	var loose = bare.duplicate()
	loose[Mesh.ARRAY_VERTEX] = PackedVector3Array(
		Array(bare[Mesh.ARRAY_INDEX]).map(func(index): return bare[Mesh.ARRAY_VERTEX][index])
	)
	loose[Mesh.ARRAY_INDEX] = null
	var degenerate = Shapes.box_arrays()
	degenerate[Mesh.ARRAY_INDEX].append_array([0, 0, 0, 1, 2, 2])
	var flipped = Shapes.box_arrays()
	flipped[Mesh.ARRAY_INDEX].reverse()
	var both_sides = Shapes.material("Plaster", Shapes.PLASTER, {"cull_mode": 2})
	var sheet = QuadMesh.new()
	sheet.size = Vector2(3, 3)
	var csg = CSGBox3D.new()
	csg.size = Vector3(3, 3, 3)
	csg.add_child(CSGSphere3D.new())
	var tiny = Shapes.box(Vector3.ONE * 0.003)
	tiny.scale = Vector3.ONE * 1000
	var nodes = {
		"bare": Shapes.from_arrays(bare),
		"unindexed": Shapes.from_arrays(loose),
		"degenerate": Shapes.from_arrays(degenerate),
		"flipped": Shapes.from_arrays(flipped, both_sides),
		"open": Shapes.node(sheet),
		"CSG": csg,
		"scaled": tiny,
	}
	var view = _view()
	for title in nodes:
		var building = aged(nodes[title], {}, view)
		var fresh = await view.picture()
		building.age = 1
		between(
			Pictures.compare(fresh, await view.picture()).changed, 0.4, 1, title + ", aged share"
		)
		equal(building.get_last_error(), "", title + ", error")
		building.free()


func test_a_custom_shader_is_left_beside_a_surface_that_ages():
	var green = foreign_material("0, 1, 0")
	var node = Shapes.from_arrays(Shapes.box_arrays(Vector3(1, 1, 4)), green)
	node.mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, Shapes.box_arrays())
	var view = _view()
	var building = aged(node, {}, view)
	var fresh = await view.picture()
	building.age = 1
	var old = await view.picture()
	equal(
		view.color_at(old, Vector3.ZERO), view.color_at(fresh, Vector3.ZERO), "the custom surface"
	)
	check(view.color_at(old, Vector3.ZERO).r < 0.3, "the custom surface isn't green")
	between(Pictures.compare(fresh, old).changed, 0.3, 1, "the aged share")


func test_the_manuals_shader_ages_like_ours():
	var view = _view()
	var lines = load("res://addons/timeworn/shaders/aging.gdshaderinc").code.split("\n")
	var sample = Array(lines.slice(2, 13)).map(func(line): return line.trim_prefix("//"))
	var own = shader_material("\n".join(sample))
	var building = aged(Shapes.box(Vector3(3, 3, 3), Vector3.ZERO, own), INTACT, view)
	var theirs = await view.picture()
	building.age = 0
	between(Pictures.compare(theirs, await view.picture()).changed, 0.4, 1, "the aged share")
	building.free()
	var color = Color(0.8, 0.7, 0.6)
	if RenderingServer.get_current_rendering_method() != "gl_compatibility":
		color = color.linear_to_srgb()
	aged(
		Shapes.box(Vector3(3, 3, 3), Vector3.ZERO, Shapes.material("Plaster", color)), INTACT, view
	)
	between(Pictures.compare(theirs, await view.picture()).mean, 0, 0.5, "the difference from ours")


func test_an_override_set_to_itself_keeps_the_aging():
	var view = _view()
	var box = Shapes.box(Vector3(3, 3, 3))
	var building = aged(box, OLD, view)
	var old = await view.picture()
	await frames(2)
	box.set_surface_override_material(0, null)
	await get_tree().create_timer(1.1).timeout
	await frames(40)
	between(Pictures.compare(old, await view.picture()).mean, 0, 0.1, "the difference")
	building.age = 0
	between(Pictures.compare(old, await view.picture()).changed, 0.4, 1, "the control")


func test_a_model_moves_between_buildings():
	var view = _view()
	var box = Shapes.box(Vector3(3, 3, 3))
	var older = aged(box, OLD, view)
	var old = await view.picture()
	var newer = aged(Node3D.new(), {}, view)
	for building in [newer, older]:
		box.reparent(building)
		building.rebuild_now()
		var changed = Pictures.compare(old, await view.picture()).changed
		check(
			changed == 0 if building == older else changed > 0.4,
			"the changed share is %s" % changed
		)


func test_a_model_that_starts_hidden_gets_its_weather():
	var view = _view()
	var seen = aged(Shapes.box(Vector3(3, 3, 3)), OLD, view)
	var old = await view.picture()
	seen.free()
	var box = Shapes.box(Vector3(3, 3, 3))
	box.hide()
	var building = aged(box, OLD, view)
	equal(Pictures.covered(await view.picture()), 0, "the hidden model's pixels")
	var rebuilds = []
	building.rebuilt.connect(func(): rebuilds.append(1))
	box.show()
	await until(func(): return not rebuilds.is_empty(), "it is baked again")
	between(Pictures.compare(old, await view.picture()).mean, 0, 0.1, "the difference")
	box.hide()
	await frames(40)
	equal(rebuilds.size(), 1, "the rebuilds after it is hidden again")


## Drawn, since a headless texture keeps its first image.
func test_rebuild_now_sees_this_frames_edits():
	var shape = CSGBox3D.new()
	var texture = Shapes.texture(1, Color.WHITE, Color.WHITE)
	shape.material = Shapes.material("", Color.WHITE, {"albedo_texture": texture})
	var building = aged(shape)
	await frames(2)
	shape.size = Vector3(2, 2, 2)
	texture.set_image(Shapes.texture(1, Color.DIM_GRAY, Color.DIM_GRAY).get_image())
	building.rebuild_now()
	var found = building.get_surface_report()[0]
	near(found.area, 24, 0.01, "the area")
	equal(found.kind, SurfaceRule.KIND_MASONRY, "the recolored kind")


## An edited shape replaces its mesh as the frame ends. With `watch_edits` on, a later check would
## hide the fault on a machine that is fast enough.
func test_a_csg_shape_is_aged_in_the_frame_of_its_rebuild():
	var view = _view()
	var shape = CSGBox3D.new()
	var building = aged(shape, INTACT, view, {"watch_edits": false})
	var grass = grassed(Shapes.plane(1.0))
	for size in [3.0, 2.5]:
		shape.size = Vector3.ONE * size
		building.rebuild_now()
		# This brings forward whatever buildings had left for the frame's end.
		if size < 3.0:
			grass.rebuild_now()
		var first = await view.picture()
		building.rebuild_now()
		var old = await view.picture()
		between(Pictures.compare(first, old).mean, 0, 0.1, "the difference at %s m" % size)
	var last = await view.picture()
	building.age = 0
	between(Pictures.compare(last, await view.picture()).changed, 0.4, 1, "the control")


func test_a_csg_shape_that_is_added_after_its_building_is_baked():
	var building = AgedBuilding.new()
	building.watch_edits = false
	add_child(building)
	building.add_child(CSGBox3D.new())
	await frames(2)
	await until(func(): return not building.is_baking(), "it is baked")
	check(building.get_part_count() > 0, "it has no parts")
