@tool
extends RefCounted
## Boulders and trees for one island, as one faceted mesh with vertex colors.

const Ground := preload("ground.gd")

const BOULDER_GROUPS := 10
## For each land: how many trees, their leaves' color, and a crown's width and height in meters.
const TREES: Array[Array] = [
	[11, Color("557a2e"), Vector2(4.2, 3.6)],
	[17, Color("33572f"), Vector2(3.3, 5.0)],
	[5, Color("7c803f"), Vector2(4.6, 1.5)],
	[19, Color("2f4a3c"), Vector2(3.0, 5.2)],
]
## On each of a crown's nine lobes.
const LEAVES := 80
const BARK := Color("55432f")
## Nothing stands nearer to the middle, where the village is.
const CLEARING := 17.0

var _ground: Ground
var _dice := RandomNumberGenerator.new()
var _surface := SurfaceTool.new()
var _ball := _corners(SphereMesh.new(), 4)
var _post := _corners(CylinderMesh.new(), 0)


func mesh(ground: Ground, land: int) -> Mesh:
	_ground = ground
	_dice.seed = land
	_surface.begin(Mesh.PRIMITIVE_TRIANGLES)
	for group in BOULDER_GROUPS:
		var foot := _spot(-0.2, 4.0, 9.0)
		for boulder in 3:
			var size := _dice.randf_range(0.6, 1.3) * (2.4 if boulder == 0 else 1.0)
			var place := Vector2(foot.x, foot.z) + _way() * boulder * 0.9
			var at := Vector3(place.x, maxf(ground.height_at(place), -0.2), place.y)
			_add(_ball, at, Vector3(size, size * 0.7, size), ground.rock_color())
	for tree: int in TREES[land][0]:
		var crown: Vector2 = TREES[land][2] * _dice.randf_range(0.7, 1.2)
		var color: Color = TREES[land][1].lightened(_dice.randf_range(-0.1, 0.07))
		if land == BuildingLook.LAND_COLD:
			_add_fir(_spot(1.2, 5.0, 0.9), crown, color)
		else:
			_add_tree(_spot(1.2, 9.0, 0.7), crown, color)
	_surface.set_material(Ground.material())
	return _surface.commit()


static func _corners(shape: PrimitiveMesh, rings: int) -> PackedVector3Array:
	shape.set("radial_segments", 7)
	shape.set("rings", rings)
	shape.set("height", 1.0)
	return shape.get_faces()


func _direction() -> Vector3:
	return Vector3(_dice.randfn(), _dice.randfn(), _dice.randfn()).normalized()


func _way() -> Vector2:
	return Vector2.from_angle(_dice.randf() * TAU)


## A place away from the beach, between two heights, that is no steeper than `slope`.
func _spot(low: float, high: float, slope: float) -> Vector3:
	for attempt in 200:
		var place := (
			Vector2.from_angle(_dice.randf_range(2.5, 6.9)) * _dice.randf_range(CLEARING, 28)
		)
		var height := _ground.height_at(place)
		var rise := absf(_ground.height_at(place + place.normalized()) - height)
		if height > low and height < high and rise < slope:
			return Vector3(place.x, height, place.y)
	# Under the sea, where it doesn't show.
	return Vector3.DOWN * 20.0


func _add_tree(foot: Vector3, crown: Vector2, color: Color) -> void:
	var top := foot + Vector3.UP * (crown.x * 0.75 + crown.y * 0.25)
	_add(_post, (foot + top) / 2.0, Vector3(0.36, top.y - foot.y + 0.6, 0.36), BARK, 0.4)
	for lobe in 9:
		var out := _way() * crown.x * _dice.randf_range(0.15, 0.36)
		var up := _dice.randf_range(-0.25, 0.36)
		var size := Vector3(crown.x, crown.y, crown.x) * _dice.randf_range(0.36, 0.56)
		var middle := top + Vector3(out.x, up * crown.y, out.y)
		_add(_ball, middle, size * 0.8, color.darkened(0.3))
		for leaf in LEAVES:
			var way := _direction()
			var shade := 0.14 * way.y + _dice.randf_range(-0.08, 0.1)
			_add_leaf(
				middle + way * size * _dice.randf_range(0.4, 0.6), way, color.lightened(shade)
			)


## Both of its sides are lit as the crown is there.
func _add_leaf(at: Vector3, outward: Vector3, color: Color) -> void:
	var face := outward + _direction() * 0.7
	var along := face.cross(_direction()).normalized() * 0.3
	var across := face.cross(along).normalized() * 0.17
	_surface.set_color(color)
	_surface.set_normal((outward + Vector3.UP * 0.7).normalized())
	var corners: Array[Vector3] = [at + along, at + across - along * 0.6, at - across - along * 0.6]
	for corner: int in [0, 1, 2, 0, 2, 1]:
		_surface.add_vertex(corners[corner])


func _add_fir(foot: Vector3, crown: Vector2, color: Color) -> void:
	_add(_post, foot + Vector3.UP * 0.5, Vector3(0.3, 1.8, 0.3), BARK)
	for tier in 5:
		var width := crown.x * (1.0 - tier * 0.17)
		var at := foot + Vector3.UP * (1.6 + crown.y * tier * 0.17)
		_add(_post, at, Vector3(width, crown.y * 0.34, width), color.lightened(tier * 0.025), 1.0)


## At a `taper` of 1 its top is a point.
func _add(
	corners: PackedVector3Array, at: Vector3, size: Vector3, color: Color, taper := 0.0
) -> void:
	var turn := Basis(Vector3.UP, _dice.randf() * TAU)
	var phase := _dice.randf() * TAU
	var points := PackedVector3Array()
	for corner in corners:
		var dent := 1.0 + 0.13 * sin(corner.dot(Vector3(17, 11, 23)) + phase)
		var girth := 1.0 - taper * (corner.y + 0.5)
		points.append(at + turn * (corner * Vector3(girth, 1.0, girth)) * dent * size)
	for index in points.size():
		var first := index - index % 3
		var normal := Plane(points[first], points[first + 1], points[first + 2]).normal
		_surface.set_normal(normal if normal else Vector3.UP)
		_surface.set_color(color.darkened(0.12 - 0.3 * corners[index].y))
		_surface.add_vertex(points[index])
