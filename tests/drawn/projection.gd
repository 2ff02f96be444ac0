extends "../support/case.gd"

const PAINTED_SHADER = "res://addons/timeworn/shaders/painted_surface.gdshader"
const OLD = {"age": 1, "missing": 0}


func test_both_shaders_paint_the_same_pixels():
	var textures = {"wall_texture": Shapes.texture(1), "floor_texture": Shapes.texture(2)}
	var view = stage()
	var room = Shapes.box(Vector3(4, 3, 4), Vector3.ZERO, shader_material(PAINTED_SHADER, textures))
	view.add_child(room)
	view.frame(view, Vector3(0.5, 0.5, 0.6))
	var painted = await view.picture()
	view.remove_child(room)
	var building = aged(room, {}, view)
	between(
		Pictures.compare(painted, await view.picture()).mean, 0, 0.2, "the aged one's difference"
	)
	room.reparent(view)
	building.free()
	room.mesh.material = shader_material(BUILDING_SHADER, textures)
	between(Pictures.compare(painted, await view.picture()).mean, 0, 0.2, "the difference")
	for node in [room, view.camera]:
		node.position += Vector3(0.5, 0, 0.5)
	between(Pictures.compare(painted, await view.picture()).changed, 0.7, 1, "the shifted share")


func test_a_wall_of_pieces_equals_a_whole_one():
	var view = stage()
	view.face(Vector3(0, 2, 0), 4.4)
	var whole = aged(Shapes.box(Vector3(4, 4, 1), Vector3(0, 2, 0)), OLD, view)
	var wanted = await view.picture()
	whole.free()
	var pieces = []
	for center in [Vector3(-1, 1, 0), Vector3(1, 1, 0), Vector3(-1, 3, 0), Vector3(1, 3, 0)]:
		pieces.append(Shapes.box(Vector3(2, 2, 1), center))
	var building = aged(Shapes.group(pieces), OLD, view)
	between(Pictures.compare(wanted, await view.picture()).changed, 0, 0.03, "the changed share")
	building.look.seed = 1
	between(Pictures.compare(wanted, await view.picture()).changed, 0.3, 1, "another seed's share")


func test_the_wear_stays_on_what_moves():
	for way in ["by default", "local", "in a batch", "below a batch"]:
		var view = stage(Vector2i(96, 96))
		view.sun.hide()
		var door = Shapes.box(Vector3(2, 3, 0.2), Vector3(0, 1.5, 0))
		var model = Shapes.group([door, Shapes.box(Vector3(8, 3, 8), Vector3(0, 1.5, -60))])
		var wagon = batched(view) if "batch" in way else null
		if way == "in a batch":
			wagon.add(Towns.scene(model), Transform3D(), look(OLD))
			wagon.rebuild_now()
		else:
			wagon = aged(model, OLD, wagon if wagon else view, {"local_projection": way == "local"})
		view.face(Vector3.UP * 1.5, 3.2)
		view.camera.far = 55
		await frames(3)
		var before = await view.picture()
		var bakes = AgedBuilding.get_bake_count()
		view.camera.reparent(wagon if way == "in a batch" else door)
		wagon.position = Vector3(3.3, 0.7, 1.1)
		if way != "in a batch":
			door.rotation.y = 1.0
			wagon.rotation.x = 0.25
		await get_tree().create_timer(0.4).timeout
		await frames(3)
		between(Pictures.compare(before, await view.picture()).changed, 0, 0.03, way)
		equal(AgedBuilding.get_bake_count(), bakes, "the bakes " + way)
		if way == "by default":
			wagon.rebuild_now()
			between(Pictures.compare(before, await view.picture()).changed, 0.3, 1, "the control")
		view.free()


func test_a_building_lines_up_where_it_is_first_drawn():
	var view = stage(Vector2i(96, 96))
	view.face(Vector3(3, 0, 0), 3.2)
	var pictures = []
	for first_x in [3, 0]:
		var building = aged(Shapes.box(Vector3(2, 3, 0.2)), OLD, view)
		building.position.x = first_x
		await frames(2)
		building.position.x = 3
		pictures.append(await view.picture())
		building.position.x = 3 if first_x else 9
		await frames()
		view.remove_child(building)
		view.add_child(building)
		building.position.x = 3
		pictures.append(await view.picture())
		building.free()
	var changes = pictures.map(func(one): return Pictures.compare(pictures[0], one).changed > 0.1)
	equal(changes, [false, false, true, false], "whether each differs: placed, back, moved, pooled")


## A scaled box must age like a box that was made that size.
func test_stretched_and_mirrored_nodes():
	var view = stage()
	view.camera.look_at_from_position(Vector3(5, 5, 9), Vector3.ZERO)
	var made = func(size):
		var roof = PrismMesh.new()
		roof.size = size
		roof.material = Shapes.material("Roof", Color.INDIAN_RED, {"cull_mode": 2})
		return Shapes.group(
			[
				Shapes.box(size, Vector3.DOWN * size.y / 2),
				Shapes.node(roof, Vector3.UP * size.y / 2)
			]
		)
	var true_size = aged(made.call(Vector3(4, 3, 4)), OLD, view, {"slates": true})
	var wanted = await view.picture()
	true_size.age = 0
	between(Pictures.compare(wanted, await view.picture()).changed, 0.4, 1, "the aged share")
	true_size.free()
	for scale in [Vector3(1, 3, 1), Vector3(-1, 1, 1)]:
		var building = aged(made.call(Vector3(4, 3, 4) / scale.abs()), OLD, view, {"slates": true})
		building.get_child(0).scale = scale
		building.rebuild_now()
		var changed = Pictures.compare(wanted, await view.picture()).changed
		between(changed, 0, 0.05, "the changed share at scale %s" % scale)
		building.free()
