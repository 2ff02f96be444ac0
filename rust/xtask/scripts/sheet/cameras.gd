extends RefCounted
## Places the camera of each view, in meters.

enum View { ABOVE, STREET, WALL, INSIDE }

const Room := preload("room.gd")
const Survey := preload("survey.gd")
## How far round from the front the cameras stand, so that they see two sides.
const QUARTER_TURN := deg_to_rad(30.0)
const ABOVE_PITCH := deg_to_rad(-30.0)
const STREET_PITCH := deg_to_rad(13.0)
## The share of the picture that a framed building fills.
const FILL := 0.94
## The street view shows this much of a tower.
const STREET_HEIGHT := 16.0
## It is taken no further than this from the building's nearest corner.
const STREET_WIDTH := 22.0
## What stands this far in front of the building, as a sign may, is behind the street's camera.
const YARD := 2.0
const WALL_DISTANCE := 5.0
## Other places for the wall's camera: a turn in radians, a rise, and a share of the distance.
const DETOURS: Array[Vector3] = [
	Vector3(-0.4, 0.0, 1.0), Vector3(0.4, 0.0, 1.0), Vector3(0.0, 0.0, 0.7), Vector3(0.0, 1.2, 1.0)
]


class Shot:
	var title: String
	var place: Transform3D
	## Vertical, in degrees.
	var fov: float

	func _init(name: String, degrees: float, eye: Vector3, basis: Basis) -> void:
		title = name
		fov = degrees
		place = Transform3D(basis, eye)


## The direction from the building to the cameras, in radians from +Z.
var turn: float
var shots: Dictionary[View, Shot] = {}

var _survey: Survey
var _room: Room
var _aspect: float
var _eye_level: float
var _openings: Array[Survey.Opening] = []


## If `degrees` is null, it faces the side with the most windows and doors.
func _init(survey: Survey, aspect: float, degrees: Variant) -> void:
	_survey = survey
	_room = Room.new(survey)
	_aspect = aspect
	var ground := survey.bounds.position.y
	_eye_level = ground + minf(Survey.EYE_HEIGHT, survey.bounds.size.y * 0.6)
	for opening: Survey.Opening in survey.outer_openings():
		if opening.center.y < ground + STREET_HEIGHT:
			_openings.append(opening)
	turn = _front() + QUARTER_TURN if degrees == null else deg_to_rad(degrees)
	shots[View.ABOVE] = _above()
	shots[View.STREET] = _street()
	shots[View.WALL] = _wall()
	shots[View.INSIDE] = _inside()


func _front() -> float:
	var sides: Dictionary[int, float] = {0: 0.0}
	for opening: Survey.Opening in _openings:
		var side := posmod(roundi(atan2(opening.normal.x, opening.normal.z) / TAU * 24.0), 24)
		sides[side] = sides.get(side, 0.0) + opening.size
	return sides.find_key(sides.values().max()) * TAU / 24.0


func _above() -> Shot:
	var fov := 32.0
	var basis := Basis.from_euler(Vector3(ABOVE_PITCH, turn, 0.0))
	var points := _survey.corners * Transform3D(basis)
	var slope := tan(deg_to_rad(fov / 2.0)) * FILL
	var across := _fit(points, Vector3.AXIS_X, slope * _aspect)
	var up := _fit(points, Vector3.AXIS_Y, slope)
	return Shot.new("Above", fov, basis * Vector3(across.x, up.x, maxf(across.y, up.y)), basis)


func _street() -> Shot:
	var fov := 50.0
	var level := Basis(Vector3.UP, turn)
	var top := _survey.bounds.position.y + STREET_HEIGHT
	var rise := tan(STREET_PITCH + deg_to_rad(fov / 2.0) * FILL)
	var points := PackedVector3Array()
	var nearest := -INF
	var back := -INF
	var limit := _end_of_yard(level)
	for point: Vector3 in _survey.corners * Transform3D(level):
		if point.z >= limit:
			continue
		# Paving is left out, so that the camera may stand on it.
		if point.y > _eye_level - 1.0 and (point.y < top or points.is_empty()):
			points.append(point)
			nearest = maxf(nearest, point.z)
			back = maxf(back, point.z + (minf(point.y, top) - _eye_level) / rise)
	var across := _fit(points, Vector3.AXIS_X, tan(deg_to_rad(fov / 2.0)) * _aspect * FILL)
	back = clampf(maxf(back, across.y), nearest + WALL_DISTANCE, nearest + STREET_WIDTH)
	back = minf(back, limit)
	var eye := level * Vector3(across.x, _eye_level, back)
	# A low building would leave the picture to the sky.
	var pitch := minf(STREET_PITCH, atan2(_survey.bounds.end.y - _eye_level, back - nearest) / 3.0)
	return Shot.new("Street", fov, eye, Basis.from_euler(Vector3(pitch, turn, 0.0)))


## The Z, by `level`, of the first thing that stands apart in front of the room, or `INF`.
func _end_of_yard(level: Basis) -> float:
	var spans := PackedVector2Array()
	for box: AABB in _survey.boxes:
		if box.end.y > _eye_level - 1.0:
			var seen := box * Transform3D(level)
			spans.append(Vector2(seen.position.z, seen.end.z))
	spans.sort()
	var front := (_room.eye * level).z if _room.is_found else INF
	for span: Vector2 in spans:
		if span.x > front + YARD:
			return span.x - 0.01
		front = maxf(front, span.y)
	return INF


func _wall() -> Shot:
	var toward := Vector3.BACK.rotated(Vector3.UP, turn - QUARTER_TURN / 2.0)
	var target := _busiest_opening(toward)
	if not target.is_finite():
		target = _middle_of_wall(toward)
	var back := maxf(WALL_DISTANCE, (target.y - _eye_level) * 1.6)
	var foot := Vector3(target.x, _eye_level, target.z)
	target.y = maxf(target.y, _eye_level + 0.3)
	var eye := foot + toward * back
	for step: Vector3 in DETOURS:
		var other := foot + toward.rotated(Vector3.UP, step.x) * back * step.z + Vector3.UP * step.y
		if _blocked_share(other, target) < _blocked_share(eye, target) - 0.1:
			eye = other
	return Shot.new("Wall", 50.0, eye, Basis.looking_at(target - eye))


## How much of the view something covers that is far nearer than `target`.
func _blocked_share(eye: Vector3, target: Vector3) -> float:
	var basis := Basis.looking_at(target - eye)
	var blocked := 0
	for column: int in 7:
		for row: int in 5:
			var way := basis * Vector3((column - 3) * 0.2, (row - 2) * 0.2, -1.0).normalized()
			blocked += int(_survey.distance(eye, way) < 0.5 * eye.distance_to(target))
	return blocked / 35.0


## A low one that is in plain sight, among many others. Infinite if there is none.
func _busiest_opening(toward: Vector3) -> Vector3:
	var found := Vector3.INF
	var best := 0.0
	for opening: Survey.Opening in _openings:
		var outside := opening.center + opening.normal * Survey.FRAME_DEPTH
		if opening.center.y > _eye_level + WALL_DISTANCE or opening.normal.dot(toward) < 0.6:
			continue
		if _survey.distance(outside, toward) < INF:
			continue
		var score := 0.0
		for other: Survey.Opening in _openings:
			var apart := other.center.distance_to(opening.center)
			if other.normal.dot(opening.normal) > 0.9:
				score += other.size * maxf(1.0 - apart / WALL_DISTANCE, 0.0)
		score /= 1.0 + pow(opening.center.y - _eye_level, 2.0)
		if score > best:
			best = score
			found = opening.center
	return found


## The median of where level rays meet the building, which a post or a sign hardly moves.
func _middle_of_wall(toward: Vector3) -> Vector3:
	var center := _survey.bounds.get_center()
	center.y = _eye_level
	var width := _survey.bounds.size.slide(Vector3.UP).length()
	var hits := PackedVector3Array()
	for step: int in 41:
		var from := center + (toward + toward.cross(Vector3.UP) * (step / 40.0 - 0.5)) * width
		var reach := _survey.distance(from, -toward)
		if reach < INF:
			hits.append(from - toward * reach)
	return hits[hits.size() >> 1] if hits else center


func _inside() -> Shot:
	if _room.is_found:
		return Shot.new("Inside", 70.0, _room.eye, Basis.looking_at(_room.way + Vector3.UP * 0.2))
	var toward := Vector3.FORWARD.rotated(Vector3.UP, turn)
	var eye := _middle_of_wall(toward) + toward * WALL_DISTANCE
	return Shot.new("Behind (it has no room)", 70.0, eye, Basis.looking_at(-toward))


## Where a camera that looks along -Z just sees all `points`: its place on `axis`, and its Z.
## `slope` is the tangent of half its field of view.
static func _fit(points: PackedVector3Array, axis: int, slope: float) -> Vector2:
	var high := -INF
	var low := INF
	for point: Vector3 in points:
		high = maxf(high, point[axis] + point.z * slope)
		low = minf(low, point[axis] - point.z * slope)
	return Vector2((high + low) / 2.0, (high - low) / 2.0 / slope)
