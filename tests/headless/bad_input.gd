extends "../support/case.gd"
## What can't be aged is named with its cause, and the rest of the building ages all the same.


func _is_left(node, cause):
	expect_log(cause)
	node.name = "Odd"
	var building = aged(Shapes.group([Shapes.box(Vector3.ONE), node]))
	var error = building.get_last_error()
	check(cause in error and "Odd" in error, "the error is: " + error)
	check(not building.get_bake_info().is_empty(), "the good box wasn't baked")
	node.free()
	building.rebuild_now()
	equal(building.get_last_error(), "", "the error once it is mended")


func test_no_mesh():
	_is_left(MeshInstance3D.new(), "has no mesh")
	_is_left(Shapes.node(ArrayMesh.new()), "no triangles")
	check("no mesh to age" in aged(Node3D.new()).get_last_error(), "an empty building says nothing")


func test_nan():
	var arrays = Shapes.box_arrays()
	arrays[Mesh.ARRAY_VERTEX][3] = Vector3(NAN, 0, 0)
	_is_left(Shapes.from_arrays(arrays), "vertex 3 of surface 0 is NaN")


func test_lines_and_points():
	for primitive in [Mesh.PRIMITIVE_LINES, Mesh.PRIMITIVE_POINTS]:
		_is_left(Shapes.from_arrays(Shapes.box_arrays(), null, primitive), "lines or points")


func test_skinned():
	var arrays = Shapes.box_arrays()
	arrays[Mesh.ARRAY_BONES] = PackedInt32Array()
	arrays[Mesh.ARRAY_BONES].resize(24 * 4)
	arrays[Mesh.ARRAY_WEIGHTS] = PackedFloat32Array()
	arrays[Mesh.ARRAY_WEIGHTS].resize(24 * 4)
	_is_left(Shapes.from_arrays(arrays), "skinned")


func test_materials():
	_is_left(Shapes.box(Vector3.ONE, Vector3.UP, foreign_material()), "Use CUSTOM3")
	_is_left(Shapes.box(Vector3.ONE, Vector3.UP, ShaderMaterial.new()), "no spatial shader")
	var billboard = Shapes.material("", Color.WHITE, {"billboard_mode": 1})
	_is_left(Shapes.box(Vector3.ONE, Vector3.UP, billboard), "billboard")
	var outlined = Shapes.material("", Color.WHITE, {"next_pass": billboard})
	_is_left(Shapes.box(Vector3.ONE, Vector3.UP, outlined), "keeps its next pass whole")


func test_a_shader_that_doesnt_compile_with_the_aging():
	for text in ["doesn't compile with the aging", "SHADER ERROR", "Shader compilation failed"]:
		expect_log(text)
	var odd = shader_material("shader_type spatial;\n#define albedo 1.0\nvoid fragment() {}")
	odd.resource_name = "Odd"
	var error = aged(Shapes.box(Vector3.ONE, Vector3.UP, odd)).get_last_error()
	check('"Odd" is left as it was' in error, "the error is: " + error)


func test_multimesh():
	_is_left(MultiMeshInstance3D.new(), "only MeshInstance3D and CSG")


func test_past_the_limits():
	expect_log("Split it among several")
	var sphere = SphereMesh.new()
	sphere.radial_segments = 256
	sphere.rings = 128
	var heap = Shapes.group(range(31).map(func(_index): return Shapes.node(sphere)))
	check("limit is 2000000" in aged(heap).get_last_error(), "too many triangles pass")
	expect_log("Check its scale")
	expect_log("1000.0 km tall")
	equal(aged(Shapes.box(Vector3.ONE * 1e6)).get_bake_info(), {}, "the bake of a huge box")


func test_stray_settings():
	expect_log("in excluded is no node")
	expect_log("nowhere under the model")
	var ground = Shapes.box(Vector3.ONE, Vector3(50, 0, 0))
	add_child(ground)
	var building = aged(Shapes.box(Vector3.ONE), {}, self, {"ground": ground})
	building.excluded = [^"Gone"]
	building.meters_per_unit = NAN
	building.rebuild_now()
	equal(building.get_last_error().count("\n"), 1, "the breaks between problems")
	equal(building.meters_per_unit, 1.0, "meters per unit")
	ground.free()
	building.excluded = []
	building.rebuild_now()
	equal([building.ground, building.get_last_error()], [null, ""], "after the ground is freed")


func test_hostile_names_stay_text():
	var material = Shapes.material('"; } #include "x" */ ${HOME} %s')
	var building = aged(Shapes.box(Vector3.ONE, Vector3.ZERO, material))
	equal(building.get_surface_report()[0].material, material.resource_name, "the name")


func test_a_csg_operand_cannot_opt_out_alone():
	expect_log("its CSG root draws it")
	var shape = CSGBox3D.new()
	shape.add_child(CSGSphere3D.new())
	shape.get_child(0).add_to_group("timeworn_ignore")
	check("Unaged" in aged(shape).get_last_error(), "no fix is named")
