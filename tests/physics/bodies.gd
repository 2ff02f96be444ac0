extends "../support/case.gd"
## Runs on Godot Physics and on Jolt.

const SPOT = Vector3(2, 3.6, 2)


func _ray(from, to):
	await get_tree().physics_frame
	await get_tree().physics_frame
	var space = get_viewport().find_world_3d().direct_space_state
	return space.intersect_ray(PhysicsRayQueryParameters3D.create(from, to))


func test_collision_follows_the_parts_and_the_node():
	var building = aged(Shapes.hut(), {}, self, {"rubble": false})
	var probe = func(point): return await _ray(point + Vector3.BACK, point + Vector3.FORWARD * 0.02)
	equal(await probe.call(SPOT), {}, "a hit with collision off")
	building.use_collision = true
	var hit = await probe.call(SPOT)
	equal([hit.get("collider"), hit.get("shape")], [building, building.find_part(SPOT)], "the hit")
	building.look.missing = doom(building, SPOT) + 0.01
	equal(await probe.call(SPOT), {}, "a hit where the wall has gone")
	building.look.missing = 0
	building.transform = Transform3D(Basis.from_scale(Vector3(-1, 2, 2)), Vector3(30, 0, 0))
	hit = await probe.call(building.transform * SPOT)
	near(
		hit.get("position", Vector3.INF).distance_to(building.transform * SPOT), 0, 0.01, "the gap"
	)
	remove_child(building)
	equal(await probe.call(building.transform * SPOT), {}, "a hit after it left")
	building.free()


func test_a_trigger_may_bring_the_walls_down():
	var building = aged(Shapes.hut(), {}, self, {"use_collision": true, "rubble": false})
	doom(building, SPOT)
	var area = Area3D.new()
	area.position = SPOT
	area.add_child(CollisionShape3D.new())
	area.get_child(0).shape = SphereShape3D.new()
	area.body_entered.connect(func(_body): building.look.missing = 1)
	add_child(area)
	await until(func(): return building.look.missing == 1, "the area sees the building")
	equal(await _ray(SPOT + Vector3.BACK, SPOT + Vector3.FORWARD * 0.1), {}, "a hit")


func test_it_may_be_freed_in_the_physics_frame_that_ruins_it():
	var building = aged(Shapes.hut(), {}, self, {"use_collision": true})
	check(await _ray(SPOT + Vector3.BACK, SPOT + Vector3.FORWARD * 0.1), "it has no collision")
	building.look.missing = 0.1
	building.free()
	equal(await _ray(SPOT + Vector3.BACK, SPOT + Vector3.FORWARD * 0.1), {}, "a hit")


func test_the_body_follows_its_viewport_into_another_world():
	# The engine says this of any viewport that gives up its own world.
	expect_log('"scenario" is null', false)
	var view = SubViewport.new()
	view.own_world_3d = true
	add_child(view)
	var building = aged(Shapes.hut(), {}, view, {"use_collision": true})
	var ray = PhysicsRayQueryParameters3D.create(SPOT + Vector3.BACK, SPOT + Vector3.FORWARD * 0.1)
	var kept = World3D.new()
	for change in [["own_world_3d", false], ["world_3d", kept], ["world_3d", World3D.new()]]:
		view.set(change[0], change[1])
		await get_tree().physics_frame
		await get_tree().physics_frame
		var hit = view.find_world_3d().direct_space_state.intersect_ray(ray)
		equal(hit.get("collider"), building, "the hit after setting " + change[0])
	equal(kept.direct_space_state.intersect_ray(ray), {}, "a hit in the world that it left")


func test_rays_name_the_parts_after_many_have_gone_and_come_back():
	var building = aged(Shapes.hut(), {}, self, {"use_collision": true})
	doom(building, SPOT)
	for missing in [1.0, 0.0]:
		building.look.missing = missing
		var hit = await _ray(SPOT + Vector3.BACK, SPOT + Vector3.FORWARD * 0.1)
		equal(hit.get("shape"), null if missing else building.find_part(SPOT), "the part")


func test_only_pergola_posts_collide():
	var grower = vined(aged(Shapes.hut(), {"vine": 1.0}))
	var ray = PhysicsRayQueryParameters3D.new()
	var space = grower.get_world_3d().direct_space_state
	var count = 0
	grower.pergolas = true
	for seed_number in 200:
		grower.get_parent().look.seed = seed_number
		grower.rebuild_now()
		count += int(not grower.get_pergola_posts().is_empty())
	between(count, 50, 90, "the pergolas at 200 doors")
	while grower.get_pergola_posts().is_empty():
		grower.get_parent().look.seed += 4
	var post = grower.get_pergola_posts()[0].origin
	for row in [[post.x, 0.0, true], [0.0, 0.0, false], [2.0, 0.0, false], [post.x, 0.5, false]]:
		grower.get_parent().look.wear = row[1]
		await get_tree().physics_frame
		await get_tree().physics_frame
		ray.from = Vector3(row[0], 1.0, 9.0)
		ray.to = Vector3(row[0], 1.0, 0.0)
		equal(space.intersect_ray(ray).get("collider") == grower, row[2], "a hit at %s" % [row])
	grower.pergolas = false
	grower.get_parent().look.wear = 0.0
	grower.rebuild_now()
	equal(grower.get_pergola_posts(), [], "the posts with the switch off")
