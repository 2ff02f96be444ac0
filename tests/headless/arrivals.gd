extends "../support/case.gd"
## What comes with a scene is finished before its first frame, and what comes later is spread over
## frames.

const QUITTER = """
extends SceneTree
func _process(_delta):
	if root.get_child_count() == 0:
		TimewornCache.set_folder("")
		var ball = MeshInstance3D.new()
		ball.mesh = SphereMesh.new()
		ball.mesh.radial_segments = 500
		ball.mesh.rings = 400
		ball.scale *= 20
		root.add_child(AgedBuilding.new())
		root.get_child(0).add_child(ball)
	return root.get_child(0).is_baking() and root.get_child(0).get_bake_progress() < 1
"""


func _exit_tree():
	TimewornCache.set_folder("")


func _building(number):
	var texture = {"albedo_texture": Shapes.texture(number, Color.GRAY, Color.WHITE, 64)}
	var size = Vector3(5 + number / 4.0, 4, 4)
	var building = AgedBuilding.new()
	building.look = look({"age": 0.7})
	building.use_collision = true
	building.position.x = number * 20
	building.add_child(
		Shapes.box(size, Vector3.UP * 2, Shapes.material("Wall", Color.WHITE, texture))
	)
	building.add_child(VineGrower.new())
	return building


## Saves a level, whose results are then on disk and not in memory.
func _cached_level(count):
	TimewornCache.set_folder(scratch("arrivals"))
	var level = Shapes.group(range(count).map(_building))
	TimewornCache.warm_up(level)
	var path = save_scene(level, "arrivals.scn")
	level.free()
	TimewornCache.flush()
	TimewornCache.release_unused()
	return path


func _is_solid(building):
	var from = building.position + Vector3(0, 0.3, 9)
	var ray = PhysicsRayQueryParameters3D.create(from, from + Vector3.FORWARD * 18)
	return building.get_world_3d().direct_space_state.intersect_ray(ray).get("collider") == building


func _finished(level):
	return level.get_children().filter(
		func(one):
			return not one.is_baking() and one.get_child(1).get_growth_info() and _is_solid(one)
	)


func test_a_cached_scene_is_finished_before_its_first_frame():
	var path = _cached_level(3)
	var made = [AgedBuilding.get_bake_count(), VineGrower.get_growth_count()]
	get_tree().change_scene_to_file(path)
	await until(func(): return get_tree().current_scene, "the scene has changed")
	equal(_finished(get_tree().current_scene).size(), 3, "the finished buildings")
	equal([AgedBuilding.get_bake_count(), VineGrower.get_growth_count()], made, "what was made")
	get_tree().unload_current_scene()


func test_later_arrivals_are_spread_and_each_is_whole_when_it_says_so():
	var level = load(_cached_level(6)).instantiate()
	await frames(2)
	var solid = []
	for building in level.get_children():
		building.rebuilt.connect(func(): solid.append(_is_solid(building)))
	add_child(level)
	await frames()
	equal(_finished(level).size(), 0, "the buildings finished in the first frame")
	check(level.get_children().all(func(one): return one.is_baking()), "one doesn't say so")
	await until(func(): return _finished(level).size() == 6, "all are finished")
	equal(solid, [true, true, true, true, true, true], "the collision at each `rebuilt`")


func test_a_scene_that_is_not_cached_doesnt_wait_for_its_bakes():
	var level = Shapes.group([_building(40)])
	var path = save_scene(level, "uncached.scn")
	level.free()
	get_tree().change_scene_to_file(path)
	await until(func(): return get_tree().current_scene, "the scene has changed")
	check(get_tree().current_scene.get_child(0).is_baking(), "it was waited for")
	get_tree().unload_current_scene()


func test_the_collision_of_a_large_building_is_spread():
	var ball = SphereMesh.new()
	ball.radius = 4
	ball.height = 8
	ball.radial_segments = 200
	ball.rings = 160
	var building = aged(Shapes.node(ball))
	building.use_collision = true
	check(building.is_baking(), "it was made at once")
	await until(func(): return not building.is_baking(), "it is made")
	check(_is_solid(building), "a ray passes")


func test_warming_up_needs_a_node():
	expect_log("TimewornCache.warm_up: the node is null")
	var before = AgedBuilding.get_bake_count()
	TimewornCache.warm_up(null)
	equal(AgedBuilding.get_bake_count(), before, "the bakes")


func test_a_game_quits_cleanly_during_a_large_bake():
	FileAccess.open(scratch("quitter.gd"), FileAccess.WRITE).store_string(QUITTER)
	var args = ["--headless", "--path", ProjectSettings.globalize_path("res://")]
	var said = []
	var status = OS.execute(
		OS.get_executable_path(), args + ["-s", scratch("quitter.gd")], said, true
	)
	equal([status, "ERROR" in said[0]], [0, false], "the exit of %s" % said)
