extends SceneTree
## Runs one suite as a game: godot --script main.gd -- SUITE [FILTER]

const Runner = preload("runner.gd")


func _initialize():
	root.add_child.call_deferred(Runner.new())
