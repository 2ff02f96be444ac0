extends PanelContainer
## Rows of a title and a control.

@onready var _grid := GridContainer.new()


func _ready() -> void:
	_grid.columns = 2
	var margin := MarginContainer.new()
	for side: String in ["left", "right", "top", "bottom"]:
		margin.add_theme_constant_override("margin_" + side, 12)
	margin.add_child(_grid)
	add_child(margin)


func _add_link(title: String, scene: String) -> void:
	var button := Button.new()
	button.text = title
	button.pressed.connect(get_tree().change_scene_to_file.bind(scene))
	_add_row("" if _grid.has_node("go_to") else "go_to", button)


func _add_slider(owner_of_value: Object, property: String, low: float, high: float) -> HSlider:
	var slider := HSlider.new()
	slider.min_value = low
	slider.max_value = high
	slider.step = 0.001
	slider.custom_minimum_size = Vector2(180, 24)
	slider.value = owner_of_value.get(property)
	slider.value_changed.connect(func(value: float) -> void: owner_of_value.set(property, value))
	_add_row(property, slider)
	return slider


func _add_row(title: String, control: Control) -> void:
	var label := Label.new()
	label.text = title.capitalize()
	if title:
		control.name = title
	_grid.add_child(label)
	_grid.add_child(control)
