@tool
extends BuildingBatch
## Lays a street of the kit's pieces along X, from kept at its start to abandoned at its end.

const Catalog := preload("kit/catalog.gd")
const Layout := preload("kit/layout.gd")
const Walls := preload("kit/wall_pieces.gd")

## From the middle of the street to the house fronts, in meters.
const HALF_WIDTH := 5.5
## Each side's lots: bays, storeys, pitch, and 1 if the gable faces the street. No bays is a yard.
const LOTS: Array[Array] = [
	[
		Vector4i(3, 2, 45, 0),
		Vector4i(3, 2, 45, 1),
		Vector4i(2, 3, 30, 0),
		Vector4i(3, 2, 45, 1),
		Vector4i(3, 2, 45, 0),
		Vector4i(3, 1, 45, 1),
		Vector4i(3, 2, 30, 0),
		Vector4i.ZERO,
		Vector4i(3, 2, 45, 1),
	],
	[
		Vector4i(3, 2, 30, 1),
		Vector4i(3, 1, 45, 0),
		Vector4i(3, 2, 45, 1),
		Vector4i(4, 2, 30, 0),
		Vector4i.ZERO,
		Vector4i(2, 3, 45, 1),
		Vector4i(3, 2, 45, 0),
		Vector4i(3, 2, 30, 1),
	],
]
const LENGTH := 62.0
const GAP := 1.3

var catalog := Catalog.new()


func _ready() -> void:
	var dice := RandomNumberGenerator.new()
	dice.seed = 5
	for side in LOTS.size():
		var x := 0.0
		for lot: Vector4i in LOTS[side]:
			var layout := Layout.new(catalog, dice.randi())
			var size := _lay_out(layout, lot, x / LENGTH)
			var place := Transform3D(Basis(Vector3.UP, lot.w * PI / 2.0), Vector3.ZERO)
			place.origin.z = -HALF_WIDTH - size.y / 2.0 - dice.randf_range(0.0, 0.9)
			place = place.rotated(Vector3.UP, side * PI)
			place.origin.x = x + size.x / 2.0
			var look := _look(place.origin.x / LENGTH, dice)
			add_pieces(layout.models, layout.places, global_transform * place, look)
			x += size.x + GAP


## Gives the lot's length along the street, and its depth.
func _lay_out(layout: Layout, lot: Vector4i, along: float) -> Vector2:
	if lot.x == 0:
		layout.yard_wall(along > 0.6)
		return Vector2(Walls.WIDTH * (2.0 + Walls.CANT * sqrt(2.0)) - GAP, 0.0)
	layout.house(lot.x, lot.y, lot.z, 3 * lot.w)
	var size := Vector2(lot.x * Walls.WIDTH, Catalog.SPAN)
	return Vector2(size.y, size.x) if lot.w == 1 else size


func _look(along: float, dice: RandomNumberGenerator) -> BuildingLook:
	var look := BuildingLook.new()
	look.seed = dice.randi_range(0, 2047)
	look.age = along * 1.15 - 0.03
	look.missing += 0.35 * smoothstep(0.78, 1.0, along)
	look.vine = smoothstep(0.15, 0.95, along)
	look.glow = 1.0 - smoothstep(0.45, 0.7, along)
	look.hue = dice.randf_range(-0.016, 0.016)
	look.value = dice.randf_range(0.72, 1.0)
	return look
