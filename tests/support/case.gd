@tool
extends "checks.gd"
## What a test extends. Nodes added to it are freed when the test ends.

const Shapes = preload("shapes.gd")
const Stage = preload("stage.gd")
const Pictures = preload("pictures.gd")
const Ivy = preload("ivy.gd")
const Towns = preload("towns.gd")
const BUILDING_SHADER = "res://addons/timeworn/shaders/building.gdshader"
const TERRAIN = "res://models/gdquest-terrain/terrain.glb"
## Each real model's file and meters per unit.
const MODELS = {
	"cottage": ["quaternius-medieval-village/cottage.tscn", 1.0],
	"crypt": ["kaykit-halloween/crypt.gltf", 1.0],
	"townhouse": ["quaternius-buildings-2019/Building1_Small.glb", 2.4],
	"tavern": ["kaykit-medieval-hexagon/building_tavern_red.gltf", 6.0],
	"castle": ["kaykit-medieval-hexagon/building_castle_red.gltf", 6.0],
	"doorway": ["kaykit-dungeon/wall_doorway.glb", 1.0],
	"open window": ["kaykit-dungeon/wall_archedwindow_open.gltf.glb", 1.0],
	"broken wall": ["kaykit-dungeon/wall_broken.gltf.glb", 1.0],
}
## Those that a ruin is judged on.
const RUINS = ["cottage", "crypt", "townhouse", "castle"]


func frames(count = 1):
	for frame in count:
		await get_tree().process_frame


## Waits for `condition`, and fails if it doesn't come to hold.
func until(condition, what):
	var deadline = Time.get_ticks_msec() + 60000
	while not condition.call() and Time.get_ticks_msec() < deadline:
		await frames()
	check(condition.call(), "gave up waiting until " + what)


## Stops the shaders' `TIME` until the test ends. Lit windows flicker by it, so two pictures of a
## night are alike only while it stands still.
func stop_time():
	Engine.time_scale = 0.0
	tree_exiting.connect(Engine.set_time_scale.bind(1.0), CONNECT_ONE_SHOT)


func model(title):
	return load("res://models/" + MODELS[title][0]).instantiate()


func look(numbers):
	var made = BuildingLook.new()
	for key in numbers:
		made.set(key, numbers[key])
	return made


## A baked building of `content`, below `parent` or else below the test.
func aged(content, numbers = {}, parent = self, settings = {}):
	var building = AgedBuilding.new()
	building.look = look(numbers)
	for key in settings:
		building.set(key, settings[key])
	building.add_child(content)
	parent.add_child(building)
	building.rebuild_now()
	return building


## A grower below `parent` that has grown.
func vined(parent, settings = {}):
	var grower = VineGrower.new()
	for key in settings:
		grower.set(key, settings[key])
	parent.add_child(grower)
	grower.rebuild_now()
	return grower


## A grower below `ground`, which goes below `parent`, that has grown.
func grassed(ground, settings = {}, parent = self):
	var grower = GrassGrower.new()
	for key in settings:
		grower.set(key, settings[key])
	ground.add_child(grower)
	parent.add_child(ground)
	grower.rebuild_now()
	return grower


func assembled(building, settings = {}):
	var assembler = BuildingAssembler.new()
	for key in settings:
		assembler.set(key, settings[key])
	building.add_child(assembler)
	return assembler


func batched(parent = self, settings = {}):
	var batch = BuildingBatch.new()
	for key in settings:
		batch.set(key, settings[key])
	parent.add_child(batch)
	return batch


## A real model at its own size.
func aged_model(title, numbers = {}, parent = self):
	return aged(model(title), numbers, parent, {"meters_per_unit": MODELS[title][1]})


func stage(size = Vector2i(160, 160)):
	var made = Stage.new(size)
	add_child(made)
	return made


func shader_material(shader, parameters = {}):
	var material = ShaderMaterial.new()
	if shader.begins_with("res://"):
		material.shader = load(shader)
	else:
		material.shader = Shader.new()
		material.shader.code = shader
	for key in parameters:
		material.set_shader_parameter(key, parameters[key])
	return material


## One that Timeworn must leave as it is, which it logs.
func foreign_material(albedo = "1.0"):
	expect_log("its shader reads CUSTOM0")
	var code = "shader_type spatial; void vertex() { UV = CUSTOM0.xy; }"
	return shader_material(code + "void fragment() { ALBEDO = vec3(%s); }" % albedo)


## A path for a file of the test's own.
func scratch(file):
	DirAccess.make_dir_recursive_absolute("res://scratch")
	return "res://scratch/" + file


## Saves `node` with all below it as a scene, and returns the path.
func save_scene(node, file):
	if node.name.is_empty():
		node.name = "Root"
	for child in node.find_children("*", "", true, false):
		if child.owner == null:
			child.owner = node
	var scene = PackedScene.new()
	scene.pack(node)
	equal(ResourceSaver.save(scene, scratch(file)), OK, "saving " + file)
	return scratch(file)


## 0 where the system doesn't tell.
func resident_bytes():
	var file = FileAccess.open("/proc/self/statm", FileAccess.READ)
	return int(file.get_line().get_slice(" ", 1)) * 4096.0 if file else 0.0


## Gives it a seed at which the part at `point` goes, and returns the `missing` at which it does.
func doom(building, point):
	for seed_number in 32:
		building.look.seed = seed_number
		if building.get_part_info(building.find_part(point)).goes_at < 1:
			return building.get_part_info(building.find_part(point)).goes_at
	check(false, "the part at %s never goes" % point)
	return 1.0
