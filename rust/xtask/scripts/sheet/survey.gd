extends StaticBody3D
## Measures an intact building, in meters: its extent, its windows and doors, and what rays meet.

const EYE_HEIGHT := 1.7
## Longer than any building.
const FAR := 2000.0
## A ray from a window starts this far out, past its frame and bars.
const FRAME_DEPTH := 0.4
## The empty margin of a decal reaches at most this far below the building.
const DECAL_MARGIN := 1.0


## A window or a door.
class Opening:
	var center: Vector3
	## Level, and of length 1. A pane's may point indoors.
	var normal: Vector3
	## Its rough width, so that a shop window counts for more than one small pane.
	var size: float


var bounds: AABB
## Every part's box, and their corners.
var boxes: Array[AABB] = []
var corners := PackedVector3Array()
var openings: Array[Opening] = []

var _query := PhysicsRayQueryParameters3D.new()


func _init(building: AgedBuilding, doors: Array) -> void:
	var to_meters := Transform3D.IDENTITY.scaled(Vector3.ONE * building.meters_per_unit)
	var faces := PackedVector3Array()
	for part: int in building.get_part_count():
		var info := building.get_part_info(part)
		var box: AABB = to_meters * (info.aabb as AABB)
		bounds = bounds.merge(box) if part > 0 else box
		boxes.append(box)
		for corner: int in 8:
			corners.append(box.get_endpoint(corner))
		var own := to_meters * building.get_part_faces(part)
		if info.role != "rafter":
			faces.append_array(own)
		if info.role == "pane":
			_add_opening(box.get_center(), _largest_normal(own), sqrt(info.area))
	_leave_out_decals(building)
	for door: Dictionary in doors:
		var place: Transform3D = to_meters * (door.transform as Transform3D)
		_add_opening(place.origin + Vector3.UP, place.basis.z.normalized(), 2.0)
	var shape := ConcavePolygonShape3D.new()
	shape.backface_collision = true
	shape.set_faces(faces)
	shape_owner_add_shape(create_shape_owner(self), shape)
	# The model's own colliders are in its own units, so rays must pass them.
	collision_layer = 1 << 31
	_query.collision_mask = collision_layer


## How far it is to the first surface, or `INF`.
func distance(from: Vector3, way: Vector3) -> float:
	_query.from = from
	_query.to = from + way * FAR
	var hit := get_world_3d().direct_space_state.intersect_ray(_query)
	return from.distance_to(hit.position) if hit else INF


## The openings that lead from a room to the outdoors, each with its normal turned that way.
func outer_openings() -> Array[Opening]:
	var found: Array[Opening] = []
	for opening: Opening in openings:
		for way: Vector3 in [opening.normal, -opening.normal]:
			if distance(opening.center + way * FRAME_DEPTH, way) == INF:
				if not _is_indoors(opening.center - way * FRAME_DEPTH * 2.0, way):
					continue
				opening.normal = way
				found.append(opening)
				break
	return found


## Raises the foot to that of the opaque meshes, as the bake does.
func _leave_out_decals(building: AgedBuilding) -> void:
	var foot := INF
	for node: MeshInstance3D in building.find_children("*", "MeshInstance3D", true, false):
		for surface: int in node.mesh.get_surface_count() if node.mesh else 0:
			var material := node.get_active_material(surface) as BaseMaterial3D
			if material == null or material.transparency == BaseMaterial3D.TRANSPARENCY_DISABLED:
				for point: Vector3 in node.mesh.surface_get_arrays(surface)[Mesh.ARRAY_VERTEX]:
					foot = minf(foot, node.to_global(point).y * building.meters_per_unit)
	var margin := foot - bounds.position.y
	if margin > 0.0 and margin < minf(DECAL_MARGIN, 0.1 * bounds.size.y):
		bounds.position.y += margin
		bounds.size.y -= margin


## Tells a door from the gap between two posts.
func _is_indoors(place: Vector3, outward: Vector3) -> bool:
	var aside := outward.cross(Vector3.UP)
	for way: Vector3 in [Vector3.UP, aside, -aside]:
		if distance(place, way) == INF:
			return false
	return true


func _add_opening(center: Vector3, normal: Vector3, size: float) -> void:
	var level := normal.slide(Vector3.UP)
	if level.length() > 0.7:
		var opening := Opening.new()
		opening.center = center
		opening.normal = level.normalized()
		opening.size = size
		openings.append(opening)


static func _largest_normal(faces: PackedVector3Array) -> Vector3:
	var largest := Vector3.ZERO
	for at: int in range(0, faces.size(), 3):
		var normal := (faces[at + 2] - faces[at]).cross(faces[at + 1] - faces[at])
		if normal.length_squared() > largest.length_squared():
			largest = normal
	return largest.normalized()
