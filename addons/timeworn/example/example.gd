@tool
extends Node3D
## Run this scene and drag the slider. To age your own model, put it in the place of House.

## Compatibility adds a light that has shadows after tonemapping, which makes it far brighter.
const COMPATIBILITY_SUN_SHARE: float = 0.25

@onready var _building: AgedBuilding = $Building
@onready var _neighbor: AgedBuilding = $Neighbor
@onready var _slider: HSlider = $Panel/Row/Age
@onready var _sun: DirectionalLight3D = $Sun


func _ready() -> void:
	if not Engine.is_editor_hint():
		_slider.set_value_no_signal(_building.age)
	_sun.light_energy *= _sun_share()


func _notification(what: int) -> void:
	# The scene is saved with the energy that the other renderers need.
	if what == NOTIFICATION_EDITOR_PRE_SAVE:
		_sun.light_energy /= _sun_share()
	elif what == NOTIFICATION_EDITOR_POST_SAVE:
		_sun.light_energy *= _sun_share()


func _sun_share() -> float:
	var compatibility: bool = RenderingServer.get_current_rendering_method() == "gl_compatibility"
	return COMPATIBILITY_SUN_SHARE if compatibility else 1.0


func _on_age_value_changed(age: float) -> void:
	_building.age = age
	_neighbor.age = age
