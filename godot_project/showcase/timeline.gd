@tool
extends Node3D
## Takes four islands from bare ground to overgrown ruin, through a day, a night and another day.

signal time_changed

const Island := preload("island.gd")
const Sea := preload("sea.gd")

const SECONDS := 48.0
## The hour at shares of the timeline. The night comes while the villages are at their peak.
const CLOCK: Array[Vector2] = [
	Vector2(0.0, 8.5),
	Vector2(0.29, 15.0),
	Vector2(0.37, 19.3),
	Vector2(0.47, 28.7),
	Vector2(0.54, 32.0),
	Vector2(1.0, 38.8),
]

@export var world: TimewornWorld
@export var placer: IslandPlacer
## From bare ground (0) through building, peak and decline to overgrown ruin (1).
@export_range(0.0, 1.0, 0.001) var time := 0.0:
	set = set_time
@export var playing := true


func _ready() -> void:
	placer.rebuild_now()
	add_child(Sea.new())
	set_time(time)


func _process(delta: float) -> void:
	if playing and not Engine.is_editor_hint() and not _is_baking():
		time = fmod(time + delta / SECONDS, 1.0)


func set_time(share: float) -> void:
	time = clampf(share, 0.0, 1.0)
	if not is_node_ready():
		return
	for island: Island in placer.get_children():
		island.show_time(time)
	for leg in CLOCK.size() - 1:
		var from := CLOCK[leg]
		var to := CLOCK[leg + 1]
		if time >= from.x and time <= to.x:
			world.hour = fmod(remap(time, from.x, to.x, from.y, to.y), 24.0)
	time_changed.emit()


## Returns when all of it shows.
func rebuild_now() -> void:
	for island: Island in placer.get_children():
		island.rebuild_now()


func _is_baking() -> bool:
	for island: Island in placer.get_children():
		if island.houses.any(func(house: AgedBuilding) -> bool: return house.is_baking()):
			return true
	return false
