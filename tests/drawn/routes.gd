extends "../support/case.gd"
## Every field of a look reaches the shader, by every route.

const Readback = preload("../support/readback.gd")


func test_by_instance_uniform():
	await Readback.new(self).check_route("node")


func test_by_multimesh():
	await Readback.new(self).check_route("multimesh")


func test_by_the_sentinel_in_a_multimesh():
	await Readback.new(self).check_route("sentinel")


func test_by_aged_building():
	await Readback.new(self).check_route("building")


func test_the_plain_shader_draws_both_routes_alike():
	var view = stage()
	view.face(Vector3.ZERO, 4)
	var node = Shapes.box(Vector3(3, 3, 3), Vector3.ZERO, shader_material(BUILDING_SHADER))
	view.add_child(node)
	var unset = await view.picture()
	var old = look({"age": 1, "seed": 9})
	old.apply_to(node)
	var by_node = await view.picture()
	var many = Readback.multimesh_node(node.mesh, [Vector3.ZERO])
	node.free()
	view.add_child(many)
	old.apply_to_instance(many.multimesh, 0)
	between(Pictures.compare(by_node, await view.picture()).mean, 0, 0.1, "the routes' difference")
	between(Pictures.compare(by_node, unset).changed, 0.3, 1, "the aged share")


## More buildings than either renderer has instance uniforms for.
func test_a_crowd_keeps_its_own_looks():
	if not is_thorough():
		return
	var is_compatibility = RenderingServer.get_current_rendering_method() == "gl_compatibility"
	var use_cottages = is_compatibility and DirAccess.dir_exists_absolute("res://models")
	var side = 18 if use_cottages else 71
	var view = stage(Vector2i.ONE * 284)
	view.face(Vector3(side - 1, 0, side - 1) * 3.5, side * 7, Vector3.UP)
	# Even a black roof has a highlight in the sun.
	view.sun.hide()
	var mesh = BoxMesh.new()
	mesh.size = Vector3(6, 1, 6)
	var buildings = []
	for index in side * side:
		var building = aged(model("cottage") if use_cottages else Shapes.node(mesh), {}, view)
		building.position = Vector3(index % side, 0, index / side) * 7
		building.look.value = 1.0 if index % 3 == 0 else 0.0
		buildings.append(building)
	var image = await view.picture()
	var wrong = buildings.filter(
		func(building):
			var is_bright = view.color_at(image, building.position + Vector3(-1, 0, 1)).r > 0.15
			return is_bright != (building.look.value == 1.0)
	)
	equal(wrong.size(), 0, "the buildings with another's look")
