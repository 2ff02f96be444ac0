@tool
extends RefCounted
## Builds one kit piece from boxes and prisms, with a surface for each material.
##
## The pieces are ordinary meshes: they have no UVs and carry no aging data.

var _surfaces: Dictionary[Material, SurfaceTool] = {}


## A box between two corners, then moved by `place`.
func box(material: Material, from: Vector3, to: Vector3, place := Transform3D.IDENTITY) -> void:
	var low := from.min(to)
	var high := from.max(to)
	var outline := PackedVector2Array(
		[
			Vector2(low.x, low.y),
			Vector2(high.x, low.y),
			Vector2(high.x, high.y),
			Vector2(low.x, high.y)
		]
	)
	prism(material, outline, low.z, high.z, place)


## A counterclockwise outline in the XY plane, drawn out from `back` to `front` along Z.
func prism(
	material: Material,
	outline: PackedVector2Array,
	back: float,
	front: float,
	place := Transform3D.IDENTITY
) -> void:
	var near: Array[Vector3] = []
	var far: Array[Vector3] = []
	for point in outline:
		near.append(place * Vector3(point.x, point.y, front))
		far.append(place * Vector3(point.x, point.y, back))
	var cap := Geometry2D.triangulate_polygon(outline)
	for at in range(0, cap.size(), 3):
		_triangle(material, near[cap[at]], near[cap[at + 1]], near[cap[at + 2]])
		_triangle(material, far[cap[at]], far[cap[at + 2]], far[cap[at + 1]])
	for at in outline.size():
		var next := (at + 1) % outline.size()
		_triangle(material, far[at], far[next], near[next])
		_triangle(material, far[at], near[next], near[at])


## A beam of square section between two points.
func beam(material: Material, from: Vector3, to: Vector3, side: float) -> void:
	var up := Vector3.RIGHT if absf(from.direction_to(to).y) > 0.99 else Vector3.UP
	var place := Transform3D(Basis.looking_at(from - to, up), from)
	var half := side / 2.0
	box(material, Vector3(-half, -half, 0.0), Vector3(half, half, from.distance_to(to)), place)


func commit() -> ArrayMesh:
	var mesh := ArrayMesh.new()
	for material in _surfaces:
		_surfaces[material].index()
		_surfaces[material].commit(mesh)
	return mesh


## The corners run counterclockwise; Godot wants them the other way round.
func _triangle(material: Material, a: Vector3, b: Vector3, c: Vector3) -> void:
	if not _surfaces.has(material):
		_surfaces[material] = SurfaceTool.new()
		_surfaces[material].begin(Mesh.PRIMITIVE_TRIANGLES)
		_surfaces[material].set_material(material)
	var surface := _surfaces[material]
	surface.set_normal((b - a).cross(c - a).normalized())
	for corner: Vector3 in [a, c, b]:
		surface.add_vertex(corner)
