@tool
extends Node3D
## Lays the kit's pieces out as a house of two storeys. They have no owner, so they aren't saved.

const Palette := preload("palette.gd")
const Walls := preload("wall_pieces.gd")
const Roofs := preload("roof_pieces.gd")

const PITCH_DEGREES := 44.0
## The front, the right, the back and the left, each with its two storeys. P is a plain wall, W has
## a window and D a door.
const SIDES: Array[String] = ["WDW WWW", "WP PW", "WPW WPW", "PW WP"]
const SIZE := Vector2(3, 2) * Walls.WIDTH
const EAVES := Walls.PLINTH + 2.0 * Walls.HEIGHT


func _ready() -> void:
	var palette := Palette.new()
	_lay_walls(Walls.new(palette))
	_lay_roof(Roofs.new(palette))


func _lay_walls(kit: Walls) -> void:
	var walls: Dictionary[String, Mesh] = {"P": kit.plain(), "W": kit.window(), "D": kit.door()}
	var band := kit.band()
	for side in 4:
		var storeys := SIDES[side].split(" ")
		var out := SIZE[1 - side % 2] / 2.0
		var length := SIZE[side % 2]
		for bay in storeys[0].length():
			var foot := Vector3((bay + 0.5) * Walls.WIDTH - length / 2.0, Walls.PLINTH, out)
			var upper := foot + Vector3.UP * Walls.HEIGHT
			_lay(kit.plinth(), foot, side)
			_lay(walls[storeys[0][bay]], foot, side)
			_lay(band, upper, side)
			_lay(walls[storeys[1][bay]], upper, side)
		_lay(kit.corner(EAVES - 0.1), Vector3(length / 2.0, 0.0, out), side)
	_lay(kit.path(), Vector3(0.0, 0.0, SIZE.y / 2.0 + 1.45), 0)
	var slab := kit.floor_slab(SIZE - Vector2.ONE * 0.4)
	for level in 3:
		_lay(slab, Vector3.UP * (Walls.PLINTH + level * Walls.HEIGHT), 0)


func _lay_roof(kit: Roofs) -> void:
	var ridge := Vector3.UP * (EAVES + SIZE.y / 2.0 * tan(deg_to_rad(PITCH_DEGREES)))
	var width := SIZE.x + 0.8
	var gable := kit.gable(SIZE.y, PITCH_DEGREES)
	for side: int in [0, 2]:
		_lay(kit.slope(width, SIZE.y / 2.0 + Roofs.EAVE, PITCH_DEGREES), ridge, side)
		_lay(gable, Vector3(0.0, EAVES, SIZE.x / 2.0), side + 1)
	_lay(kit.ridge(width), ridge, 0)
	_lay(kit.chimney(2.1), ridge + Vector3(-2.0, -1.2, 0.5), 0)


## `at` is as seen from the front; the piece is then turned to its side of the house.
func _lay(mesh: Mesh, at: Vector3, side: int) -> void:
	var piece := MeshInstance3D.new()
	piece.mesh = mesh
	piece.transform = Transform3D(Basis.IDENTITY, at).rotated(Vector3.UP, side * PI / 2.0)
	add_child(piece)
