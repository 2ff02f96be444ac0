extends "../support/case.gd"
## A building with `use_collision` is solid before its bake, and where its door has swung to.


func _collider(from, to):
	var ray = PhysicsRayQueryParameters3D.create(from, to)
	return get_viewport().find_world_3d().direct_space_state.intersect_ray(ray).get("collider")


func test_it_is_solid_in_every_frame_until_its_ruin_takes_over():
	# With no body near, it would wait for a frame that has time.
	var player = CharacterBody3D.new()
	player.position = Vector3(8, 1, 3)
	player.add_child(CollisionShape3D.new())
	player.get_child(0).shape = SphereShape3D.new()
	add_child(player)
	await frames(2)
	await get_tree().physics_frame
	await frames()
	var building = AgedBuilding.new()
	building.use_collision = true
	building.look = look({"missing": 1.0})
	building.position.x = 7
	building.scale *= 2
	building.add_child(Shapes.box(Vector3(3.13, 3, 2), Vector3.UP * 1.5))
	add_child(building)
	var foot = [Vector3(7, 0.1, 9), Vector3(7, 0.1, -9)]
	var roof = [Vector3(7, 9, 0), Vector3(7, 5.5, 0)]
	await get_tree().physics_frame
	equal([building.get_part_count(), _collider.callv(roof)], [0, building], "the parts and roof")
	while building.is_baking():
		equal(_collider.callv(foot), building, "what is at its foot")
		await get_tree().physics_frame
	equal([_collider.callv(foot), _collider.callv(roof)], [building, null], "the ruin")


func test_a_door_that_swings_takes_its_collision_along():
	var hinge = Shapes.group([Shapes.box(Vector3(1, 2, 0.1), Vector3(0.5, 1, 0))])
	var model = Shapes.group([hinge, Shapes.box(Vector3(6, 4, 4), Vector3(-3, 2, -2))])
	var building = aged(model, {}, self, {"use_collision": true})
	var shut = [Vector3(0.7, 1, 2), Vector3(0.7, 1, -2)]
	var open = [Vector3(2, 1, 0.7), Vector3(-1, 1, 0.7)]
	await get_tree().physics_frame
	equal([_collider.callv(shut), _collider.callv(open)], [building, null], "the hits when shut")
	var bakes = AgedBuilding.get_bake_count()
	hinge.rotation.y = -PI / 2
	await get_tree().create_timer(0.5).timeout
	equal([_collider.callv(shut), _collider.callv(open)], [null, building], "the hits when open")
	equal(AgedBuilding.get_bake_count(), bakes, "the bakes")
	model.rotation.y = 0.3
	await until(func(): return AgedBuilding.get_bake_count() > bakes, "the turned model is baked")
