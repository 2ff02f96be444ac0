extends "../support/case.gd"
## An editor that lacks the library, and an engine that lacks a class.

const Game = preload("../support/game.gd")
const SCENE = "res://tests/fixtures/1/scene.tscn"
const RESAVER = """@tool
extends EditorPlugin
var frames = 0
func _process(_delta):
	frames += 0 if EditorInterface.get_resource_filesystem().is_scanning() else 1
	if frames == 20: EditorInterface.open_scene_from_path("%s")
	if frames == 25: EditorInterface.save_scene_as("res://saved.tscn", false)
	if frames == 30: get_tree().quit()
"""
const PLUGIN = '[plugin]\nname=""\ndescription=""\nauthor=""\nversion=""\nscript="resaver.gd"\n'


## Everything that a scene stores, by the node's path.
func _stored(path):
	var root = ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE).instantiate()
	var all = {}
	for node in root.find_children("*"):
		all[root.get_path_to(node)] = _plain(node)
	root.free()
	return all


func _plain(value):
	if value is Array:
		return value.map(_plain)
	if not value is Object:
		return str(value)
	if value is Shader:
		return value.resource_path
	var stored = {"class": value.get_class()}
	for property in value.get_property_list():
		if property.usage & PROPERTY_USAGE_STORAGE and property.name != "buffer":
			var held = value.get(property.name)
			stored[property.name] = held.name if held is Node else _plain(held)
	return stored


func test_a_scene_that_is_saved_without_the_library_stays_whole():
	var wanted = _stored(SCENE)
	for is_kept in [true, false] if OS.has_environment("TIMEWORN_THOROUGH") else [true]:
		var game = Game.new(self, false)
		for file in ["shaders", "scene_keeper.gd"] if is_kept else ["shaders"]:
			game.add("res://addons/timeworn/" + file)
		game.add(SCENE.get_base_dir())
		game.write("addons/resaver/resaver.gd", RESAVER % SCENE)
		game.write("addons/resaver/plugin.cfg", PLUGIN)
		var enabled = 'enabled=PackedStringArray("res://addons/resaver/plugin.cfg")\n'
		game.write("project.godot", "config_version=5\n[editor_plugins]\n" + enabled)
		var said = []
		OS.execute(
			OS.get_executable_path(), ["--headless", "-e", "--path", game.folder], said, true
		)
		check(not "SCRIPT ERROR" in said[0], said[0])
		DirAccess.copy_absolute(game.folder.path_join("saved.tscn"), scratch("resaved.tscn"))
		var text = FileAccess.get_file_as_string(scratch("resaved.tscn"))
		text = RegEx.create_from_string(' uid="[^"]*"').sub(text, "", true)
		FileAccess.open(scratch("resaved.tscn"), FileAccess.WRITE).store_string(text)
		var saved = _stored(scratch("resaved.tscn"))
		var changed = wanted.keys().filter(func(path): return wanted[path] != saved.get(path))
		equal(changed.is_empty(), is_kept, "whether all is kept; changed are %s" % [changed])


## A copy of the real engine, in which one class has another name.
func test_an_engine_without_a_class_is_refused():
	if OS.get_name() != "Linux":
		skipped = "it edits a Linux program"
		return
	var game = Game.new(self, true)
	var program = game.folder.path_join("../trimmed")
	DirAccess.copy_absolute(OS.get_executable_path(), program)
	FileAccess.set_unix_permissions(program, 0x1C0)
	OS.execute("sed", ["-i", "s/CSGTorus3D/CSGTorus3X/g", program])
	var asker = "extends SceneTree\nfunc _init():\n\tprint(ClassDB.class_exists('AgedBuilding'))"
	game.write("asker.gd", asker + "\n\tquit()\n")
	var said = []
	var status = OS.execute(
		program, ["--headless", "--path", game.folder, "-s", "asker.gd"], said, true
	)
	equal([status, "panic" in said[0], "false" in said[0]], [0, false, true], said[0])
	check("Timeworn is off: this build of Godot lacks CSGTorus3D" in said[0], said[0])
