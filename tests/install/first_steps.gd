extends "../support/case.gd"
## Runs in an empty project into which the package was unzipped.


func test_a_house_gets_old():
	var view = stage()
	var building = AgedBuilding.new()
	building.add_child(Shapes.house())
	view.add_child(building)
	view.frame(building)
	await building.rebuilt
	var fresh = await view.picture()
	building.look = load("res://addons/timeworn/presets/decayed.tres")
	between(Pictures.compare(fresh, await view.picture()).changed, 0.5, 1, "the aged share")
	equal(building.get_last_error(), "", "the error")
	var bare = await view.picture()
	building.add_child(VineGrower.new())
	await building.get_child(1).rebuilt
	between(Pictures.compare(bare, await view.picture()).changed, 0.15, 1, "the overgrown share")
