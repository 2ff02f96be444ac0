extends "../support/case.gd"

const Game = preload("../support/game.gd")
const RENDERER = "gl_compatibility"
const HOUSE = """[gd_scene format=3]
[ext_resource type="Texture2D" path="res://wall.png" id="1"]
[sub_resource type="StandardMaterial3D" id="2"]
albedo_texture = ExtResource("1")
uv1_scale = Vector3(6, 3, 1)
[sub_resource type="BoxMesh" id="3"]
material = SubResource("2")
size = Vector3(6, 4, 5)
[node name="House" type="MeshInstance3D"]
position = Vector3(0, 2, 0)
mesh = SubResource("3")
"""
const LEVEL = """[gd_scene format=3]
[ext_resource type="PackedScene" path="res://house.tscn" id="1"]
[sub_resource type="BuildingLook" id="2"]
missing = 0.4
vine = 1.0
[node name="Level" type="Node3D"]
[node name="AgedBuilding" type="AgedBuilding" parent="."]
look = SubResource("2")
use_collision = true
[node name="House" parent="AgedBuilding" instance=ExtResource("1")]
[node name="VineGrower" type="VineGrower" parent="AgedBuilding"]
"""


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


## A texture and a model in files of their own, and a level that ages them.
func _textured_game():
	var game = Game.new(self, true)
	var wall = Image.create_empty(256, 256, false, Image.FORMAT_RGB8)
	wall.fill(Color(0.8, 0.78, 0.7))
	for brick in 512:
		var corner = Vector2i(brick % 16 * 16 + (brick >> 4) % 2 * 8, (brick >> 4) * 8)
		wall.fill_rect(Rect2i(corner, Vector2i(15, 7)), Color(0.5 + brick % 7 * 0.02, 0.2, 0.15))
	wall.save_png(game.folder.path_join("wall.png"))
	game.write("house.tscn", HOUSE)
	game.write("level.tscn", LEVEL)
	game.watch_first_frame("res://level.tscn")
	game.import()
	return game


func test_a_server_and_a_client_agree_from_the_first_frame():
	if not _has_template():
		return
	var game = _textured_game()
	var client = game.first_frame(game.export("client"))
	equal([client.solid, client.baked, client.error], [true, 0.0, ""], "the client's state")
	check(client.vines > 0 and client.standing.size() > 20, "the client has no ruin with vines")
	check("rick" in client.kinds, "the texture told nothing: " + client.kinds)
	for bakes in [true, false]:
		var server = game.first_frame(game.export("server %s" % bakes, [], bakes, true))
		var wanted = {"texture": "PlaceholderTexture2D", "baked": 0.0 if bakes else 1.0}
		equal(server, wanted.merged(client), "the server's state")
