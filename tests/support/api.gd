extends RefCounted
## What a user's program can name.

const SHADERS = "res://addons/timeworn/shaders"
## Those that the manual tells of.
const PUBLIC_SHADERS = [
	"aging.gdshaderinc",
	"building.gdshader",
	"painted_projection.gdshaderinc",
	"painted_surface.gdshader",
]


static func classes():
	var is_ours = func(type): return ClassDB.class_get_api_type(type) == ClassDB.API_EXTENSION
	var all = Array(ClassDB.get_class_list()).filter(is_ours)
	# The editor's and the exporter's own.
	for base in ["Control", "Window", "GLTFDocumentExtension"]:
		all = all.filter(func(type): return not ClassDB.is_parent_class(type, base))
	return all


static func properties(type):
	var is_value = func(it): return it.usage & (PROPERTY_USAGE_GROUP | PROPERTY_USAGE_SUBGROUP) == 0
	return ClassDB.class_get_property_list(type, true).filter(is_value)


## A line for each member. A method has one for each number of arguments that it takes.
static func lines():
	var all = []
	for type in classes():
		all.append("%s extends %s" % [type, ClassDB.get_parent_class(type)])
		for name in ClassDB.class_get_integer_constant_list(type, true):
			all.append("%s.%s = %d" % [type, name, ClassDB.class_get_integer_constant(type, name)])
		for property in properties(type):
			all.append("%s.%s: %s" % [type, property.name, _type(property)])
		for it in ClassDB.class_get_signal_list(type, true):
			all.append("%s signal %s(%s)" % [type, it.name, ", ".join(it.args.map(_type))])
		for it in ClassDB.class_get_method_list(type, true):
			var mark = " static" if it.flags & METHOD_FLAG_STATIC else ""
			for count in range(it.args.size() - it.default_args.size(), it.args.size() + 1):
				var args = ", ".join(it.args.slice(0, count).map(_type))
				all.append("%s.%s(%s) -> %s%s" % [type, it.name, args, _type(it.return), mark])
	for file in PUBLIC_SHADERS:
		var shader = load(SHADERS.path_join(file))
		if shader:
			all.append(file)
		for uniform in shader.get_shader_uniform_list() if shader is Shader else []:
			if not uniform.name.begins_with("timeworn_") or uniform.name == "timeworn_kind":
				all.append("%s uniform %s: %s" % [file, uniform.name, _type(uniform)])
	all.sort()
	return all


static func _type(info):
	return str(info.class_name) if info.class_name else type_string(info.type)
