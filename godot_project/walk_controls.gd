extends "panel.gd"
## Says what the keys do.

const HELP: Dictionary[String, String] = {
	"walk": "W, A, S and D",
	"throw": "Left click",
	"mend": "Right click, or R for all",
	"free_the_mouse": "Esc",
}


func _ready() -> void:
	super()
	for title in HELP:
		var label := Label.new()
		label.text = HELP[title]
		_add_row(title, label)
	_add_link("The street", "res://street.tscn")
