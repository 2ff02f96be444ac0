@tool
extends RefCounted
## The kit's flat colors. Their names tell Timeworn what they are.

var plaster := _material("Plaster", Color(0.9, 0.8, 0.62))
var lining := _material("Room plaster", Color(0.52, 0.48, 0.42))
var wood := _material("Wood", Color(0.43, 0.28, 0.17))
var white_wood := _material("White wood", Color(0.88, 0.87, 0.82))
var blue_wood := _material("Blue wood", Color(0.2, 0.42, 0.46))
var iron := _material("Iron", Color(0.2, 0.23, 0.24))
var glass := _material("Glass", Color(0.2, 0.28, 0.34, 0.8))
var stones: Array[Material] = [
	_material("Stone", Color(0.63, 0.6, 0.55)),
	_material("Warm stone", Color(0.68, 0.63, 0.55)),
	_material("Dark stone", Color(0.55, 0.53, 0.5)),
]
var tiles: Array[Material] = [
	_material("Roof", Color(0.66, 0.32, 0.21)),
	_material("Pale roof", Color(0.71, 0.37, 0.24)),
	_material("Dark roof", Color(0.6, 0.28, 0.2)),
]


func _material(title: String, color: Color) -> StandardMaterial3D:
	var material := StandardMaterial3D.new()
	material.resource_name = title
	material.albedo_color = color
	material.roughness = 0.85
	if color.a < 1.0:
		material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
		material.roughness = 0.15
	return material
