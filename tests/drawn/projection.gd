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


func test_local_projection_stays_on_what_moves():
	for is_local in [true, false]:
		var view = stage(Vector2i(96, 96))
		view.sun.hide()
		var door = Shapes.box(Vector3(2, 3, 0.2))
		var wagon = aged(door, OLD, view, {"local_projection": is_local})
		view.face(Vector3.ZERO, 3.2)
		var before = await view.picture()
		view.camera.reparent(door)
		wagon.position = Vector3(3.3, 0.7, 1.1)
		door.rotation.y = 1.0
		var changed = Pictures.compare(before, await view.picture()).changed
		between(
			changed, 0.0 if is_local else 0.3, 0.03 if is_local else 1.0, "local: %s" % is_local
		)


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
