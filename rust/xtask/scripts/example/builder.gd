extends RefCounted
## Collects flat faces into one surface, each mapped onto its stuff in the atlas.

const Atlas := preload("atlas.gd")

## Where the next faces go. In it, a wall faces +Z.
var place := Transform3D.IDENTITY
var tool := SurfaceTool.new()


func _init() -> void:
	tool.begin(Mesh.PRIMITIVE_TRIANGLES)


## `corners` are counterclockwise, and the first two are level. The picture starts at `origin`, so
## that the faces of a wall share their courses, or else at the first corner.
func face(stuff: Atlas.Stuff, corners: Array[Vector3], origin: Vector3 = Vector3.INF) -> void:
	var right := (corners[1] - corners[0]).normalized()
	var normal := right.cross(corners[2] - corners[0]).normalized()
	var start := origin if origin.is_finite() else corners[0]
	var spots: Array[Vector2] = []
	var reach := Atlas.extent(stuff)
	for corner in corners:
		spots.append(Vector2(right.dot(corner - start), normal.cross(right).dot(corner - start)))
		reach = reach.max(spots[-1])
	for last in range(2, corners.size()):
		for at: int in [0, last, last - 1]:
			tool.set_normal(place.basis * normal)
			tool.set_uv(Atlas.uv(stuff, spots[at] * Atlas.extent(stuff) / reach))
			tool.add_vertex(place * corners[at])


## It faces +Z, at `depth`.
func panel(stuff: Atlas.Stuff, area: Rect2, depth: float, origin: Vector3 = Vector3.INF) -> void:
	var low := Vector3(area.position.x, area.position.y, depth)
	var high := Vector3(area.end.x, area.end.y, depth)
	face(stuff, [low, Vector3(high.x, low.y, depth), high, Vector3(low.x, high.y, depth)], origin)


## `area` as seen from +Z, between two depths. A box with `back` in front of `front` faces inward.
func box(stuff: Atlas.Stuff, area: Rect2, back: float, front: float) -> void:
	var corner := func(bits: int) -> Vector3:
		var flat := area.position + area.size * Vector2(bits & 1, bits >> 1 & 1)
		return Vector3(flat.x, flat.y, front if bits & 4 else back)
	var sides: Array[Vector4i] = [
		Vector4i(5, 1, 3, 7), Vector4i(0, 4, 6, 2), Vector4i(6, 7, 3, 2), Vector4i(0, 1, 5, 4)
	]
	if front > back:
		sides.append_array([Vector4i(4, 5, 7, 6), Vector4i(1, 0, 2, 3)])
	for side in sides:
		face(
			stuff,
			[corner.call(side.x), corner.call(side.y), corner.call(side.z), corner.call(side.w)]
		)


## At depth 0, with a hole for each opening.
func wall(stuff: Atlas.Stuff, size: Vector2, openings: Array[Rect2]) -> void:
	var across: Array[float] = [0.0, size.x]
	var up: Array[float] = [0.0, size.y]
	for opening in openings:
		across.append_array([opening.position.x, opening.end.x])
		up.append_array([opening.position.y, opening.end.y])
	across.sort()
	up.sort()
	for column in across.size() - 1:
		for row in up.size() - 1:
			var cell := Rect2(across[column], up[row], 0, 0)
			cell.end = Vector2(across[column + 1], up[row + 1])
			var holds := func(opening: Rect2) -> bool: return opening.has_point(cell.get_center())
			if cell.get_area() > 1e-4 and not openings.any(holds):
				panel(stuff, cell, 0.0, Vector3.ZERO)
