extends Node
## Prints the state of a game's building in the first physics frame, and quits.


func _physics_process(_delta):
	var building = get_tree().current_scene.find_children("*", "AgedBuilding", true, false)[0]
	var ray = PhysicsRayQueryParameters3D.create(Vector3(30, 0.3, 0), Vector3(0, 0.3, 0))
	var hit = building.get_world_3d().direct_space_state.intersect_ray(ray)
	var found = {
		"standing": building.get_standing_parts(),
		"kinds": building.found_surfaces,
		"error": building.get_last_error(),
		"solid": hit.get("collider") == building and not building.is_baking(),
		"vines": building.get_node("VineGrower").get_growth_info().get("leaves", 0),
		"baked": AgedBuilding.get_bake_count(),
		"texture": load("res://wall.png").get_class(),
	}
	print("first frame: ", JSON.stringify(found))
	set_physics_process(false)
	get_tree().quit()
