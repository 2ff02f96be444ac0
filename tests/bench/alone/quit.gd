extends "../../support/bench.gd"


## Gives the time at which the test ends, and the runner quits.
func test_while_baking():
	var building = AgedBuilding.new()
	building.add_child(Shapes.dense_ball())
	# Not below the test, which is freed before the runner quits.
	get_parent().add_child(building)
	await until(building.is_baking, "it bakes")
	await get_tree().create_timer(float(OS.get_environment("TIMEWORN_QUIT_AFTER"))).timeout
	answer(Time.get_unix_time_from_system())
