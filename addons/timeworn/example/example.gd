extends Node3D
## Run this scene and drag the slider. To age your own model, put it in the place of House.

@onready var _building: AgedBuilding = $Building
@onready var _slider: HSlider = $Panel/Row/Age


func _ready() -> void:
	_slider.set_value_no_signal(_building.age)


func _on_age_value_changed(age: float) -> void:
	_building.age = age
