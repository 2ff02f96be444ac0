extends SceneTree
## Plays the timeline once along a fixed flight, for Godot's movie writer. The seconds are given
## after `--`.

const Timeline := preload("timeline.gd")

## At even steps of the film: the timeline, where the camera stands, and what it looks at, both from
## the middle of the first island.
const SHOTS: Array[Array] = [
	[0.04, Vector3(-4, 26, 68), Vector3(-3, 2, -22)],
	[0.14, Vector3(-7, 10, 29), Vector3(0, 4.5, -10)],
	[0.25, Vector3(-5, 5.5, 20), Vector3(0, 6, -6)],
	[0.41, Vector3(-3, 4.2, 18), Vector3(0, 6.4, -6)],
	[0.58, Vector3(-1, 3.9, 16.5), Vector3(0, 6.2, -6)],
	[0.72, Vector3(0.5, 3.9, 15.5), Vector3(0, 6.0, -6)],
	[0.86, Vector3(1, 4.8, 16.5), Vector3(0, 5.6, -6)],
	[1.0, Vector3(0.5, 7.5, 19.5), Vector3(0.5, 4.8, -6)],
]

var _timeline: Timeline
var _seconds := 0.0
var _played := 0.0


func _initialize() -> void:
	_seconds = OS.get_cmdline_user_args()[0].to_float()
	_timeline = (load("res://showcase.tscn") as PackedScene).instantiate()
	_timeline.playing = false
	_timeline.get_node("Controls").free()
	_timeline.get_node("Camera").set_script(null)
	root.add_child(_timeline)


func _process(delta: float) -> bool:
	var along := minf(_played / _seconds, 1.0) * (SHOTS.size() - 1)
	var middle := (_timeline.placer.get_child(0) as Node3D).position
	var camera: Camera3D = _timeline.get_node("Camera")
	camera.look_at_from_position(middle + _between(1, along), middle + _between(2, along))
	_timeline.time = _between(0, along)
	# However slow the machine is, each frame waits for all that it shows.
	_timeline.rebuild_now()
	_played += delta
	print("FILMED %.1f s" % _played)
	return _played > _seconds - delta / 2.0


func _between(column: int, along: float) -> Variant:
	var near: Array = [0, 1, -1, 2].map(
		func(step: int) -> Variant:
			return SHOTS[clampi(int(along) + step, 0, SHOTS.size() - 1)][column]
	)
	var share := along - int(along)
	if column == 0:
		return cubic_interpolate(near[0], near[1], near[2], near[3], share)
	return near[0].cubic_interpolate(near[1], near[2], near[3], share)
