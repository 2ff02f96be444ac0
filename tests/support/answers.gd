@tool
extends RefCounted
## What the editor and the game must agree on.


static func gather(case, age):
	var view = case.stage()
	var numbers = {"age": age, "seed": 987654321, "stain": 0.3, "land": BuildingLook.LAND_WET}
	var building = case.aged(case.Shapes.house(), numbers, view)
	var vines = case.vined(building)
	view.frame(building)
	var look = building.look
	return {
		"numbers":
		[look.pack(), look.get_vine_number(), building.get_bake_info(), building.found_surfaces],
		"vines": [vines.get_growth_info(), hash(vines.get_stems()), hash(vines.get_leaves())],
		"picture": await view.picture(),
	}
