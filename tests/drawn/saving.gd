extends "../support/case.gd"
## What is saved here is drawn by another process.

const Game = preload("../support/game.gd")
const Photographer = preload("../support/photographer.gd")

var renderer = RenderingServer.get_current_rendering_method()


func test_a_plain_scene_draws_the_same_without_the_extension():
	var world = TimewornWorld.new()
	world.wind_strength = 0.0
	add_child(world)
	var building = aged(Shapes.house(), {"age": 0.9, "land": BuildingLook.LAND_WET, "seed": 77})
	var wing = CSGBox3D.new()
	wing.size = Vector3(2, 3, 2)
	wing.position = Vector3(5, 1.5, 0)
	building.add_child(wing)
	vined(building)
	building.damage(Vector3(-1, 1, 2), 1.2)
	building.rebuild_now()
	var file = scratch("plain.tscn" if renderer == "mobile" else "plain.scn")
	equal(building.save_plain_scene(file, true), OK, "saving")
	var game = Game.new(self, false)
	game.add(file)
	var theirs = game.photograph(file, renderer)
	check(not theirs.has("baked"), "the other project has the extension")

	remove_child(building)
	var control = building.duplicate()
	control.look.seed = 78
	var ours = await Photographer.photograph(self, building)
	between(Pictures.compare(ours, theirs.picture).changed, 0, 0.005, "the share that differs")
	var other = await Photographer.photograph(self, control)
	between(Pictures.compare(other, theirs.picture).changed, 0.1, 1, "the control")


func test_a_plain_scene_keeps_its_snow_and_its_burn():
	var world = TimewornWorld.new()
	world.snow = 1.0
	add_child(world)
	var building = aged(Shapes.house(), {"burn": 0.3})
	equal(building.save_plain_scene(scratch("snow.scn"), true), OK, "saving")
	var view = stage()
	building.reparent(view)
	view.frame(building, Vector3(0.5, 0.5, 0.7))
	var live = await view.picture()
	world.snow = 0.0
	between(Pictures.compare(live, await view.picture()).changed, 0.2, 1, "the control")
	building.free()
	view.add_child(load(scratch("snow.scn")).instantiate())
	between(Pictures.compare(live, await view.picture()).changed, 0, 0.03, "what differs")


func _row(ages):
	var node = MultiMeshInstance3D.new()
	node.material_override = shader_material(BUILDING_SHADER)
	node.multimesh = MultiMesh.new()
	node.multimesh.transform_format = MultiMesh.TRANSFORM_3D
	node.multimesh.use_custom_data = true
	node.multimesh.mesh = BoxMesh.new()
	node.multimesh.mesh.size = Vector3(3, 6, 3)
	node.multimesh.instance_count = ages.size()
	for index in ages.size():
		node.multimesh.set_instance_transform(index, Towns.at(index * 4.0 - 4.0, 3.0))
		var numbers = {"age": ages[index], "seed": 1001 + index, "hue": 0.2, "stain": 0.3}
		look(numbers).apply_to_instance(node.multimesh, index)
	return node


func test_a_multimesh_keeps_its_looks_when_it_is_saved_and_loaded():
	var row = _row([1.0, 0.1, 0.6])
	var file = save_scene(row, "row.tscn")
	var game = Game.new(self, true)
	game.add(file)
	var theirs = game.photograph(file, renderer).picture
	var ours = await Photographer.photograph(self, row)
	between(Pictures.compare(ours, theirs).mean, 0, 0.05, "the difference")
	var control = await Photographer.photograph(self, _row([0.1, 0.6, 1.0]))
	between(Pictures.compare(control, theirs).changed, 0.2, 1, "the control")


func test_a_copy_of_a_multimesh_has_looks_of_its_own():
	var row = _row([1.0, 0.1, 0.6])
	var copy = row.duplicate()
	copy.multimesh = row.multimesh.duplicate()
	look({}).apply_to_instance(row.multimesh, 0)
	var wanted = await Photographer.photograph(self, _row([1.0, 0.1, 0.6]))
	var got = await Photographer.photograph(self, copy)
	between(Pictures.compare(wanted, got).mean, 0, 0.05, "the difference")
	var changed = await Photographer.photograph(self, row)
	between(Pictures.compare(wanted, changed).changed, 0.1, 1, "the control")
