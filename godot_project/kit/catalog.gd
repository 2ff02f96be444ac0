@tool
extends RefCounted
## Every piece of the kit for streets, by its name.

const Palette := preload("palette.gd")
const Walls := preload("wall_pieces.gd")
const Roofs := preload("roof_pieces.gd")

## A house is two bays deep, under a roof of one of these pitches.
const SPAN := 2.0 * Walls.WIDTH
const PITCHES: Array[int] = [45, 30]
## How far a roof reaches past its gable, in meters.
const VERGE := 0.4

var pieces: Dictionary[String, Mesh] = {}


func _init() -> void:
	var palette := Palette.new()
	var walls := Walls.new(palette)
	var roofs := Roofs.new(palette)
	pieces = {
		"wall_plain": walls.plain(),
		"wall_window": walls.window(),
		"wall_door": walls.door(),
		"wall_canted": walls.canted(),
		"wall_broken_high": walls.broken(Vector2(2.1, 1.5)),
		"wall_broken_low": walls.broken(Vector2(1.5, 1.05)),
		"plinth": walls.plinth(),
		"plinth_canted": walls.plinth(Walls.WIDTH * Walls.CANT),
		"band": walls.band(),
		"floor": walls.floor_slab(Vector2(Walls.WIDTH, SPAN - 0.4)),
		"ridge": roofs.ridge(Walls.WIDTH),
		"ridge_end": roofs.ridge(Walls.WIDTH + VERGE),
	}
	for storeys in range(1, 4):
		var height := Walls.PLINTH + storeys * Walls.HEIGHT
		pieces["corner_%d" % storeys] = walls.corner(height - 0.1)
		pieces["downpipe_%d" % storeys] = walls.downpipe(height)
	for pitch in PITCHES:
		var run := SPAN / 2.0 + Roofs.EAVE
		pieces["gable_%d" % pitch] = roofs.gable(SPAN, pitch, false)
		pieces["chimney_%d" % pitch] = roofs.chimney(SPAN / 2.0 * tan(deg_to_rad(pitch)) + 1.2)
		pieces["slope_%d" % pitch] = roofs.slope(Walls.WIDTH, run, pitch)
		pieces["slope_end_%d" % pitch] = roofs.slope(Walls.WIDTH + VERGE, run, pitch, VERGE + 0.05)
	for title in pieces:
		pieces[title].resource_name = title
