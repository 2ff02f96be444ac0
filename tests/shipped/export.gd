extends "../support/case.gd"

const Game = preload("../support/game.gd")
const RENDERER = "gl_compatibility"


func _level(file, age, content):
	var level = Node3D.new()
	var building = AgedBuilding.new()
	building.look = look({"age": age, "land": BuildingLook.LAND_WET})
	building.add_child(content, true)
	building.add_child(VineGrower.new(), true)
	var inner = load(save_scene(building, "inner " + file)).instantiate()
	building.free()
	var ground = Shapes.plane(14.0)
	ground.add_child(GrassGrower.new(), true)
	var still = TimewornWorld.new()
	still.wind_strength = 0.0
	for child in [inner, ground, still]:
		level.add_child(child, true)
	var path = save_scene(level, file)
	level.free()
	return [path, scratch("inner " + file)]


func _has_template():
	if Game.release_template().is_empty():
		skipped = "GODOT4_TEMPLATE names no release template"
	return skipped.is_empty()


func test_an_export_draws_the_same_and_bakes_nothing():
	if not _has_template():
		return
	var game = Game.new(self, true)
	var old = _level("old.tscn", 0.9, Shapes.house())
	var young = _level("young.tscn", 0.3, Shapes.house())
	for file in old + young:
		game.add(file)
	game.import()
	# Chosen scenes only: nothing in them names the shaders.
	var program = game.export("baked", [old[0], young[0], Game.EXTENSION])
	var run = game.photograph(old[0], RENDERER)
	var shipped = game.photograph(old[0], RENDERER, program)
	equal([shipped.baked, shipped.loaded], [0, 2], "what the export baked and loaded")
	between(Pictures.compare(run.picture, shipped.picture).mean, 0, 0.05, "the difference")
	var control = game.photograph(young[0], RENDERER, program)
	between(Pictures.compare(run.picture, control.picture).changed, 0.1, 1, "the control")

	var cold = game.photograph(old[0], RENDERER, game.export("unbaked", [], false))
	equal([cold.baked, cold.loaded], [1, 0], "what an export without bakes baked and loaded")
	between(Pictures.compare(run.picture, cold.picture).mean, 0, 0.05, "its difference")

	expect_log("Tick res://addons/timeworn/timeworn.gdextension")
	game.export("without the library", [young[0]], false)


func test_an_imported_model_finds_its_bake_in_the_export():
	if not _has_template() or not has_models():
		return
	var game = Game.new(self, true)
	var level = _level("crypt.tscn", 0.9, model("crypt"))
	for file in level + ["res://models/" + MODELS.crypt[0].get_base_dir()]:
		game.add(file)
	game.import()
	var shipped = game.photograph(level[0], "forward_plus", game.export("baked"))
	equal([shipped.baked, shipped.loaded], [0, 2], "what the export baked and loaded")
	var run = game.photograph(level[0], "forward_plus")
	between(Pictures.compare(run.picture, shipped.picture).mean, 0, 0.05, "the difference")
	var plain = await preload("../support/photographer.gd").photograph(self, model("crypt"))
	between(Pictures.compare(plain, shipped.picture).changed, 0.1, 1, "the control")
