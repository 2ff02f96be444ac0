extends "../support/case.gd"
## Limits of other people's GPUs, which the software drivers here don't enforce.

const COMPATIBILITY_SAMPLERS = 7
const METAL_VARYINGS = 16
const PBR = ["RENDER_MODE cull_back", "FILTER filter_linear", "ALBEDO_MAP", "NORMAL_MAP", "DATA_MAP_0"]


func _samplers(features):
	var shader = Shader.new()
	var folder = BUILDING_SHADER.get_base_dir()
	var defines = "".join(features.map(func(feature): return "#define TIMEWORN_%s\n" % feature))
	shader.code = (
		defines + load(BUILDING_SHADER).code.replace('#include "', '#include "%s/' % folder)
	)
	return (
		shader.get_shader_uniform_list().filter(func(item): return item.type == TYPE_OBJECT).size()
	)


func test_samplers():
	between(_samplers([]), 1, COMPATIBILITY_SAMPLERS - 2, "the plain shader's samplers")
	for use in [["NO_INSTANCE_LOOK"], ["BATCHED"], ["BATCHED", "ASSEMBLING"]]:
		equal(_samplers(PBR + use), COMPATIBILITY_SAMPLERS - 2, "the samplers of %s" % [use])
	var glowing = PBR + ["BATCHED", "EMISSION", "EMISSION_OPERATOR +"]
	equal(_samplers(glowing), COMPATIBILITY_SAMPLERS - 1, "those with an emission map too")


func test_varyings():
	var count = 0
	var folder = BUILDING_SHADER.get_base_dir()
	for file in DirAccess.get_files_at(folder):
		if file.ends_with(".gdshaderinc"):
			count += FileAccess.get_file_as_string(folder.path_join(file)).count("\nvarying ")
	between(count, 1, METAL_VARYINGS - 3, "the varyings of all features together")
