extends RefCounted
## Finds where to stand in a building's roomiest low room, by casting rays from a grid of places.

const Survey := preload("survey.gd")
const GRID := 20
const DIRECTIONS := 16
## How many directions may be open, as doorways and windows without glass are.
const MAX_OPEN := 3
const MAX_FLOORS := 8
## In meters, as are the rest.
const MIN_HEADROOM := 1.2
const MIN_CLEARANCE := 0.3
## A floor this high up counts half.
const HALVING_HEIGHT := 2.0

## False for a model that encloses nothing.
var is_found := false
var eye: Vector3
## Level, along the longest view.
var way: Vector3

var _survey: Survey
var _best := 0.0


func _init(survey: Survey) -> void:
	_survey = survey
	for x: int in GRID:
		for z: int in GRID:
			var share := Vector3(x + 0.5, 0.0, z + 0.5) / GRID
			_try_floors(survey.bounds.position + survey.bounds.size * share)
	if is_found:
		_face_longest_view()


## Climbs from surface to surface, while there is one overhead.
func _try_floors(foot: Vector3) -> void:
	for storey: int in MAX_FLOORS:
		foot.y += 0.02
		var headroom := _survey.distance(foot, Vector3.UP)
		if headroom == INF:
			return
		if headroom > MIN_HEADROOM:
			_try(foot + Vector3.UP * minf(Survey.EYE_HEIGHT, headroom * 0.7), headroom)
		foot.y += headroom


func _try(place: Vector3, headroom: float) -> void:
	var open := 0
	var clearance := INF
	for index: int in DIRECTIONS:
		var reach := _survey.distance(place, _direction(index))
		open += int(reach == INF)
		clearance = minf(clearance, reach)
		if open > MAX_OPEN or clearance < MIN_CLEARANCE:
			return
	var height := place.y - _survey.bounds.position.y
	var score := clearance * minf(headroom, 2.5) / (1.0 + open) / (HALVING_HEIGHT + height)
	if score > _best:
		_best = score
		eye = place
		is_found = true


func _face_longest_view() -> void:
	var reaches := PackedFloat32Array()
	for index: int in DIRECTIONS:
		var reach := _survey.distance(eye, _direction(index))
		reaches.append(reach if reach < INF else 0.0)
	var longest := -1.0
	var behind := 0.0
	for index: int in DIRECTIONS:
		var view := reaches[index - 1] + reaches[index] * 2.0 + reaches[(index + 1) % DIRECTIONS]
		if view > longest:
			longest = view
			way = _direction(index)
			behind = reaches[index - (DIRECTIONS >> 1)]
	# Only part of the way back, since rubble heaps up against the walls.
	eye -= way * behind * 0.4


static func _direction(index: int) -> Vector3:
	return Vector3.BACK.rotated(Vector3.UP, TAU * index / DIRECTIONS)
