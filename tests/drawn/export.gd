extends "../support/case.gd"
## A building as glTF, read back and compared with the live one.

const Game = preload("../support/game.gd")
const Photographer = preload("../support/photographer.gd")
const Site = preload("../support/site.gd")
const FILE = "res://scratch/aged.glb"
const SIDES = [Vector3(0.5, 0.2, 0.85), Vector3(-0.6, 0.6, -0.5)]

var _view


func _start():
	DirAccess.make_dir_recursive_absolute("res://scratch")
	_view = stage(Vector2i(400, 300))
	_view.msaa_3d = Viewport.MSAA_4X


func _read(path = FILE):
	var document = GLTFDocument.new()
	var state = GLTFState.new()
	state.set_handle_binary_image(GLTFState.HANDLE_BINARY_EMBED_AS_UNCOMPRESSED)
	equal(document.append_from_file(path, state), OK, "the result of reading " + path)
	# As the editor's import does.
	for texture in state.get_images():
		var image = texture.get_image()
		image.generate_mipmaps()
		texture.set_image(image)
	return document.generate_scene(state)


func _pictures(framed):
	var all = []
	for side in SIDES:
		_view.frame(framed, side * 0.8)
		all.append(await _view.picture())
	return all


## In 255ths, the mean over the pixels that either covers, from the side on which it is larger.
func _distance(first, second):
	var worst = 0.0
	for side in first.size():
		var pair = [first[side].get_data(), second[side].get_data()]
		var sum = Vector2.ZERO
		for at in range(0, pair[0].size(), 4):
			if pair[0][at + 3] + pair[1][at + 3] > 0:
				for channel in 3:
					sum += Vector2(absi(pair[0][at + channel] - pair[1][at + channel]), 1)
		worst = maxf(worst, sum.x / sum.y)
	return worst


## How far the file is from the live building, and how far the building is when it is new.
func _distances(building, path = FILE):
	var live = await _pictures(building)
	var copy = _read(path)
	copy.position = building.position
	_view.add_child(copy)
	building.hide()
	var read = await _pictures(building)
	copy.free()
	building.show()
	var look = building.look
	building.look = BuildingLook.new()
	await frames(2)
	var new = await _pictures(building)
	building.look = look
	return [_distance(live, read), _distance(live, new)]


func _check(building, what, path = FILE, most = 8):
	var found = await _distances(building, path)
	print("NOTE %s: %.1f/255, and new %.1f/255" % [what, found[0], found[1]])
	between(found[0], 0, most, "the distance of " + what)
	between(found[1], 1.5 * most, 255, "that of its control")
	return found[0]


func test_a_vined_ruin_with_damage_and_snow():
	_start()
	var world = TimewornWorld.new()
	world.wind_strength = 0.0
	world.snow = 0.5
	_view.add_child(world)
	var building = aged(Shapes.house(), {"age": 0.75}, _view)
	building.transform = Transform3D(Basis(Vector3.UP, 0.4).scaled(Vector3(-1, 1, 1)), Vector3.ONE)
	vined(building)
	building.damage(Vector3(1, 2, 3), 1.2)
	building.rebuild_now()
	equal(building.export_gltf(FILE, true), OK, "the result")
	var copy = _read()
	var names = []
	for node in [copy] + copy.find_children("*"):
		for surface in node.mesh.get_surface_count() if node is MeshInstance3D else 0:
			names.append(node.mesh.surface_get_material(surface).resource_name)
	copy.free()
	check("Plants" in names and not "Glass" in names, "the materials are %s" % [names])
	# Dark leaves on snow show each texel by which their edges differ.
	await _check(building, "the ruin", FILE, 12)


func test_a_project_without_the_addon_imports_it():
	var building = aged(Shapes.house(), {"age": 0.75}, self, {"export_density": 24})
	equal(building.export_gltf(scratch("alone.glb"), true), OK, "the result")
	var game = Game.new(self, false)
	game.add(scratch("alone.glb"))
	game.import()
	var renderer = RenderingServer.get_current_rendering_method()
	var theirs = [game.photograph(scratch("alone.glb"), renderer).picture]
	remove_child(building)
	between(_distance([await Photographer.photograph(self, building)], theirs), 0, 8, "it")
	between(
		_distance([await Photographer.photograph(self, Shapes.house())], theirs), 12, 255, "new"
	)


func test_a_shader_of_ones_own_in_godots_own_export():
	_start()
	var code = """shader_type spatial;
		void fragment() { ALBEDO = vec3(0.8, 0.6 * step(0.5, fract(UV.x * 6.0)), 0.3); }"""
	var model = Shapes.box(Vector3(4, 3, 3), Vector3.UP * 1.5, shader_material(code))
	var level = Node3D.new()
	_view.add_child(level)
	var building = aged(model, {"age": 0.7}, level, {"export_density": 32})
	var document = GLTFDocument.new()
	var state = GLTFState.new()
	equal(document.append_from_scene(level, state), OK, "the result")
	document.write_to_filesystem(state, FILE)
	await _check(building, "the box")


func test_it_reports_progress_and_spares_files():
	_start()
	var building = aged(Shapes.hut(), {"age": 0.6}, _view, {"export_density": 24})
	var path = "res://scratch/spared/hut.gltf"
	DirAccess.make_dir_recursive_absolute(path.get_base_dir())
	FileAccess.open(path, FileAccess.WRITE).store_string("mine")
	for row in [
		[path, ERR_ALREADY_EXISTS, "overwrite"],
		["res://scratch/hut.obj", ERR_FILE_BAD_PATH, ".glb or .gltf"],
		["res://scratch/none/hut.glb", ERR_FILE_BAD_PATH, "a folder that exists"]
	]:
		expect_log(row[2])
		equal(building.export_gltf(row[0]), row[1], "the result for " + row[0])
	building.export_progressed.connect(building.cancel_export.unbind(1), CONNECT_ONE_SHOT)
	equal(building.export_gltf(path, true), ERR_SKIP, "that of a canceled one")
	equal(FileAccess.get_file_as_string(path), "mine", "the file")
	var shares = []
	building.export_progressed.connect(func(share): shares.append(share))
	equal(building.export_gltf(path, true), OK, "the result")
	var sorted = shares.duplicate()
	sorted.sort()
	check(shares == sorted and shares.size() > 4 and shares[-1] > 0.8, "progress: %s" % [shares])
	equal(Array(DirAccess.get_files_at(path.get_base_dir())), ["hut.gltf"], "the files")
	await _check(building, "the hut", path)


## Prints the figures of `docs/performance.md`.
func test_real_models():
	if RenderingServer.get_current_rendering_method() != "gl_compatibility":
		skipped = "once is enough"
	if not has_models() or not is_thorough():
		return
	_start()
	# The engine's default window.
	_view.size = Vector2i(1152, 648)
	expect_log("WARNING", false)
	var misses = 0
	for file in Site.model_files(MODELS, []):
		var building = aged(load(file).instantiate(), {"age": 0.8}, _view)
		building.name = file.get_file().get_basename()
		building.scale *= Site.SCALES.get(building.name, building.get_suggested_meters_per_unit())
		# The file has every leaf, so the live vines mustn't thin with distance.
		vined(building).detail_distance = 1000.0
		building.rebuild_now()
		var path = "res://scratch/%s.glb" % building.name
		equal(building.export_gltf(path, true), OK, "the result")
		var megabytes = FileAccess.get_file_as_bytes(path).size() / 1e6
		check(megabytes < 15 or not "house" in file, "%s has %.1f MB" % [file, megabytes])
		var title = "%s, %.1f MB" % [building.name, megabytes]
		misses += int(await _check(building, title, path, 11) > 8)
		building.free()
	between(misses, 0, 2, "the models that miss the target of 8")
