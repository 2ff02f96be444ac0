@tool
extends Node3D
## Run this scene and drag the slider. To age your own model, put it in the place of House.

## Compatibility adds a light that has shadows after tonemapping, which makes it far brighter.
const COMPATIBILITY_SUN_ENERGY: float = 0.25

@onready var _building: AgedBuilding = $Building
@onready var _slider: HSlider = $Panel/Row/Age
@onready var _sun: DirectionalLight3D = $Sun


func _ready() -> void:
	if not Engine.is_editor_hint():
		_slider.set_value_no_signal(_building.age)
	if RenderingServer.get_current_rendering_method() == "gl_compatibility":
		# In the server, so that the editor doesn't save it.
		var energy: RenderingServer.LightParam = RenderingServer.LIGHT_PARAM_ENERGY
		RenderingServer.light_set_param(_sun.get_base(), energy, COMPATIBILITY_SUN_ENERGY)


func _on_age_value_changed(age: float) -> void:
	_building.age = age
