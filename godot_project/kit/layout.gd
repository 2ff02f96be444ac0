@tool
extends RefCounted
## Lays the catalog's pieces out as one building, for BuildingBatch.add_pieces(). Its front is +Z.

const Catalog := preload("catalog.gd")
const Walls := preload("wall_pieces.gd")

var models: Array[Mesh] = []
var places: Array[Transform3D] = []

var _pieces: Dictionary[String, Mesh]
var _dice := RandomNumberGenerator.new()


func _init(catalog: Catalog, seed_number: int) -> void:
	_pieces = catalog.pieces
	_dice.seed = seed_number


## Its ridge runs along X, over at least two bays. Its door is on the side that `door_side` quarter
## turns lead to.
func house(bays: int, storeys: int, pitch: int, door_side: int) -> void:
	var size := Vector2(bays * Walls.WIDTH, Catalog.SPAN)
	for side in 4:
		_lay_side(side, size, storeys, side == door_side)
	for bay in bays:
		for level in storeys:
			var height := Walls.PLINTH + level * Walls.HEIGHT
			var slab := Vector3(_along(bay, bays) * (1.0 - 0.4 / size.x), height, 0.0)
			_lay("floor", slab + Vector3.DOWN * 0.004 * (bay % 2), 0)
	_lay_roof(bays, Walls.PLINTH + storeys * Walls.HEIGHT, pitch)


## A yard's wall along X, whose ends are canted back. Where it is `broken`, it has partly come down.
func yard_wall(broken: bool) -> void:
	var titles: Array[String] = ["wall_plain", "wall_plain"]
	if broken:
		titles = ["wall_broken_high", "wall_broken_low"]
	for bay in 2:
		var foot := Vector3(_along(bay, 2), Walls.PLINTH, 0.0)
		_lay("plinth", foot, 0)
		_lay(titles[bay], foot, 0)
	var length := Walls.WIDTH * Walls.CANT
	for end: float in [-1.0, 1.0]:
		var turn := Basis(Vector3.UP, end * PI / 4.0)
		var foot := Vector3(end * Walls.WIDTH, Walls.PLINTH, 0.0) + turn.x * end * length / 2.0
		models.append(_pieces["plinth_canted"])
		places.append(Transform3D(turn, foot))
		models.append(_pieces["wall_broken_high" if broken else "wall_canted"])
		places.append(
			Transform3D(turn.scaled_local(Vector3(Walls.CANT, 1, 1)) if broken else turn, foot)
		)


func _lay_side(side: int, size: Vector2, storeys: int, has_door: bool) -> void:
	var out := size[1 - side % 2] / 2.0
	var length := size[side % 2]
	var bays := roundi(length / Walls.WIDTH)
	var door := _dice.randi_range(0, bays - 1) if has_door else -1
	for bay in bays:
		var foot := Vector3(_along(bay, bays), Walls.PLINTH, out)
		_lay("plinth", foot, side)
		for storey in storeys:
			var has_window := _dice.randf() < (0.9 if has_door else 0.45)
			var title := "wall_window" if has_window else "wall_plain"
			_lay("wall_door" if bay == door and storey == 0 else title, foot, side)
			if storey > 0:
				_lay("band", foot, side)
			foot.y += Walls.HEIGHT
	_lay("corner_%d" % storeys, Vector3(length / 2.0, 0.0, out), side)
	if side % 2 == 0:
		_lay("downpipe_%d" % storeys, Vector3(0.16 - length / 2.0, 0.0, out), side)


func _lay_roof(bays: int, eaves: float, pitch: int) -> void:
	var top := eaves + Catalog.SPAN / 2.0 * tan(deg_to_rad(pitch))
	for side: int in [1, 3]:
		_lay("gable_%d" % pitch, Vector3(0.0, eaves, bays * Walls.WIDTH / 2.0), side)
	for bay in bays:
		var is_end := bay == 0 or bay == bays - 1
		var x := _along(bay, bays)
		x += signf(x) * Catalog.VERGE / 2.0 if is_end else 0.0
		_lay("ridge_end" if is_end else "ridge", Vector3(x, top, 0.0), 0)
		for side: int in [0, 2]:
			_lay(("slope_end_%d" if is_end else "slope_%d") % pitch, Vector3(x, top, 0.0), side)
	# It leans on a gable from the eaves up, so that a hole in the roof doesn't leave it hanging.
	var chimney := (bays * Walls.WIDTH / 2.0 - 0.6) * (2 * _dice.randi_range(0, 1) - 1)
	_lay("chimney_%d" % pitch, Vector3(chimney, eaves, 0.3), 2 * _dice.randi_range(0, 1))


func _along(bay: int, bays: int) -> float:
	return (bay + 0.5 - bays / 2.0) * Walls.WIDTH


## `at` is as seen from the front; the piece is then turned to its side of the house.
func _lay(title: String, at: Vector3, side: int) -> void:
	models.append(_pieces[title])
	places.append(Transform3D(Basis.IDENTITY, at).rotated(Vector3.UP, side * PI / 2.0))
