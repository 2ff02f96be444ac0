extends "panel.gd"
## Sliders for the whole street.

@export var town: BuildingBatch
@export var world: TimewornWorld


func _ready() -> void:
	super()
	_add_slider(world, "hour", 0.0, 24.0)
	_add_slider(world, "wind_strength", 0.0, 2.0)
	_add_slider(world, "rain", 0.0, 1.0)
	_add_slider(world, "snow", 0.0, 1.0)
	_add_slider(town, "age", 0.0, 1.0)
	_add_slider(town, "age_spread", 0.0, 2.0)
	_add_link("The house", "res://house.tscn")
	_add_link("The islands", "res://showcase.tscn")
	_add_link("Throw stones", "res://walk.tscn")
