extends PanelContainer
## A slider for each number of the building's look, and for its assembly, the hour and the wind.

const LANDS: Array[String] = ["Temperate", "Wet", "Dry", "Cold"]
const BUILD_SECONDS := 6.0

@export var building: AgedBuilding
@export var vines: VineGrower
@export var assembler: BuildingAssembler
@export var world: TimewornWorld

@onready var _grid := GridContainer.new()
@onready var _report := Label.new()


func _ready() -> void:
	_grid.columns = 2
	var margin := MarginContainer.new()
	for side: String in ["left", "right", "top", "bottom"]:
		margin.add_theme_constant_override("margin_" + side, 12)
	margin.add_child(_grid)
	add_child(margin)
	var look := building.look
	_add_slider(world, "hour", 0.0, 24.0)
	_add_slider(world, "wind_strength", 0.0, 2.0)
	for property: String in ["age", "wear", "grime", "missing", "vine", "stain", "glow"]:
		_add_slider(look, property, 0.0, 1.0)
	_add_slider(look, "hue", -0.5, 0.5)
	_add_slider(look, "value", 0.0, 2.0)
	_add_slider(look, "seed", 0.0, 31.0).step = 1.0
	var lands := OptionButton.new()
	for land in LANDS:
		lands.add_item(land)
	lands.selected = look.land
	lands.item_selected.connect(look.set_land)
	_add_row("land", lands)
	for property: String in ["stepped", "weeds", "pergolas"]:
		var box := CheckBox.new()
		box.button_pressed = vines.get(property)
		box.toggled.connect(func(is_on: bool) -> void: vines.set(property, is_on))
		_add_row(property, box)
	_add_slider(assembler, "progress", 0.0, 1.0)
	var build := Button.new()
	build.text = "Play"
	build.pressed.connect(assembler.play.bind(BUILD_SECONDS))
	_add_row("build", build)
	building.parts_changed.connect(_follow_assembler)
	_report.autowrap_mode = TextServer.AUTOWRAP_WORD
	_add_row("vine_number", _report)
	look.changed.connect(_follow_look)
	_follow_look()


## Age moves three other sliders, and wear moves age.
func _follow_look() -> void:
	_report.text = vines.vine_report
	for property: String in ["age", "wear", "grime", "missing"]:
		(_grid.get_node(property) as HSlider).set_value_no_signal(building.look.get(property))


func _follow_assembler() -> void:
	(_grid.get_node("progress") as HSlider).set_value_no_signal(assembler.progress)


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
	control.name = title
	_grid.add_child(label)
	_grid.add_child(control)
