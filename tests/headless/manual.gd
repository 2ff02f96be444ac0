extends "../support/case.gd"
## Runs every sample of the manual, which `cargo xtask test` copies to `res://manual`.

## What a sample may take for granted.
const PREAMBLE = """extends Node3D
var building: AgedBuilding
var ground: MeshInstance3D
var player: Node3D
var mesh_instance: MeshInstance3D
var multimesh: MultiMesh
var index := 0
"""


func _samples(language):
	var samples = []
	var block = RegEx.create_from_string("(?ms)^```%s\\n(.*?)^```" % language)
	for page in Array(DirAccess.get_files_at("res://manual")).filter(
		func(it): return it.ends_with(".md")
	):
		for found in block.search_all(FileAccess.get_file_as_string("res://manual/" + page)):
			samples.append([page, found.get_string(1)])
	check(not samples.is_empty(), "the manual has no " + language)
	return samples


func _house(file):
	var house = Shapes.house()
	var path = save_scene(house, file)
	house.free()
	return path


func _stage(node):
	var house = Shapes.house()
	house.name = "House"
	house.get_child(-1).name = "QuestDoor"
	add_child(node)
	node.building = aged(house, {}, node)
	node.building.name = "AgedBuilding"
	assembled(node.building).name = "BuildingAssembler"
	node.ground = Shapes.plane(8.0)
	node.player = Node3D.new()
	node.mesh_instance = Shapes.box(Vector3.ONE, Vector3.ZERO, shader_material(BUILDING_SHADER))
	for child in [node.ground, node.player, node.mesh_instance]:
		node.add_child(child)
	node.multimesh = MultiMesh.new()
	node.multimesh.use_custom_data = true
	node.multimesh.instance_count = 1


func test_scripts_run():
	var house = _house("house.tscn")
	Engine.time_scale = 20.0
	for sample in _samples("gdscript"):
		var code = sample[1].replace("res://house.glb", house).replace(
			"res://house_", scratch("house_")
		)
		if code.begins_with("extends SceneTree"):
			_run_alone(sample[0], code)
			continue
		DirAccess.remove_absolute(scratch("house_plain.scn"))
		var script = GDScript.new()
		var look_line = "" if "var look" in code else "var look := BuildingLook.new()\n"
		script.source_code = (
			PREAMBLE + look_line + "func run():\n" + code.indent("\t") + "\treturn true"
		)
		equal(script.reload(), OK, "compiling a sample of " + sample[0])
		var node = script.new()
		_stage(node)
		equal(await node.run(), true, "whether a sample of %s ran to its end" % sample[0])
		await frames(2)
		for made in node.find_children("*", "", true, false):
			if made.has_method("rebuild_now"):
				made.rebuild_now()
				equal(made.get_last_error(), "", "the error after a sample of " + sample[0])
		node.free()
	Engine.time_scale = 1.0


## It must pass as it is, and fail for a model that can't age.
func _run_alone(page, code):
	var empty = Node3D.new()
	var broken = code.replace(scratch("house.tscn"), save_scene(empty, "empty.tscn"))
	empty.free()
	for run in [[code, 0], [broken, 1]]:
		FileAccess.open(scratch("sample.gd"), FileAccess.WRITE).store_string(run[0])
		var args = ["--headless", "--path", ProjectSettings.globalize_path("res://")]
		var status = OS.execute(OS.get_executable_path(), args + ["--script", scratch("sample.gd")])
		equal(status, run[1], "the exit status of a sample of " + page)
	DirAccess.remove_absolute(scratch("sample.gd"))


func test_shaders_compile():
	for sample in _samples("glsl"):
		var building = aged(Shapes.box(Vector3.ONE, Vector3.ZERO, shader_material(sample[1])))
		equal(building.get_last_error(), "", "the error with a sample of " + sample[0])


func test_json_loads():
	var house = _house("house.tscn").get_file()
	for sample in _samples("json"):
		if '"hits"' in sample[1]:
			check(aged(Shapes.house()).set_damage_json(sample[1]), "a record in " + sample[0])
			continue
		if not "buildings" in sample[1]:
			check(BuildingLook.from_json(sample[1]) != null, "a look in " + sample[0])
			continue
		var plan = sample[1].replace("house.glb", house).replace("kit/wall.glb", house)
		FileAccess.open(scratch("sample.json"), FileAccess.WRITE).store_string(plan)
		var batch = batched()
		batch.load_plan(scratch("sample.json"))
		check(batch.get_count() > 0, "a plan in %s: %s" % [sample[0], batch.get_last_error()])
