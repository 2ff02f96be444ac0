@tool
extends Node3D
## An island of one land, with grass, scenery and a village. Its parts have no owner, so they
## aren't saved.

const Ground := preload("ground.gd")
const Houses := preload("houses.gd")
const Scenery := preload("scenery.gd")
const Sea := preload("sea.gd")

## Each land's lots: the bearing from the back of the green in degrees, the distance, and the house.
const LOTS: Array[Array] = [
	[Vector3(-24, 10.4, 0), Vector3(31, 10.8, 1), Vector3(-82, 10.8, 2), Vector3(90, 10.6, 0)],
	[Vector3(8, 9.6, 2), Vector3(-58, 9.8, 1), Vector3(76, 9.8, 1)],
	[Vector3(-44, 9.8, 2), Vector3(24, 9.8, 2), Vector3(100, 9.6, 1), Vector3(-112, 10.2, 2)],
	[Vector3(40, 10.2, 0), Vector3(-36, 9.4, 1), Vector3(-104, 10.0, 0)],
]
## Each land's hue and value for its houses, and the most vines that they get.
const LOOKS: Array[Vector3] = [
	Vector3(0, 1, 0.85), Vector3(0.03, 0.62, 1), Vector3(0.02, 1.15, 0.4), Vector3(-0.01, 0.66, 0.5)
]
## The timeline's shares at which the first house starts, is built, is left, and is a ruin.
const STAGES: Array[float] = [0.04, 0.22, 0.46, 0.88]
## How much each of a village's houses loses in the end.
const RUINS: Array[float] = [0.78, 0.97, 0.72, 0.88]
## The last house is this much later.
const STAGGER := 0.09

@export_enum("Temperate", "Wet", "Dry", "Cold") var land := 0
@export var radius := 24.0

var grass := GrassGrower.new()
var houses: Array[AgedBuilding] = []

## They take the paths back.
var _weeds := GrassGrower.new()


func _ready() -> void:
	var paths: Array[Vector4] = [Vector4(0.0, 0.0, 3.0 - 2.0 * land, radius)]
	for lot: Vector3 in LOTS[land]:
		var house := _add_house(lot)
		paths.append(Vector4(0.0, 0.5, house.position.x * 0.8, house.position.z * 0.8))
	var shape := Ground.new(land, radius, paths)
	var ground := _add_mesh(shape.mesh())
	add_child(Sea.new(shape.shallows()))
	var scenery := _add_mesh(Scenery.new().mesh(shape, land))
	var masks := shape.masks(ground.get_aabb())
	for grower: GrassGrower in [grass, _weeds]:
		grower.land = land
		grower.min_height = 0.6
		grower.view_distance = 190.0
		grower.flowers = 0.5
		grower.density_mask = masks.pop_front()
		ground.add_child(grower)
		grower.obstacles = [grower.get_path_to(scenery)]
	if land == BuildingLook.LAND_COLD:
		grass.max_height = 5.0
		# Or the tufts in the snow would be white.
		grass.color_override = 0.92
		grass.color = Color("8f8560")
	_weeds.color_override = 0.92
	_weeds.color = shape.turf_color()


## From bare ground (0) to overgrown ruin (1).
func show_time(time: float) -> void:
	var wild := smoothstep(STAGES[2], 1.0, time)
	grass.blade_height = lerpf(0.24, 0.46, wild)
	_weeds.visible = wild > 0.1
	_weeds.blade_height = 0.42 * inverse_lerp(0.1, 1.0, wild)
	for index in houses.size():
		var own := time - STAGGER * fposmod(index * 0.3 + land * 0.13, 1.0)
		var decline := clampf(inverse_lerp(STAGES[2], STAGES[3], own), 0.0, 1.0)
		var look := houses[index].look
		look.age = lerpf(0.07, 1.0, decline)
		look.missing = lerpf(look.missing, RUINS[index], smoothstep(0.5, 1.0, decline))
		look.vine = smoothstep(0.05, 0.8, decline) * LOOKS[land].z
		look.glow = 1.0 - smoothstep(0.2, 0.6, decline)
		var assembler: BuildingAssembler = houses[index].get_node("Assembler")
		assembler.progress = inverse_lerp(STAGES[0], STAGES[1], own)


## Returns when all of it shows.
func rebuild_now() -> void:
	for house in houses:
		(house.get_node("Vines") as VineGrower).rebuild_now()
	grass.rebuild_now()
	_weeds.rebuild_now()


func _add_house(lot: Vector3) -> AgedBuilding:
	var house := AgedBuilding.new()
	house.look = BuildingLook.new()
	house.look.land = land
	house.look.hue = LOOKS[land].x
	house.look.value = LOOKS[land].y - 0.06 * houses.size()
	# Seeds that are four apart share a growth of vines, and fall differently.
	house.look.seed = int(lot.z) + 4 * (land + 4 * houses.size())
	house.rotation_degrees.y = -lot.x
	house.position = Vector3.UP * Ground.GREEN - house.basis.z * lot.y
	var model := MeshInstance3D.new()
	model.mesh = Houses.mesh(int(lot.z))
	var vines := VineGrower.new()
	vines.name = "Vines"
	var assembler := BuildingAssembler.new()
	assembler.name = "Assembler"
	assembler.flying_share = 0.06
	assembler.swing = 0.4
	assembler.push = 0.5
	assembler.turn = 50.0
	for child: Node in [model, vines, assembler]:
		house.add_child(child)
	add_child(house)
	houses.append(house)
	return house


func _add_mesh(mesh: Mesh) -> MeshInstance3D:
	var instance := MeshInstance3D.new()
	instance.mesh = mesh
	add_child(instance)
	return instance
