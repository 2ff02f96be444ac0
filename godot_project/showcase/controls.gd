extends "../panel.gd"
## The timeline, the wind, and a way to each island.

const Timeline := preload("timeline.gd")
const OrbitCamera := preload("../orbit_camera.gd")

@export var timeline: Timeline
@export var camera: OrbitCamera

@onready var _playing := CheckBox.new()


func _ready() -> void:
	super()
	_add_slider(timeline, "time", 0.0, 1.0).drag_started.connect(_pause)
	_add_slider(timeline.world, "hour", 0.0, 24.0).drag_started.connect(_pause)
	_playing.button_pressed = timeline.playing
	_playing.toggled.connect(func(is_on: bool) -> void: timeline.playing = is_on)
	_add_row("playing", _playing)
	_add_slider(timeline.world, "wind_strength", 0.0, 2.0)
	var views := OptionButton.new()
	views.add_item("All islands")
	for island in timeline.placer.get_children():
		views.add_item(island.name)
	views.item_selected.connect(_visit.bind(camera.target, camera.distance, camera.tilt))
	_add_row("look_at", views)
	_add_link("The house", "res://house.tscn")
	_add_link("The street", "res://street.tscn")
	timeline.time_changed.connect(_follow_timeline)


func _pause() -> void:
	_playing.button_pressed = false


## The first view has the other arguments.
func _visit(view: int, target: Vector3, distance: float, tilt: float) -> void:
	if view > 0:
		target = (timeline.placer.get_child(view - 1) as Node3D).position + Vector3(0, 5, -3)
		distance = 25.0
		tilt = 0.03
	var flight := create_tween().set_parallel().set_trans(Tween.TRANS_SINE)
	flight.tween_property(camera, "target", target, 1.5)
	flight.tween_property(camera, "distance", distance, 1.5)
	flight.tween_property(camera, "tilt", tilt, 1.5)


func _follow_timeline() -> void:
	(_grid.get_node("time") as HSlider).set_value_no_signal(timeline.time)
	(_grid.get_node("hour") as HSlider).set_value_no_signal(timeline.world.hour)
