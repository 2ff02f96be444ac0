@tool
extends RefCounted
## A house of twelve triangles, with brick, siding, windows and a door painted into one atlas.

const Shapes = preload("shapes.gd")
const WALL = Vector2(8, 6)
## Points of the front wall.
const BRICK = Vector3(-1.2, 2.0, 4)
const SIDING = Vector3(-1.2, 4.5, 4)
const WINDOWS = [
	Vector3(-2.5, 4.5, 4),
	Vector3(0, 4.5, 4),
	Vector3(2.5, 4.5, 4),
	Vector3(-2.5, 1.7, 4),
	Vector3(2.5, 1.7, 4),
]
const PANE = Vector2(0.9, 1.3)
const SIDING_COLOR = Color(0.72, 0.78, 0.66)
## Pixels a meter.
const DENSITY = 64.0


## The wall is above the roof.
static func atlas():
	var image = Image.create(512, 768, false, Image.FORMAT_RGB8)
	_fill(image, Rect2(0, 0, 8, 3), SIDING_COLOR)
	for board in 20:
		_fill(image, Rect2(0, board * 0.15, 8, 0.025), SIDING_COLOR.darkened(0.4))
	_units(image, Rect2(0, 3, 8, 3), Vector2(0.25, 0.083), Color(0.58, 0.28, 0.2), Color.DARK_GRAY)
	_units(image, Rect2(0, 6, 8, 6), Vector2(0.35, 0.2), Color(0.3, 0.29, 0.3), Color("202020"))
	_fill(image, Rect2(3.41, 3.81, 1.18, 2.19), Color.WHITE_SMOKE)
	_fill(image, Rect2(3.5, 3.9, 1, 2.1), Color(0.2, 0.13, 0.08))
	for plank in 6:
		_fill(image, Rect2(3.5 + plank / 6.0, 3.9, 0.15, 2.1), Color(0.42, 0.28, 0.17))
	for pane in _panes():
		_fill(image, pane.grow(0.09), Color.WHITE_SMOKE)
		_fill(image, pane, Color(0.16, 0.22, 0.3))
	return image


## For an emission texture.
static func lit_panes():
	var image = Image.create(512, 768, false, Image.FORMAT_RGB8)
	for pane in _panes():
		_fill(image, pane, Color(1, 0.8, 0.4))
	return ImageTexture.create_from_image(image)


static func house(image = atlas(), settings = {}):
	var tool = SurfaceTool.new()
	tool.begin(Mesh.PRIMITIVE_TRIANGLES)
	for side in 4:
		var turn = Basis(Vector3.UP, side * PI / 2)
		var corners = [Vector3(-4, 6, 4), Vector3(4, 6, 4), Vector3(4, 0, 4), Vector3(-4, 0, 4)]
		var uvs = [Vector2.ZERO, Vector2(1, 0), Vector2(1, 0.5), Vector2(0, 0.5)]
		_add_fan(tool, turn, corners, uvs)
		uvs = [Vector2(0.5, 0.56), Vector2(1, 0.98), Vector2(0, 0.98)]
		_add_fan(tool, turn, [Vector3(0, 9, 0), corners[1], corners[0]], uvs)
	var material = Shapes.material("_4_-_Default", Color.WHITE, settings)
	material.albedo_texture = ImageTexture.create_from_image(image) if image is Image else image
	tool.set_material(material)
	return Shapes.node(tool.commit())


static func _add_fan(tool, turn, corners, uvs):
	var normal = turn * Plane(corners[0], corners[1], corners[2]).normal
	var points = corners.map(func(it): return turn * it)
	tool.add_triangle_fan(points, uvs, [], [], corners.map(func(_it): return normal))


static func _panes():
	return WINDOWS.map(func(it): return Rect2(Vector2(it.x + 4, 6 - it.y) - PANE / 2, PANE))


static func _fill(image, meters, color):
	var from = (meters.position * DENSITY).round()
	image.fill_rect(Rect2i(from, (meters.end * DENSITY).round() - from), color)


static func _units(image, area, size, color, joint):
	var dice = RandomNumberGenerator.new()
	dice.seed = 1
	_fill(image, area, joint)
	for row in int(area.size.y / size.y):
		for column in int(area.size.x / size.x) + 2:
			var corner = area.position + Vector2(column - 0.5 * (row % 2), row) * size
			var unit = Rect2(corner, size - Vector2.ONE / DENSITY)
			_fill(image, unit, color.darkened(dice.randf_range(-0.15, 0.2)))
