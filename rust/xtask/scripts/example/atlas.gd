extends RefCounted
## Paints the example's one texture. Each stuff has a rectangle of it, in which x and y are meters.

enum Stuff { BRICK, SLATE, STONE, PLASTER, TILE, BOARDS, GLASS, PAINT, IRON }

const SIZE := 2048
const PIXELS_PER_METER := 112.0
## In pixels: how far each rectangle is painted beyond what is used, for the mipmaps.
const MARGIN := 12
const PLACES: Array[Rect2i] = [
	Rect2i(0, 0, 1152, 1216),
	Rect2i(0, 1216, 1152, 576),
	Rect2i(0, 1792, 1152, 256),
	Rect2i(1152, 0, 896, 672),
	Rect2i(1152, 672, 896, 480),
	Rect2i(1152, 1152, 576, 480),
	Rect2i(1728, 1152, 320, 480),
	Rect2i(1152, 1632, 576, 416),
	Rect2i(1728, 1632, 320, 416),
]

var _noise := FastNoiseLite.new()


## How much of a stuff there is, in meters.
static func extent(stuff: Stuff) -> Vector2:
	return Vector2(PLACES[stuff].grow(-MARGIN).size) / PIXELS_PER_METER


static func uv(stuff: Stuff, at: Vector2) -> Vector2:
	var place := PLACES[stuff].grow(-MARGIN)
	return (Vector2(place.position.x, place.end.y) + at * Vector2(1, -1) * PIXELS_PER_METER) / SIZE


func paint() -> Image:
	_noise.frequency = 1.0
	_noise.fractal_octaves = 3
	var painters: Array[Callable] = [
		_brick, _slate, _stone, _plaster, _tile, _boards, _glass, _paint, _iron
	]
	var image := Image.create(SIZE, SIZE, false, Image.FORMAT_RGB8)
	for stuff in PLACES.size():
		var place := PLACES[stuff]
		for y in range(place.position.y, place.end.y):
			for x in range(place.position.x, place.end.x):
				var at := Vector2(x - place.position.x - MARGIN, place.end.y - MARGIN - y)
				image.set_pixel(x, y, painters[stuff].call(at / PIXELS_PER_METER))
	return image


func _brick(at: Vector2) -> Color:
	var unit := _unit(at, Vector2(0.235, 9.0 / PIXELS_PER_METER))
	var clay := Color(0.6, 0.32, 0.23).lerp(Color(0.68, 0.44, 0.31), unit.z)
	clay = clay.lerp(Color(0.4, 0.25, 0.22), smoothstep(0.72, 1.1, unit.w))
	clay *= 1.0 + 0.16 * _grain(at, 28.0) - 0.14 * smoothstep(0.3, 0.15, unit.y)
	var joint := maxf(smoothstep(0.07, 0.035, unit.x), smoothstep(0.8, 0.87, unit.y))
	return clay.lerp(Color(0.66, 0.62, 0.55), 0.85 * joint) * (1.0 + 0.08 * _grain(at, 0.7))


func _slate(at: Vector2) -> Color:
	var unit := _unit(at, Vector2(0.3, 0.2))
	var slate := Color(0.29, 0.31, 0.35).lerp(Color(0.37, 0.36, 0.38), unit.z)
	slate *= 0.9 + 0.2 * unit.w + 0.12 * _grain(at * Vector2(1, 0.4), 18.0)
	slate *= 1.0 - 0.55 * smoothstep(0.82, 1.0, unit.y) + 0.25 * smoothstep(0.1, 0.0, unit.y)
	return slate * (1.0 - 0.45 * smoothstep(0.05, 0.02, unit.x) + 0.1 * _grain(at, 0.8))


func _stone(at: Vector2) -> Color:
	var unit := _unit(at, Vector2(0.72, 0.3))
	var stone := Color(0.66, 0.63, 0.55).lerp(Color(0.57, 0.56, 0.52), unit.z)
	var joint := maxf(smoothstep(0.025, 0.012, unit.x), smoothstep(0.93, 0.97, unit.y))
	return stone * (1.0 + 0.12 * _grain(at, 7.0) + 0.1 * _grain(at, 35.0) - 0.3 * joint)


func _plaster(at: Vector2) -> Color:
	return Color(0.84, 0.78, 0.66) * (1.0 + 0.09 * _grain(at, 1.6) + 0.12 * _grain(at, 22.0))


func _tile(at: Vector2) -> Color:
	var unit := _unit(at, Vector2(0.22, 0.3), 0.0)
	var clay := Color(0.66, 0.34, 0.21).lerp(Color(0.55, 0.3, 0.22), unit.z)
	var wave := sin(unit.x * PI)
	var shade := smoothstep(0.82, 1.0, unit.y - 0.1 * wave + 0.08)
	return clay * (0.66 + 0.42 * sqrt(absf(wave)) + 0.1 * _grain(at, 14.0)) * (1.0 - 0.55 * shade)


func _boards(at: Vector2) -> Color:
	var unit := _unit(at, Vector2(0.16, 100.0), 0.0)
	var wood := Color(0.42, 0.29, 0.18).lerp(Color(0.5, 0.37, 0.24), unit.z)
	var fibers := _grain(Vector2(at.x, 0.04 * at.y + 9.0 * unit.w), 45.0)
	return wood * (1.0 + 0.3 * fibers) * (1.0 - 0.6 * smoothstep(0.1, 0.04, unit.x))


func _glass(at: Vector2) -> Color:
	var sky := smoothstep(0.2, 3.4, at.y + 0.9 * _grain(at, 0.8))
	return Color(0.08, 0.1, 0.12).lerp(Color(0.3, 0.38, 0.45), sky)


func _paint(at: Vector2) -> Color:
	return Color(0.88, 0.87, 0.82) * (1.0 + 0.05 * _grain(at * Vector2(1, 0.05), 40.0))


func _iron(at: Vector2) -> Color:
	return Color(0.2, 0.22, 0.23) * (1.0 + 0.15 * _grain(at, 5.0))


## In rows of units: the place within one from 0 to 1, and two random numbers of its own.
func _unit(at: Vector2, size: Vector2, stagger: float = 0.5) -> Vector4:
	var place := at / size
	place.x += stagger * floorf(place.y)
	var cell := place.floor()
	var own := hash(Vector2i(cell))
	return Vector4(
		place.x - cell.x, place.y - cell.y, (own & 255) / 255.0, (own >> 8 & 255) / 255.0
	)


func _grain(at: Vector2, frequency: float) -> float:
	return _noise.get_noise_2dv(at * frequency)
