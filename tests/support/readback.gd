@tool
extends RefCounted
## Reads a look back out of the shader. Each field is drawn as a row of black and white bits,
## which no renderer's color handling can blur.

const BITS = 16
## Each field's name, and the range that its bits span.
const FIELDS = [
	["wear", 0, 2],
	["grime", 0, 2],
	["missing", 0, 2],
	["glow", 0, 2],
	["stain", 0, 2],
	["vine", 0, 2],
	["hue", -1, 1],
	["value", 0, 4],
	["seed", 0, 2048],
	["land", 0, 4],
]
const SHADER = """
shader_type spatial;
render_mode unshaded;
#include "res://addons/timeworn/shaders/aging.gdshaderinc"
varying flat vec4 floats;
void vertex() {
	floats = TIMEWORN_PACKED_LOOK;
}
void fragment() {
	TimewornLook look = timeworn_unpack(floats);
	float fields[10] = {
		look.wear / 2.0, look.grime / 2.0, look.missing / 2.0, look.glow / 2.0, look.stain / 2.0,
		look.vine / 2.0, (look.hue + 1.0) / 2.0, look.value / 4.0, look.seed / 2048.0, look.land / 4.0
	};
	ALBEDO = vec3(float((int(fields[int(UV.y * 10.0)] * 65536.0) >> int(UV.x * 16.0)) & 1));
}
"""

var _case


func _init(case):
	_case = case


static func multimesh_node(mesh, places):
	var node = MultiMeshInstance3D.new()
	node.multimesh = MultiMesh.new()
	node.multimesh.transform_format = MultiMesh.TRANSFORM_3D
	node.multimesh.use_custom_data = true
	node.multimesh.mesh = mesh
	node.multimesh.instance_count = places.size()
	for index in places.size():
		node.multimesh.set_instance_transform(index, Transform3D(Basis.IDENTITY, places[index]))
	return node


func check_route(route):
	var looks = _looks()
	var view = _case.stage(Vector2i(BITS, FIELDS.size() * looks.size()) * 2)
	view.face(Vector3.DOWN * (looks.size() - 1) / 2.0, looks.size())
	var quad = QuadMesh.new()
	quad.size = Vector2(BITS / float(FIELDS.size()), 1)
	quad.material = _case.shader_material(SHADER)
	var places = range(looks.size()).map(func(index): return Vector3.DOWN * index)
	if route == "multimesh":
		var node = multimesh_node(quad, places)
		view.add_child(node)
		for index in looks.size():
			looks[index].apply_to_instance(node.multimesh, index)
	else:
		for index in looks.size():
			_place(route, view, quad, places[index], looks[index])
	var image = await view.picture()
	for index in looks.size():
		for row in FIELDS.size():
			var field = FIELDS[row]
			var wanted = (
				looks[index].get_vine_number() if field[0] == "vine" else looks[index].get(field[0])
			)
			var got = lerpf(field[1], field[2], _bits(image, index * FIELDS.size() + row) / 65536.0)
			_case.near(got, wanted, 0.0021, "%s of look %d" % [field[0], index])


func _place(route, view, quad, at, look):
	if route == "building":
		_case.aged(_case.Shapes.node(quad, at), {}, view, {"look": look})
		return
	var node = _case.Shapes.node(quad, at) if route == "node" else multimesh_node(quad, [at])
	if route == "sentinel":
		node.multimesh.set_instance_custom_data(0, Color(-1, 0, 0, 0))
	view.add_child(node)
	look.apply_to(node)


func _bits(image, row):
	var number = 0
	for bit in BITS:
		number |= int(image.get_pixel(bit * 2, row * 2).r > 0.5) << bit
	return number


## The default, the highest, and seeded ones in between.
func _looks():
	var looks = [BuildingLook.new(), BuildingLook.new()]
	for field in FIELDS:
		looks[1].set(field[0], 2047)
	var dice = RandomNumberGenerator.new()
	dice.seed = 2
	for index in 10:
		var look = _case.look({"seed": dice.randi_range(0, 2047), "land": index % 4})
		for field in FIELDS.slice(0, 8):
			look.set(field[0], dice.randf_range(field[1], field[2]) / 2.0)
		looks.append(look)
	return looks
