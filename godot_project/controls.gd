extends "panel.gd"
## A slider for each number of the building's look, and for its assembly, the hour and the weather.

const LANDS: Array[String] = ["Temperate", "Wet", "Dry", "Cold"]
const BUILD_SECONDS := 6.0

@export var building: AgedBuilding
@export var vines: VineGrower
@export var assembler: BuildingAssembler
@export var world: TimewornWorld

@onready var _report := Label.new()


func _ready() -> void:
	super()
	var look := building.look
	_add_slider(world, "hour", 0.0, 24.0)
	_add_slider(world, "wind_strength", 0.0, 2.0)
	_add_slider(world, "rain", 0.0, 1.0)
	_add_slider(world, "snow", 0.0, 1.0)
	for property: String in ["age", "wear", "grime", "missing", "vine", "stain", "burn", "glow"]:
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
	_add_link("The street", "res://street.tscn")
	_add_link("The islands", "res://showcase.tscn")
	_add_link("Throw stones", "res://walk.tscn")
	look.changed.connect(_follow_look)
	_follow_look()


## Age moves three other sliders, and wear moves age.
func _follow_look() -> void:
	_report.text = vines.vine_report
	for property: String in ["age", "wear", "grime", "missing"]:
		(_grid.get_node(property) as HSlider).set_value_no_signal(building.look.get(property))


func _follow_assembler() -> void:
	(_grid.get_node("progress") as HSlider).set_value_no_signal(assembler.progress)
