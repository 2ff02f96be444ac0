@tool
extends Node3D
## Lays the kit's pieces out as a watchtower. They have no owner, so they aren't saved.

const Palette := preload("kit/palette.gd")
const Walls := preload("kit/wall_pieces.gd")
const Roofs := preload("kit/roof_pieces.gd")

const STOREYS := 5
const SIDE := 2.0 * Walls.WIDTH
const EAVES := Walls.PLINTH + STOREYS * Walls.HEIGHT
const PITCH_DEGREES := 45.0


func _ready() -> void:
	var palette := Palette.new()
	var kit := Walls.new(palette)
	var walls: Array[Mesh] = [kit.plain(), kit.window(), kit.door()]
	var band := kit.band()
	for side in 4:
		for bay in 2:
			var foot := Vector3((bay - 0.5) * Walls.WIDTH, Walls.PLINTH, SIDE / 2.0)
			_lay(kit.plinth(), foot, side)
			_lay(walls[2 if side + bay == 0 else 0], foot, side)
			for storey in range(1, STOREYS):
				var upper := foot + Vector3.UP * storey * Walls.HEIGHT
				_lay(band, upper, side)
				_lay(walls[1 if storey == STOREYS - 1 else (bay + storey) % 2], upper, side)
		_lay(kit.corner(EAVES - 0.1), Vector3(SIDE / 2.0, 0.0, SIDE / 2.0), side)
	var roofs := Roofs.new(palette)
	var ridge := Vector3.UP * (EAVES + SIDE / 2.0 * tan(deg_to_rad(PITCH_DEGREES)))
	for side: int in [0, 2]:
		_lay(roofs.slope(SIDE + 0.8, SIDE / 2.0 + Roofs.EAVE, PITCH_DEGREES), ridge, side)
		_lay(roofs.gable(SIDE, PITCH_DEGREES), Vector3(0.0, EAVES, SIDE / 2.0), side + 1)
	_lay(roofs.ridge(SIDE + 0.8), ridge, 0)


func _lay(mesh: Mesh, at: Vector3, side: int) -> void:
	var piece := MeshInstance3D.new()
	piece.mesh = mesh
	piece.transform = Transform3D(Basis.IDENTITY, at).rotated(Vector3.UP, side * PI / 2.0)
	add_child(piece)
