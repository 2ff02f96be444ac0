extends "../support/case.gd"
## Collision and navigation follow a hit by the next physics frame.

const Site = preload("../support/site.gd")
const WALL = Vector3(0.3, 2.4, 3.5)


func _model():
	return Shapes.box(Vector3(9, 6.4, 7), Vector3.UP * 3.2)


func _ray(from, to):
	var query = PhysicsRayQueryParameters3D.create(from, to)
	return get_viewport().find_world_3d().direct_space_state.intersect_ray(query)


## Whether the wall is solid where it was hit, and whether a heap lies before it.
func _found():
	await get_tree().physics_frame
	var foot = Vector3(WALL.x, 0, 3.9)
	var wall = _ray(WALL + Vector3.BACK, WALL + Vector3.FORWARD * 0.1)
	return [not wall.is_empty(), not _ray(foot + Vector3.UP * 1.5, foot).is_empty()]


func test_each_kind_of_collision_follows():
	var own = _model()
	own.create_trimesh_collision()
	for make in [
		func(): return aged(_model(), {}, self, {"use_collision": true}),
		func(): return aged(own),
		func():
			var batch = batched(self, {"use_collision": true, "vines": false})
			batch.add(Towns.scene(Shapes.group([_model()])), Transform3D(), null)
			batch.rebuild_now()
			return batch,
	]:
		var node = make.call()
		equal(await _found(), [true, false], "the whole wall")
		node.damage(WALL, 1.5)
		equal(await _found(), [false, true], "the hole")
		node.repair_all()
		equal(await _found(), [true, false], "the mended wall")
		node.free()


func test_a_hit_inside_an_areas_signal():
	var building = aged(_model(), {}, self, {"use_collision": true})
	var area = Area3D.new()
	area.add_child(CollisionShape3D.new())
	area.get_child(0).shape = SphereShape3D.new()
	area.position = WALL
	area.area_entered.connect(func(_other): building.damage(WALL, 1.5))
	add_child(area)
	add_child(area.duplicate(0))
	await until(func(): return building.saved_damage, "it is hit")
	equal(await _found(), [false, true], "the hole")


func test_a_player_walks_in_through_a_breach():
	var building = aged(_model(), {}, self, {"use_collision": true, "rubble": false})
	var ground = Shapes.plane(40.0)
	ground.create_trimesh_collision()
	add_child(ground)
	var site = Site.new(building)
	await site.settle()
	equal(await site.way_in(self, Vector3.ZERO), PackedVector3Array(), "the path into the house")
	building.damage(Vector3(0, 0.9, 3.5), 1.7)
	var path = await site.way_in(self, Vector3.ZERO)
	check(path and site.walk(path) < 1.0, "no player gets in")


func test_rigid_chunks_push_and_report_what_they_strike():
	var ground = Shapes.plane(40.0)
	ground.create_trimesh_collision()
	add_child(ground)
	for count in [0, 40]:
		var settings = {"use_collision": true, "rigid_chunks": count, "rubble": false}
		var wall = aged(Shapes.box(Vector3(3, 8, 0.4), Vector3.UP * 4), {}, self, settings)
		var crate = RigidBody3D.new()
		crate.add_child(CollisionShape3D.new())
		crate.get_child(0).shape = BoxShape3D.new()
		crate.get_child(0).shape.size = Vector3(6, 0.3, 6)
		crate.position.y = 0.6
		crate.collision_mask = 0
		crate.gravity_scale = 0.0
		crate.mass = 100
		var struck = {}
		wall.chunk_struck.connect(func(other, _at, momentum): struck[other] = momentum.y)
		wall.damage(Vector3(0, 0.5, 0), 2.6)
		add_child(crate)
		await get_tree().physics_frame
		crate.collision_mask = 1
		for frame in 100:
			await get_tree().physics_frame
		equal(struck.get(crate, 0) < 0, count > 0, "whether it was struck from above")
		equal(crate.position.y < 0.55, count > 0, "whether it was pushed down")
		crate.free()
		wall.free()


func test_a_ray_reports_the_part_on_a_building_of_several_bodies():
	var hall = Shapes.box(Vector3(30, 12, 20), Vector3(0, 6, -10))
	var building = aged(hall, {}, self, {"use_collision": true, "ruin_detail": 4})
	check(building.damage(Vector3(0, 2, 0), 2) > 0, "nothing fell")
	await get_tree().physics_frame
	var bodies = {}
	for point in [Vector3(5, 1, 0), Vector3(-7, 11, 0), Vector3(3, 6, -20), Vector3(2, 12, -9)]:
		var hit = _ray(point * 1.1 + Vector3.BACK, point - (point * 0.1 + Vector3.BACK) * 0.1)
		equal([hit.collider, hit.shape], [building, building.find_part(point)], "what is there")
		bodies[hit.rid] = true
	check(bodies.size() > 1, "it has one body")
	var heap = _ray(Vector3(0, 2, 0.5), Vector3(0, -1, 0.5))
	equal(heap.shape, building.get_part_count(), "the heap's shape")
