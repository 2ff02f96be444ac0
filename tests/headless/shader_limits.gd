extends "../support/case.gd"
## Limits of other people's GPUs, which the software drivers here don't enforce.

const COMPATIBILITY_SAMPLERS = 7
const METAL_VARYINGS = 16


## The shader that a material gets, as a plain scene saves it.
func _shader_of(settings, material = ORMMaterial3D.new()):
	for key in settings:
		material.set(key, settings[key])
	var path = scratch("limits.scn")
	aged(Shapes.box(Vector3.ONE, Vector3.ZERO, material)).save_plain_scene(path, true)
	var copy = ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE).instantiate()
	add_child(copy)
	return copy.get_child(0).get_active_material(0).shader


func _samplers(code):
	var shader = shader_material(code).shader
	return (
		shader.get_shader_uniform_list().filter(func(item): return item.type == TYPE_OBJECT).size()
	)


func test_samplers():
	var pbr = {"normal_enabled": true, "ao_enabled": true}
	for map in ["albedo_texture", "normal_texture", "orm_texture"]:
		pbr[map] = Shapes.texture(pbr.size())
	var code = _shader_of(pbr).code.replace("#define TIMEWORN_PLAIN\n", "")
	for use in [[], ["BATCHED"], ["BATCHED", "ASSEMBLING"]]:
		var defines = "".join(use.map(func(feature): return "#define TIMEWORN_%s\n" % feature))
		equal(_samplers(defines + code), COMPATIBILITY_SAMPLERS - 2, "the samplers of %s" % [use])
	var own = load(BUILDING_SHADER).get_shader_uniform_list()
	var count = own.filter(func(item): return item.type == TYPE_OBJECT).size()
	between(count, 1, COMPATIBILITY_SAMPLERS - 2, "the samplers of building.gdshader")


func test_varyings():
	var text = ""
	var folder = BUILDING_SHADER.get_base_dir()
	for file in DirAccess.get_files_at(folder):
		if file.ends_with(".gdshaderinc"):
			text += FileAccess.get_file_as_string(folder.path_join(file))
	var second_cast = RegEx.create_from_string("varying .*_2;").search_all(text).size()
	between(text.count("\nvarying "), 1, METAL_VARYINGS, "the varyings of all features together")
	between(
		text.count("\nvarying ") - second_cast, 1, METAL_VARYINGS - 3, "without a triplanar UV2"
	)
