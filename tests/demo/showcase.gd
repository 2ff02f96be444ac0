extends "../support/case.gd"
## Runs in the demo's project.


func _standing_walls(house):
	var is_wall = func(part): return house.get_part_info(part).role == "wall"
	var standing = Array(house.get_standing_parts()).filter(is_wall)
	return standing.size() / float(range(house.get_part_count()).filter(is_wall).size())


func test_the_timeline_runs_from_bare_ground_to_ruin():
	var demo = load(ProjectSettings.get_setting("application/run/main_scene")).instantiate()
	var view = SubViewport.new()
	view.render_target_update_mode = SubViewport.UPDATE_DISABLED
	add_child(view)
	view.add_child(demo)
	var controls = demo.get_node("Controls")
	controls.find_child("playing", true, false).button_pressed = false
	var islands = demo.placer.get_children()
	equal(islands.map(func(island): return island.grass.land), [0, 1, 2, 3], "the lands")
	equal(demo.placer.get_last_error(), "", "the placer's error")
	for stage_of in [[0.0, 0.0, 0.0, false], [0.42, 1.0, 1.0, true], [1.0, 0.1, 0.9, false]]:
		controls.find_child("time", true, false).value = stage_of[0]
		demo.rebuild_now()
		equal(demo.world.is_night(), stage_of[3], "the night at %s" % stage_of[0])
		for island in islands:
			equal(island.grass.get_last_error(), "", "the grass's error")
			for house in island.houses:
				var share = _standing_walls(house)
				between(share, stage_of[1], stage_of[2], "what stands at %s" % stage_of[0])
				var box = AABB(house.global_position - Vector3.ONE, Vector3.ONE * 2.0)
				var is_grassy = island.grass.get_blade_positions(box).size() > 0
				equal(is_grassy, stage_of[0] == 0.0, "grass on its lot at %s" % stage_of[0])
				var is_green = house.get_node("Vines").get_leaves().size() > 0
				equal(is_green, stage_of[0] == 1.0, "its vines at %s" % stage_of[0])
