@tool
extends RefCounted
## One island's ground as ordinary meshes: a green for its village, a crag behind that, and a beach.

const RINGS := 84
const SPOKES := 168
## In meters, as is all here: the green's height, and how far the shallows reach from the coast.
const GREEN := 2.4
const SHALLOWS := 5.0
const PATH_WIDTH := 0.75
const MASK_SIDE := 256
## Each land's turf, its paler patches, its rock and its sand.
const COLORS: Array[Array] = [
	[Color("62823a"), Color("889546"), Color("7d7669"), Color("cdb98c")],
	[Color("54703f"), Color("6e7e44"), Color("565b52"), Color("8d866c")],
	[Color("94824a"), Color("ab8e55"), Color("a8704a"), Color("e0c795")],
	[Color("7a7a5a"), Color("9a9274"), Color("62676e"), Color("8f9191")],
]
const CRAGS: Array[float] = [4.5, 3.0, 6.0, 8.0]
## The level of the noise above which no grass grows.
const BARREN_FROM: Array[float] = [2.0, 2.0, 0.02, -0.14]
const DIRT := Color("8f7652")
const MUD := Color("6b6155")
const SOIL := Color("c29a66")
const SNOW := Color("e4eaf0")

var _land: int
var _radius: float
## Each runs from its first two numbers to its last two.
var _paths: Array[Vector4]
var _noise := FastNoiseLite.new()


func _init(land: int, radius: float, paths: Array[Vector4]) -> void:
	_land = land
	_radius = radius
	_paths = paths
	_noise.seed = land + 3
	_noise.frequency = 0.06
	_noise.fractal_octaves = 4


## Vertex colors, under a fine mottling.
static func material() -> StandardMaterial3D:
	var noise := FastNoiseLite.new()
	noise.frequency = 0.04
	noise.fractal_gain = 0.85
	var image := TimewornNoise.seamless_image(noise, 256)
	image.convert(Image.FORMAT_RGB8)
	image.adjust_bcs(1.0, 0.25, 1.0)
	image.adjust_bcs(1.8, 1.0, 1.0)
	image.generate_mipmaps()
	var made := StandardMaterial3D.new()
	made.albedo_texture = ImageTexture.create_from_image(image)
	made.uv1_triplanar = true
	made.uv1_scale = Vector3.ONE * 0.3
	made.vertex_color_use_as_albedo = true
	made.vertex_color_is_srgb = true
	made.metallic_specular = 0.1
	return made


func height_at(place: Vector2) -> float:
	var inland := _coast(place.angle()) - place.length()
	var rough := _noise.get_noise_2dv(place * 2.2)
	# The beach is at the front, and cliffs are at the back.
	var cliff := smoothstep(0.45, -0.2, place.normalized().y + rough * 0.5)
	var bank := smoothstep(lerpf(1.5, 0.3, cliff), lerpf(8.5, 2.4, cliff), inland + rough * 1.6)
	bank = maxf(bank, smoothstep(17.0, 14.5, place.length()) * cliff)
	var shore := minf(inland * 0.2, 0.45)
	var wild := smoothstep(14.5, 18.0, place.length())
	var summit := Vector2(0.3 - 0.2 * _land, -0.8).normalized() * _radius * 0.8
	var crag := smoothstep(1.0, 0.15, place.distance_to(summit) / 15.0 + rough * 0.3)
	crag *= 1.15 - 1.1 * absf(_noise.get_noise_2dv(place * 1.8))
	var hills := crag * CRAGS[_land] * (1.0 + rough * 0.35) + _noise.get_noise_2dv(place) * 1.1
	return lerpf(shore, GREEN + wild * hills, bank)


func mesh() -> ArrayMesh:
	var surface := _disc(
		RINGS,
		func(share: float, way: Vector2) -> Vector3:
			var place := way * share * (_coast(way.angle()) + 0.6)
			return Vector3(place.x, height_at(place), place.y)
	)
	var arrays := surface.commit_to_arrays()
	var colors := PackedColorArray()
	for index: int in arrays[Mesh.ARRAY_VERTEX].size():
		colors.append(_color(arrays[Mesh.ARRAY_VERTEX][index], arrays[Mesh.ARRAY_NORMAL][index]))
	arrays[Mesh.ARRAY_COLOR] = colors
	var made := ArrayMesh.new()
	made.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
	made.surface_set_material(0, material())
	return made


## A ring of water whose UV.y falls from 1 at the coast to 0.
func shallows() -> ArrayMesh:
	var surface := _disc(
		1,
		func(share: float, way: Vector2) -> Vector3:
			var place := way * (_coast(way.angle()) - 0.3 + share * SHALLOWS)
			return Vector3(place.x, 0.0, place.y)
	)
	return surface.commit()


## Where the meadow grows and where the paths are, over these bounds.
func masks(bounds: AABB) -> Array[ImageTexture]:
	var meadow := Image.create(MASK_SIDE, MASK_SIDE, false, Image.FORMAT_L8)
	var paths: Image = meadow.duplicate()
	for z in MASK_SIDE:
		for x in MASK_SIDE:
			var at := bounds.position + Vector3(x + 0.5, 0.0, z + 0.5) * bounds.size / MASK_SIDE
			var place := Vector2(at.x, at.z)
			var trodden := _trodden(place)
			var tufts := _patchy(place * 13.0, 0.26)
			var grows := 1.0 - _barren(place) * (1.0 - tufts)
			meadow.set_pixel(x, z, Color.WHITE * (1.0 - trodden) * grows)
			paths.set_pixel(x, z, Color.WHITE * trodden * grows * _patchy(place * 4.0, -0.3))
	return [ImageTexture.create_from_image(meadow), ImageTexture.create_from_image(paths)]


func turf_color() -> Color:
	return COLORS[_land][0]


func rock_color() -> Color:
	return COLORS[_land][2]


func _coast(angle: float) -> float:
	return _radius * (1.0 + 0.24 * _noise.get_noise_2dv(Vector2.from_angle(angle) * 13.0))


## Bare soil on dry land, and snow on cold.
func _barren(place: Vector2) -> float:
	return _patchy(place * 1.9, BARREN_FROM[_land])


func _patchy(place: Vector2, from: float) -> float:
	return smoothstep(from, from + 0.2, _noise.get_noise_2dv(place + Vector2.ONE * 90.0))


func _trodden(place: Vector2) -> float:
	var bent := place + Vector2(sin(place.y * 0.5 + _land), sin(place.x * 0.6)) * 0.45
	var nearest := INF
	for path in _paths:
		var on_path := Geometry2D.get_closest_point_to_segment(
			bent, Vector2(path.x, path.y), Vector2(path.z, path.w)
		)
		nearest = minf(nearest, bent.distance_to(on_path))
	return smoothstep(PATH_WIDTH + 0.3, PATH_WIDTH - 0.35, nearest)


func _color(point: Vector3, normal: Vector3) -> Color:
	var place := Vector2(point.x, point.z)
	var colors := COLORS[_land]
	var grain := _noise.get_noise_2dv(place * 9.0)
	var color: Color = colors[0].lerp(
		colors[1], smoothstep(-0.25, 0.45, _noise.get_noise_2dv(place * 1.7))
	)
	var is_cold := _land == BuildingLook.LAND_COLD
	color = color.lerp(SNOW if is_cold else SOIL, smoothstep(0.1, 0.9, _barren(place)))
	var dirt := MUD if is_cold else DIRT.lerp(colors[3], 0.3)
	color = color.lerp(dirt.darkened(grain * 0.4), _trodden(place))
	color = color.lerp(colors[3], smoothstep(0.95, 0.55, point.y + grain * 0.2))
	var layers := _noise.get_noise_3dv(point * Vector3(3.0, 24.0, 3.0))
	color = color.lerp(rock_color().darkened(layers * 0.5), smoothstep(0.78, 0.64, normal.y))
	if is_cold:
		var lies := smoothstep(0.4, 0.62, normal.y + grain * 0.3)
		color = color.lerp(SNOW, smoothstep(4.6, 5.6, point.y + grain * 1.5) * lies)
	return color.darkened(0.3 * smoothstep(0.3, 0.05, point.y))


## `point` takes a share of the way out and a direction.
func _disc(rings: int, point: Callable) -> SurfaceTool:
	var surface := SurfaceTool.new()
	surface.begin(Mesh.PRIMITIVE_TRIANGLES)
	for ring in rings + 1:
		for spoke in SPOKES:
			var share := maxf(ring / float(rings), 0.001)
			surface.set_uv(Vector2(0.0, 1.0 - share))
			surface.add_vertex(point.call(share, Vector2.from_angle(spoke * TAU / SPOKES)))
	for inner in rings * SPOKES:
		var next := inner - inner % SPOKES + (inner + 1) % SPOKES
		for index: int in [inner, inner + SPOKES, next + SPOKES, inner, next + SPOKES, next]:
			surface.add_index(index)
	surface.generate_normals()
	return surface
