extends "../../support/bench.gd"

const ROUNDS = 15
const HALL = Vector3(17, 8, 11)

var _turn = 0


## Gives the parts of two models, the milliseconds of a hit on each, and those of a body
## for each part
## of the smaller. All include the physics step that follows, less an idle one.
func test_a_small_hit():
	OS.low_processor_usage_mode_sleep_usec = 0
	Engine.physics_ticks_per_second = 2000
	Engine.max_physics_steps_per_frame = 1
	var halls = [_halls(1, 0), _halls(10, 100)]
	var faces = range(halls[0].get_part_count()).map(halls[0].get_part_faces)
	var bakes = AgedBuilding.get_bake_count()
	var tasks = halls.map(func(hall): return _hit.bind(hall))
	var times = await race(tasks + [_bodies.bind(faces), _step.bind(func(): return 0)], ROUNDS)
	equal(AgedBuilding.get_bake_count(), bakes, "the bakes")
	var counts = halls.map(func(hall): return hall.get_part_count())
	answer(counts + times.slice(0, 3).map(func(time): return time - times[3]))


## One model of so many halls in a row.
func _halls(count, x):
	var boxes = range(count).map(
		func(at): return Shapes.box(HALL, Vector3(20 * at, 4, -HALL.z / 2))
	)
	var model = Shapes.group(boxes)
	var settings = {
		"use_collision": true, "ruin_detail": 2 if count == 1 else 2.4, "watch_edits": false
	}
	var hall = aged(model, {}, self, settings.merged({"position": Vector3.RIGHT * x}))
	# The first hit also opens the interior.
	hall.damage(hall.position + Vector3(0, 2, -HALL.z), 1)
	return hall


func _hit(hall):
	_turn += 1
	var point = hall.position + Vector3(_turn % 7 - 3, 1.8, 0)
	hall.repair(hall.position, 8)
	hall.rebuild_now()
	await frames(3)
	var time = await _step(func(): check(hall.damage(point, 1) > 0, "nothing fell"))
	var ray = PhysicsRayQueryParameters3D.create(
		point + Vector3.BACK, point + Vector3.FORWARD * 0.1
	)
	equal(hall.get_world_3d().direct_space_state.intersect_ray(ray), {}, "what is in the hole")
	hall.rebuild_now()
	await frames(3)
	return time


func _bodies(faces):
	var holder = Node3D.new()
	holder.position.z = 200
	add_child(holder)
	var make = func():
		for points in faces:
			var body = RigidBody3D.new()
			var shape = CollisionShape3D.new()
			shape.shape = ConvexPolygonShape3D.new()
			shape.shape.points = points
			body.add_child(shape)
			# Only making them counts, and not the contacts between them.
			body.collision_mask = 0
			holder.add_child(body)
	var time = await _step(make)
	holder.free()
	await frames(3)
	return time


func _step(task):
	await get_tree().physics_frame
	var start = Time.get_ticks_usec()
	task.call()
	await get_tree().physics_frame
	await get_tree().physics_frame
	return (Time.get_ticks_usec() - start) / 1000.0
