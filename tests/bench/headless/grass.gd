extends "../../support/bench.gd"

const DENSITY = 160.0


## One ray in each square of a jittered lattice, and the slope limit.
func _by_rays(space: PhysicsDirectSpaceState3D, box: AABB) -> PackedVector3Array:
	var feet := PackedVector3Array()
	var ray := PhysicsRayQueryParameters3D.new()
	var step := 1.0 / sqrt(DENSITY)
	var flat_enough := cos(deg_to_rad(45.0))
	for z in int(box.size.z / step):
		for x in int(box.size.x / step):
			ray.to = box.position + Vector3(x + randf(), 0.0, z + randf()) * step
			ray.from = ray.to + Vector3.UP * box.size.y
			var hit := space.intersect_ray(ray)
			if hit and hit.normal.y > flat_enough:
				feet.append(hit.position)
	return feet


func test_placing():
	if not has_models():
		return
	var terrain = load(TERRAIN).instantiate()
	var ground = terrain.get_node("main_ground")
	add_child(terrain)
	ground.create_trimesh_collision()
	await get_tree().physics_frame
	await get_tree().physics_frame
	var box = (ground.global_transform * ground.get_aabb()).grow(0.1)
	var counts = [0, 0, 0]
	var camera = Camera3D.new()
	camera.position = box.get_center()
	var rays = func(): counts[0] = _by_rays(ground.get_world_3d().direct_space_state, box).size()
	var grow = func(index):
		var grower = GrassGrower.new()
		grower.detail_distance = 14.0
		ground.add_child(grower)
		if index == 1:
			counts[1] = grower.get_blade_positions(box).size()
		else:
			grower.rebuild_now()
			counts[2] = grower.get_info().blades
		grower.free()
	add_child(camera)
	var times = await race(
		[rays, grow.bind(1), grow.bind(2)].map(func(it): return timed.bind(it)), 5
	)
	var each = range(3).map(func(at): return times[at] / counts[at] * 1000.0)
	for row in [[1, "placing", "at least 20"], [2, "placing, coloring and sending", "at least 30"]]:
		var detail = "%.3f µs a blade of %d, against %.1f µs of %d"
		detail %= [each[row[0]], counts[row[0]], each[0], counts[0]]
		figure("Grass: %s, over rays" % row[1], each[0] / each[row[0]], "×", row[2], detail)


func test_memory():
	var bytes = alone("meadow")
	if bytes:
		var detail = "%.1f MB against %.1f MB" % [bytes[0] / 1e6, bytes[1] / 1e6]
		figure("Grass: memory of 2 km, over 200 m", bytes[0] / bytes[1], "×", "at most 1.2", detail)


func test_a_still_camera():
	var task = func(density):
		var camera = Camera3D.new()
		camera.position.y = 1.7
		add_child(camera)
		var grower = grassed(Shapes.hills(200.0), {"density": density})
		var grown = grower.get_info().grown
		var start = Time.get_ticks_usec()
		for frame in 2000:
			get_tree().process_frame.emit()
			RenderingServer.frame_pre_draw.emit()
		var taken = (Time.get_ticks_usec() - start) / 2000.0
		equal(grower.get_info().grown, grown, "the blades grown meanwhile")
		grower.get_parent().free()
		camera.free()
		return taken
	var times = await race([400.0, 4.0].map(func(density): return task.bind(density)), 5)
	var title = "Grass: still camera's CPU time, 100 times the blades"
	figure(title, times[0] / times[1], "×", "at most 1.2", "%.1f µs against %.1f µs" % times)
