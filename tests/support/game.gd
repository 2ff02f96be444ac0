extends RefCounted
## A project of its own outside the tests' one. Its main scene photographs a level and quits.

const EXTENSION = "res://addons/timeworn/timeworn.gdextension"
const SETTINGS = """config_version=5
[application]
config/name="Shipped"
run/main_scene="res://photographer.tscn"
[display]
window/size/viewport_width=64
window/size/viewport_height=64
[threading]
worker_pool/max_threads=192
"""
const MAIN_SCENE = """[gd_scene format=3]
[ext_resource type="Script" path="res://photographer.gd" id="1"]
[node name="Photographer" type="Node"]
script = ExtResource("1")
"""
const PRESET = """[preset.0]
name="Game"
platform="Linux"
runnable=true
%s
export_filter="%s"
export_files=PackedStringArray(%s)
include_filter=""
exclude_filter=""
[preset.0.options]
custom_template/release="%s"
binary_format/architecture="%s"
timeworn/bake_scenes=%s
"""

var folder
var _temporary = DirAccess.create_temp("a game")
var _test


func _init(test, has_addon):
	_test = test
	folder = _temporary.get_current_dir().path_join("project")
	write("project.godot", SETTINGS)
	write("photographer.tscn", MAIN_SCENE)
	for script in ["photographer.gd", "stage.gd"]:
		add("res://tests/support/" + script, script)
	if has_addon:
		add("res://addons/timeworn")
		write(".godot/extension_list.cfg", EXTENSION + "\n")


func write(file, text):
	DirAccess.make_dir_recursive_absolute(folder.path_join(file).get_base_dir())
	FileAccess.open(folder.path_join(file), FileAccess.WRITE).store_string(text)


## Copies a file or a folder of the tests' project.
func add(path, to = path.trim_prefix("res://")):
	if DirAccess.dir_exists_absolute(path):
		for name in DirAccess.get_directories_at(path) + DirAccess.get_files_at(path):
			add(path.path_join(name), to.path_join(name))
	else:
		DirAccess.make_dir_recursive_absolute(folder.path_join(to).get_base_dir())
		DirAccess.copy_absolute(path, folder.path_join(to))


## Makes a level the main scene, with a script that prints what it finds in the first physics frame.
func watch_first_frame(level):
	add("res://tests/support/first_frame.gd", "first_frame.gd")
	var settings = SETTINGS.replace("res://photographer.tscn", level)
	write("project.godot", settings + '[autoload]\nFirstFrame="*res://first_frame.gd"\n')


## What that script has found.
func first_frame(program):
	var home = OS.get_environment("XDG_DATA_HOME")
	OS.set_environment("XDG_DATA_HOME", program + " home")
	var said = _run(program, ["--headless"])
	OS.set_environment("XDG_DATA_HOME", home)
	return JSON.parse_string(said.get_slice("first frame: ", 1).get_slice("\n", 0))


func import():
	_run(OS.get_executable_path(), ["--headless", "--path", folder, "--import"])


## Empty if this Godot came without one.
static func release_template():
	var beside = OS.get_executable_path().get_base_dir().path_join("godot-template-release")
	var named = OS.get_environment("GODOT4_TEMPLATE")
	return named if named else beside if FileAccess.file_exists(beside) else ""


## Returns the program. With no `scenes`, all files are exported.
func export(name, scenes = [], bakes = true, is_server = false):
	var program = _temporary.get_current_dir().path_join(name).path_join("game")
	DirAccess.make_dir_recursive_absolute(program.get_base_dir())
	var chosen = ["res://photographer.tscn", "res://stage.gd"] + scenes
	var files = ", ".join(chosen.map(JSON.stringify))
	var filter = "resources" if scenes else "all_resources"
	var machine = Engine.get_architecture_name()
	var server = 'dedicated_server=true\ncustomized_files={"res://": "strip"}' if is_server else ""
	filter = "customized" if is_server else filter
	write(
		"export_presets.cfg", PRESET % [server, filter, files, release_template(), machine, bakes]
	)
	var args = ["--headless", "--path", folder, "--export-release", "Game", program]
	_run(OS.get_executable_path(), args)
	return program


## The level's `picture`, and how many results were `baked` and `loaded` for it.
func photograph(level, renderer, program = ""):
	var answer = _temporary.get_current_dir().path_join("answer")
	DirAccess.remove_absolute(answer)
	var args = [] if program else ["--path", folder]
	args += ["--audio-driver", "Dummy", "--rendering-method", renderer, "--", level, answer]
	# Each run is a player's first.
	var home = OS.get_environment("XDG_DATA_HOME")
	OS.set_environment("XDG_DATA_HOME", answer + str(Time.get_ticks_usec()))
	_run(program if program else OS.get_executable_path(), args)
	OS.set_environment("XDG_DATA_HOME", home)
	return FileAccess.open(answer, FileAccess.READ).get_var(true)


## Its log joins the test's own, where an error fails the suite.
func _run(program, args):
	var output = []
	_test.equal(OS.execute(program, args, output, true), 0, "the exit status of %s" % [args])
	print(output[0])
	return output[0]
