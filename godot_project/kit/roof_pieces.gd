@tool
extends RefCounted
## The kit's roof, gable and chimney.

const Builder := preload("piece_builder.gd")
const Palette := preload("palette.gd")

## In meters.
const TILE := Vector2(0.3, 0.27)
const EAVE := 0.55

var _palette: Palette
var _dice := RandomNumberGenerator.new()


func _init(palette: Palette) -> void:
	_palette = palette
	_dice.seed = 2


## Tiles on boards and rafters. It falls from a ridge along X toward +Z, over `run` meters.
## The rafters keep `verge` meters from its ends.
func slope(width: float, run: float, pitch_degrees: float, verge: float = 0.0) -> Mesh:
	var builder := Builder.new()
	var pitch := deg_to_rad(pitch_degrees)
	var tilt := Transform3D(Basis(Vector3.RIGHT, pitch))
	var length := run / cos(pitch)
	var half := width / 2.0
	builder.box(_palette.wood, Vector3(-half, 0.0, 0.0), Vector3(half, 0.03, length), tilt)
	var rafters := maxi(roundi((width - 2.0 * verge) / 0.6), 1)
	for rafter in rafters + 1:
		var x := (half - verge - 0.03) * lerpf(-1.0, 1.0, rafter / float(rafters))
		builder.box(
			_palette.wood,
			Vector3(x - 0.05, -0.14, 0.0),
			Vector3(x + 0.05, 0.035, length - 0.03),
			tilt
		)
	var columns := roundi(width / TILE.x)
	var rows := ceili(length / TILE.y)
	for row in rows:
		var stagger := 0.5 * (row % 2)
		for column in columns + row % 2:
			var left := maxf((column - stagger) / columns, 0.0) * width - half
			var right := minf((column + 1 - stagger) / columns, 1.0) * width - half
			var lift := (
				Basis(Vector3.RIGHT, -0.13) * Basis(Vector3.BACK, _dice.randf_range(-0.02, 0.02))
			)
			var top := Vector3(
				(left + right) / 2.0, 0.035, length * row / rows + _dice.randf_range(0.0, 0.02)
			)
			var side := (right - left) / 2.0 - 0.007
			builder.box(
				_tile(),
				Vector3(-side, 0.0, 0.0),
				Vector3(side, 0.025, TILE.y * 1.25),
				tilt * Transform3D(lift, top)
			)
	return builder.commit()


func ridge(width: float) -> Mesh:
	var builder := Builder.new()
	var outline := PackedVector2Array()
	for step in 6:
		outline.append(Vector2.from_angle(lerpf(-0.5, PI + 0.5, step / 5.0)) * Vector2(0.2, 0.14))
	var caps := roundi(width / 0.42)
	for cap in caps:
		var place := Transform3D(
			Basis(Vector3.UP, PI / 2.0), Vector3(0.0, 0.07 + 0.012 * (cap % 2), 0.0)
		)
		builder.prism(
			_tile(),
			outline,
			(cap / float(caps) - 0.5) * width,
			((cap + 1.0) / caps - 0.5) * width - 0.01,
			place
		)
	return builder.commit()


## A triangle of wall, with a louvered hatch or without. Its outer face is the plane z = 0.
func gable(span: float, pitch_degrees: float, has_hatch: bool = true) -> Mesh:
	var builder := Builder.new()
	var rise := span / 2.0 * tan(deg_to_rad(pitch_degrees))
	var outline := PackedVector2Array(
		[Vector2(-span / 2.0, 0.0), Vector2(span / 2.0, 0.0), Vector2(0.0, rise)]
	)
	builder.prism(_palette.plaster, outline, -0.3, 0.0)
	if not has_hatch:
		return builder.commit()
	builder.box(_palette.iron, Vector3(-0.3, 0.6, -0.1), Vector3(0.3, 1.4, 0.01))
	builder.box(_palette.stones[1], Vector3(-0.44, 0.5, -0.1), Vector3(0.44, 0.6, 0.12))
	for side: float in [-1.0, 1.0]:
		builder.box(
			_palette.wood, Vector3(side * 0.28, 0.6, -0.1), Vector3(side * 0.36, 1.45, 0.06)
		)
	for slat in 6:
		var place := Transform3D(Basis(Vector3.RIGHT, -0.6), Vector3(0.0, 0.69 + slat * 0.14, 0.03))
		builder.box(
			_palette.blue_wood, Vector3(-0.285, -0.055, -0.01), Vector3(0.285, 0.055, 0.01), place
		)
	return builder.commit()


func chimney(height: float) -> Mesh:
	var builder := Builder.new()
	builder.box(_palette.plaster, Vector3(-0.42, 0.0, -0.36), Vector3(0.42, height, 0.36))
	builder.box(
		_palette.stones[0], Vector3(-0.52, height - 0.01, -0.46), Vector3(0.52, height + 0.13, 0.46)
	)
	var outline := PackedVector2Array()
	for step in 8:
		outline.append(Vector2.from_angle(step * TAU / 8.0) * 0.13)
	for x: float in [-0.2, 0.2]:
		var place := Transform3D(Basis(Vector3.RIGHT, -PI / 2.0), Vector3(x, height + 0.12, 0.0))
		builder.prism(_tile(), outline, 0.0, 0.4 + x * 0.3, place)
	return builder.commit()


func _tile() -> Material:
	return _palette.tiles[_dice.randi_range(0, 2)]
