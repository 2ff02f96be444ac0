extends "../support/case.gd"


func test_it_keeps_the_users_nodes_and_the_collision():
	var building = aged(Shapes.house(), {"age": 1.0}, self, {"use_collision": true})
	building.position = Vector3(40, 0, 0)
	var lamp = OmniLight3D.new()
	lamp.name = "Lamp"
	building.add_child(lamp)
	building.add_child(RuinVolume.new())
	vined(building)
	var children = building.get_child_count()
	equal(building.save_plain_scene(scratch("kept.tscn"), true), OK, "saving")
	equal(building.get_child_count(), children, "the building's own children")
	equal(ResourceLoader.get_dependencies(scratch("kept.tscn")), PackedStringArray(), "its needs")
	var plain = load(scratch("kept.tscn")).instantiate()
	add_child(plain)
	for node in [plain] + plain.find_children("*"):
		equal(ClassDB.class_get_api_type(node.get_class()), ClassDB.API_CORE, str(node.name))
	check(plain.get_node("Lamp") is OmniLight3D, "the lamp is gone")
	await get_tree().physics_frame
	await get_tree().physics_frame
	var space = plain.get_world_3d().direct_space_state
	var heights = {}
	for x in range(-3, 4):
		var hits = [0.0, 40.0].map(
			func(shift):
				var top = Vector3(x * 0.9 + shift, 20, 0.7)
				var hit = space.intersect_ray(
					PhysicsRayQueryParameters3D.create(top, top * Vector3(1, -1, 1))
				)
				return hit.position.y if hit else -1.0
		)
		near(hits[0], hits[1], 0.01, "the height at %s" % x)
		heights[snappedf(hits[0], 0.1)] = true
	check(heights.size() > 1, "the rays found no ruin")


func test_it_refuses_with_the_cause_and_loses_nothing():
	var building = aged(Shapes.hut())
	var path = scratch("mine.tscn")
	FileAccess.open(path, FileAccess.WRITE).store_string("mine")
	var empty = aged(Node3D.new())
	var refusals = [
		[building, path, ERR_ALREADY_EXISTS, "pass true for overwrite"],
		[building, scratch("notes.txt"), ERR_FILE_BAD_PATH, "End the name with .scn"],
		[building, scratch("no folder/a.scn"), ERR_FILE_BAD_PATH, "Choose a folder that exists"],
		[empty, scratch("empty.scn"), ERR_INVALID_DATA, "Put a model below the building"],
	]
	for refusal in refusals:
		expect_log(refusal[3])
		equal(refusal[0].save_plain_scene(refusal[1]), refusal[2], "the code for " + refusal[1])
	building.scene_file_path = path
	expect_log("the building itself comes from")
	equal(
		building.save_plain_scene(path, true), ERR_FILE_ALREADY_IN_USE, "the code for its own file"
	)
	equal(FileAccess.get_file_as_string(path), "mine", "the file")


func test_meshes_that_a_script_made_are_there_once():
	var maker = """extends Node3D
func _init(): _add(0)
func _ready(): _add(5)
func _add(x):
	var box = MeshInstance3D.new()
	box.mesh = BoxMesh.new()
	box.position.x = x
	add_child(box)
"""
	var scripts = {"maker.gd": maker, "door.gd": "extends MeshInstance3D\nvar is_open = false\n"}
	for file in scripts:
		FileAccess.open(scratch(file), FileAccess.WRITE).store_string(scripts[file])
	var door = Shapes.box(Vector3.ONE, Vector3.RIGHT * 2)
	door.set_script(load(scratch("door.gd")))
	var building = aged(Shapes.group([load(scratch("maker.gd")).new(), door]), {"wear": 1.0})
	equal(building.save_plain_scene(scratch("made.scn"), true), OK, "saving")
	var plain = load(scratch("made.scn")).instantiate()
	add_child(plain)
	var meshes = plain.find_children("*", "MeshInstance3D", true, false)
	var found = meshes.map(
		func(one): return [one.position.x, one.mesh is ArrayMesh, "is_open" in one]
	)
	equal(found, [[0.0, true, false], [5.0, true, false], [2.0, true, true]], "the meshes")


func test_gltf_needs_a_display():
	var building = aged(Shapes.hut())
	expect_log("headless Godot can't draw")
	equal(building.export_gltf("user://headless.glb", true), ERR_UNAVAILABLE, "the result")
	equal(FileAccess.file_exists("user://headless.glb"), false, "whether there is a file")
