extends "../support/case.gd"
## Limits of other people's GPUs, which the software drivers here don't enforce.

const COMPATIBILITY_SAMPLERS = 7
const METAL_VARYINGS = 16


func _samplers(defines):
	var shader = Shader.new()
	var folder = BUILDING_SHADER.get_base_dir()
	shader.code = (
		defines + load(BUILDING_SHADER).code.replace('#include "', '#include "%s/' % folder)
	)
	return (
		shader.get_shader_uniform_list().filter(func(item): return item.type == TYPE_OBJECT).size()
	)


func test_samplers():
	between(_samplers(""), 1, COMPATIBILITY_SAMPLERS, "the plain shader's samplers")
	var defines = ""
	for feature in [
		"NO_INSTANCE_LOOK",
		"RENDER_MODE cull_back",
		"FILTER filter_linear",
		"ALBEDO_MAP",
		"NORMAL_MAP",
		"DATA_MAP_0",
		"EMISSION",
		"EMISSION_OPERATOR +",
	]:
		defines += "#define TIMEWORN_%s\n" % feature
	equal(_samplers(defines), COMPATIBILITY_SAMPLERS, "the samplers with all of glTF's maps")
	defines = defines.replace("EMISSION_OPERATOR +", "BATCHED")
	equal(_samplers(defines), COMPATIBILITY_SAMPLERS, "those of a batch, with no emission map")


func test_varyings():
	var count = 0
	var folder = BUILDING_SHADER.get_base_dir()
	for file in DirAccess.get_files_at(folder):
		if file.ends_with(".gdshaderinc"):
			count += FileAccess.get_file_as_string(folder.path_join(file)).count("\nvarying ")
	between(count, 1, METAL_VARYINGS, "the varyings")
