extends "../support/case.gd"
## Limits of other people's GPUs, which the software drivers here don't enforce.

const COMPATIBILITY_SAMPLERS = 7
const METAL_VARYINGS = 16
const WEB_ROWS = 15
## The widths of Compatibility's own: the position, the normal, the UV, and four shadow splits.
const ENGINE_VARYINGS = [3, 3, 2, 4, 4, 4, 4]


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


## The width of each that the preprocessor leaves. The engine only lists uniforms, so each gets one.
func _varyings(code):
	var declared = RegEx.create_from_string(r"(?m)^varying (?:flat )?(\w+) (\w+);")
	var shader = shader_material(declared.sub(code, "$0 uniform $1 counted_$2;", true)).shader
	var found = shader.get_shader_uniform_list().filter(func(it): return "counted_" in it.name)
	check(not found.is_empty(), "it has no varyings, or doesn't compile")
	return found.map(func(it): return maxi(type_string(it.type).to_int(), 1))


## Of four floats, filled with the widest first, as GLSL ES asks.
func _rows(widths):
	var room = []
	widths.sort_custom(func(first, second): return first > second)
	for width in widths:
		var row = room.find_custom(func(left): return left >= width)
		if row < 0:
			room.append(4)
		room[row] -= width
	return room.size()


func test_varyings_on_metal():
	var settings = {"uv1_triplanar": true, "uv2_triplanar": true, "detail_enabled": true}
	settings.detail_uv_layer = BaseMaterial3D.DETAIL_UV_2
	var code = _shader_of(settings).code.replace("#define TIMEWORN_PLAIN\n", "")
	between(_varyings("#define TIMEWORN_ASSEMBLING\n" + code).size(), 12, METAL_VARYINGS, "all")


func test_plain_scenes_fit_the_web():
	var pbr = {"normal_enabled": true, "ao_enabled": true, "emission_enabled": true}
	for map in ["albedo_texture", "normal_texture", "orm_texture", "emission_texture"]:
		pbr[map] = Shapes.texture(pbr.size())
	for row in [[{}, []], [{"vertex_color_use_as_albedo": true}, [4]], [pbr, [3, 3]]]:
		var code = _shader_of(row[0]).code
		between(_rows(ENGINE_VARYINGS + row[1] + _varyings(code)), 1, WEB_ROWS, "the rows")
		var live = _varyings(code.replace("#define TIMEWORN_PLAIN\n", ""))
		check(_rows(ENGINE_VARYINGS + live) > WEB_ROWS, "the live shader, as a control, fits")

	var building = aged(Shapes.house(), {"age": 0.8})
	building.find_children("*", "MeshInstance3D", true, false)[0].material_override = (
		Shapes.material("Plaster", Shapes.PLASTER, pbr)
	)
	vined(building)
	building.damage(Vector3(1, 2, 3), 1.2)
	building.save_plain_scene(scratch("web.scn"), true)
	var copy = load(scratch("web.scn")).instantiate()
	add_child(copy)
	var formats = {}
	for node in copy.find_children("*", "MeshInstance3D", true, false):
		for surface in node.mesh.get_surface_count():
			var material = node.get_active_material(surface)
			var code = material.shader.code
			between(_samplers(code), 1, COMPATIBILITY_SAMPLERS, "the samplers of %s" % node.name)
			between(_rows(ENGINE_VARYINGS + [3, 3] + _varyings(code)), 1, WEB_ROWS, "its rows")
			for uniform in material.shader.get_shader_uniform_list():
				var value = material.get_shader_parameter(uniform.name)
				if value is Texture and uniform.name.begins_with("timeworn_"):
					formats[uniform.name] = value.get_image().get_format()
	between(formats.size(), 4, 9, "the count of Timeworn's textures")
	for title in formats:
		equal(formats[title], Image.FORMAT_RGBA8, "the format of " + title)
