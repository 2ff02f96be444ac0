@tool
extends RefCounted
## The kit's walls and their trim. A wall's outer face is the plane z = 0, centered on x = 0.

const Builder := preload("piece_builder.gd")
const Palette := preload("palette.gd")

## In meters.
const WIDTH := 2.4
const HEIGHT := 2.7
## A canted wall cuts a corner off, and is this many times as long as a plain one.
const CANT := 1.352
const THICKNESS := 0.3
const PLINTH := 0.5
const WINDOW := Rect2(-0.45, 0.85, 0.9, 1.25)
const DOOR := Rect2(-0.55, 0.0, 1.1, 2.1)

var _palette: Palette
var _dice := RandomNumberGenerator.new()


func _init(palette: Palette) -> void:
	_palette = palette
	_dice.seed = 1


func plain() -> Mesh:
	var builder := Builder.new()
	_panel(builder, Rect2(-WIDTH / 2.0, 0.0, WIDTH, HEIGHT))
	return builder.commit()


func canted() -> Mesh:
	var builder := Builder.new()
	_panel(builder, Rect2(-WIDTH * CANT / 2.0, 0.0, WIDTH * CANT, HEIGHT))
	return builder.commit()


## A wall that has come down to `ends`, its heights at the left and the right.
func broken(ends: Vector2) -> Mesh:
	var builder := Builder.new()
	var outline := PackedVector2Array([Vector2(-WIDTH / 2.0, 0.0), Vector2(WIDTH / 2.0, 0.0)])
	var steps := 7
	for step in steps:
		var right := WIDTH * (0.5 - step / float(steps))
		var left := right - WIDTH / steps
		var sag := 0.5 * sin(PI * step / (steps - 1.0)) * _dice.randf_range(0.3, 1.2)
		var height := snappedf(lerpf(ends.y, ends.x, step / (steps - 1.0)) - sag, 0.15)
		outline.append_array(
			[Vector2(right, height - 0.001 * step), Vector2(left, height - 0.001 * step)]
		)
		var top := Vector3(right - 0.02, height + 0.13, -0.02)
		if _dice.randf() < 0.75:
			builder.box(
				_stone(),
				Vector3(left + _dice.randf_range(0.0, 0.1), height - 0.02, 0.02 - THICKNESS),
				top
			)
	builder.prism(_palette.plaster, outline, -THICKNESS, 0.0)
	return builder.commit()


## It stands in front of a wall, from the ground to the eaves.
func downpipe(height: float) -> Mesh:
	var builder := Builder.new()
	var bends: Array[Vector3] = [
		Vector3(0.0, 0.04, 0.34),
		Vector3(0.0, 0.24, 0.15),
		Vector3(0.0, height - 0.75, 0.15),
		Vector3(0.0, height - 0.45, 0.42),
	]
	for bend in bends.size() - 1:
		builder.beam(_palette.iron, bends[bend], bends[bend + 1], 0.085)
	for clamp_height in range(1, int(height - 0.6)):
		var low := Vector3(-0.065, clamp_height, 0.0)
		builder.box(_palette.iron, low, low + Vector3(0.13, 0.05, 0.21))
	return builder.commit()


func window() -> Mesh:
	var builder := _pierced(WINDOW)
	var top := WINDOW.end.y
	var sill := WINDOW.position.y
	builder.box(
		_palette.stones[1], Vector3(-0.58, sill - 0.1, -0.2), Vector3(0.58, sill + 0.01, 0.12)
	)
	builder.box(_palette.stones[0], Vector3(-0.6, top - 0.01, -0.2), Vector3(0.6, top + 0.2, 0.03))
	_casement(builder, WINDOW)
	for side: float in [-1.0, 1.0]:
		for plank in 3:
			var x := 0.48 + plank * 0.135
			builder.box(
				_palette.blue_wood,
				Vector3(side * x, sill + 0.03, 0.005),
				Vector3(side * (x + 0.125), top - 0.03, 0.04)
			)
		for y: float in [sill + 0.22, top - 0.27]:
			builder.box(
				_palette.iron, Vector3(side * 0.46, y, 0.0), Vector3(side * 0.84, y + 0.045, 0.052)
			)
	return builder.commit()


func door() -> Mesh:
	var builder := _pierced(DOOR)
	for plank in 6:
		var x := DOOR.position.x + plank * 0.184
		builder.box(
			_palette.blue_wood, Vector3(x, 0.0, -0.2), Vector3(x + 0.174, DOOR.end.y, -0.14)
		)
	for y: float in [0.35, 1.65]:
		builder.box(_palette.iron, Vector3(-0.54, y, -0.15), Vector3(0.25, y + 0.07, -0.128))
	builder.box(_palette.iron, Vector3(0.38, 0.92, -0.15), Vector3(0.42, 1.14, -0.09))
	for step in 3:
		var reach := 0.45 + step * 0.3
		var top := -step * PLINTH / 3.0
		builder.box(
			_palette.stones[step],
			Vector3(-0.75 - step * 0.15, -PLINTH, -0.25),
			Vector3(0.75 + step * 0.15, top + 0.005, reach)
		)
	for side: float in [-1.0, 1.0]:
		builder.box(
			_palette.wood, Vector3(side * 0.54, 0.0, -0.22), Vector3(side * 0.68, 2.2, 0.04)
		)
	builder.box(_palette.wood, Vector3(-0.74, 2.09, -0.22), Vector3(0.74, 2.24, 0.05))
	return builder.commit()


## Two courses of stones, below y = 0.
func plinth(width: float = WIDTH) -> Mesh:
	var builder := Builder.new()
	builder.box(
		_palette.stones[2],
		Vector3(-width / 2.0, -PLINTH, -THICKNESS),
		Vector3(width / 2.0, 0.0, 0.03)
	)
	for course in 2:
		var x := -width / 2.0
		while x < width / 2.0 - 0.01:
			var end := x + _dice.randf_range(0.35, 0.65)
			end = width / 2.0 if end > width / 2.0 - 0.25 else end
			var y := -PLINTH + course * 0.25
			builder.box(
				_stone(),
				Vector3(x + 0.01, y + 0.01, 0.0),
				Vector3(end - 0.01, y + 0.24, _dice.randf_range(0.05, 0.08))
			)
			x = end
	return builder.commit()


## The ledge between two storeys, below y = 0.
func band(width: float = WIDTH) -> Mesh:
	var builder := Builder.new()
	builder.box(
		_palette.stones[1], Vector3(-width / 2.0, -0.07, -0.1), Vector3(width / 2.0, 0.07, 0.09)
	)
	return builder.commit()


## Quoins for a corner whose walls run toward −X and −Z.
func corner(height: float) -> Mesh:
	var builder := Builder.new()
	var courses := roundi(height / 0.31)
	var rise := height / courses
	for course in courses:
		var arms := Vector2(0.42, 0.24) if course % 2 == 0 else Vector2(0.24, 0.42)
		var proud := 0.1 if course < 2 else _dice.randf_range(0.025, 0.04)
		builder.box(
			_stone(),
			Vector3(-arms.x * 0.8, course * rise, -arms.y * 0.8),
			Vector3(proud, (course + 1) * rise - 0.012, proud)
		)
	return builder.commit()


func floor_slab(size: Vector2) -> Mesh:
	var builder := Builder.new()
	builder.box(
		_palette.wood,
		Vector3(-size.x / 2.0, -0.15, -size.y / 2.0),
		Vector3(size.x / 2.0, 0.0, size.y / 2.0)
	)
	return builder.commit()


## Flagstones that curve away along +Z.
func path() -> Mesh:
	var builder := Builder.new()
	for at in 18:
		var row := at >> 1
		var center := Vector3(row * row * 0.012 + (at % 2 - 0.5) * 0.7, 0.0, row * 0.62)
		var turn := Basis(Vector3.UP, _dice.randf_range(-0.1, 0.1) + row * 0.03)
		var half := Vector3(_dice.randf_range(0.27, 0.32), 0.025, _dice.randf_range(0.23, 0.28))
		builder.box(_stone(), -half, half, Transform3D(turn, center))
	return builder.commit()


func _stone() -> Material:
	return _palette.stones[_dice.randi_range(0, 2)]


func _panel(builder: Builder, area: Rect2) -> void:
	var low := Vector3(area.position.x, area.position.y, 0.0)
	var high := Vector3(area.end.x, area.end.y, -THICKNESS)
	builder.box(_palette.plaster, low, high)
	# Short of the wall's ends, which lie in the next wall's face at a corner.
	var inner := Vector3(maxf(WIDTH, area.size.x) / 2.0 - 0.05, HEIGHT, INF)
	builder.box(
		_palette.lining, Vector3(low.x, low.y, -THICKNESS - 0.02).max(-inner), high.min(inner)
	)


func _pierced(opening: Rect2) -> Builder:
	var builder := Builder.new()
	var pier := WIDTH / 2.0 + opening.position.x
	_panel(builder, Rect2(-WIDTH / 2.0, 0.0, pier, HEIGHT))
	_panel(builder, Rect2(opening.end.x, 0.0, pier, HEIGHT))
	_panel(
		builder, Rect2(opening.position.x, opening.end.y, opening.size.x, HEIGHT - opening.end.y)
	)
	if opening.position.y > 0.0:
		_panel(builder, Rect2(opening.position.x, 0.0, opening.size.x, opening.position.y))
	return builder


## Two by three panes in a white frame.
func _casement(builder: Builder, opening: Rect2) -> void:
	var pane := opening.size / Vector2(2, 3)
	for column in 3:
		var x := opening.position.x + column * pane.x
		var half := 0.025 if column == 1 else 0.06
		builder.box(
			_palette.white_wood,
			Vector3(x - half, opening.position.y, -0.16),
			Vector3(x + half, opening.end.y, -0.1)
		)
	for row in 4:
		var y := opening.position.y + row * pane.y
		var half := 0.06 if row % 3 == 0 else 0.016
		builder.box(
			_palette.white_wood,
			Vector3(opening.position.x, y - half, -0.155),
			Vector3(opening.end.x, y + half, -0.105)
		)
	for at in 6:
		var low := opening.position + pane * Vector2(at % 2, at >> 1) + Vector2.ONE * 0.005
		var high := low + pane - Vector2.ONE * 0.01
		builder.box(_palette.glass, Vector3(low.x, low.y, -0.135), Vector3(high.x, high.y, -0.125))
