extends "../../support/bench.gd"
## What one change in a running game costs the main thread.


func test_wind_over_buildings_without_vines():
	var world = TimewornWorld.new()
	add_child(world)
	var hut = Towns.scene(Shapes.hut())
	var times = []
	for count in [50, 4950]:
		for number in count:
			aged(hut.instantiate())
			if number % 500 == 0:
				print("ROUND ", number)
		await frames(2)
		var blow = func():
			for step in 100:
				world.wind_strength = step / 100.0
		times.append((await race([timed.bind(blow)], 5))[0] * 10.0)
	var detail = "%.1f µs, and %.1f µs for 50" % [times[1], times[0]]
	figure("Wind over 5,000 buildings, over 50", times[1] / times[0], "x", "at most 1.5", detail)


func test_quitting_during_a_large_bake():
	var worst = 0.0
	for seconds in [0.3, 1.0, 2.0, 3.5]:
		OS.set_environment("TIMEWORN_QUIT_AFTER", str(seconds))
		var quit_at = alone("quit")
		if quit_at == null:
			return
		worst = maxf(worst, Time.get_unix_time_from_system() - quit_at)
		print(
			(
				"NOTE %.2f s into the bake: %.2f s"
				% [seconds, Time.get_unix_time_from_system() - quit_at]
			)
		)
	figure(
		"Quitting during a bake of 500,000 triangles", worst, "s", "at most 0.5", "the worst of 4"
	)


func test_missing_on_jolt():
	var file = FileAccess.open("res://override.cfg", FileAccess.WRITE)
	file.store_string('[physics]\n3d/physics_engine="Jolt Physics"\n')
	file.close()
	var found = alone("switch_parts")
	DirAccess.remove_absolute("res://override.cfg")
	if found != null:
		var title = "Setting missing on %d parts with Jolt" % found[0]
		figure(title, found[1], "ms", "at most 8", "%d of them switch" % found[2])
