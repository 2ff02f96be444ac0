extends "../../support/bench.gd"
## A screen full of wall, from its foot to its top, in ambient light and a sun without shadows.

const SIZE = Vector2i(960, 540)


func test_textured_wall():
	var texture = Shapes.texture(1, Color(0.7, 0.7, 0.7), Color.WHITE, 256)
	await _compare(
		"textured", Shapes.material("Plaster", Shapes.PLASTER, {"albedo_texture": texture})
	)


func test_flat_wall():
	await _compare("flat color", Shapes.material())


func test_weather():
	var views = []
	for number in ["", "rain", "snow", "burn"]:
		var view = stage(SIZE)
		var world = TimewornWorld.new()
		view.add_child(world)
		var building = aged(Shapes.house(), {"age": 0.5}, view, {"max_missing": 0.0})
		(building.look if number == "burn" else world).set(number, 1.0)
		view.camera.look_at_from_position(Vector3(0, 5.5, 7), Vector3(0, 3.8, 1.5))
		await view.picture()
		views.append(view)
	var times = await race(views.map(func(view): return frame_time.bind(view)), 25)
	var renderer = RenderingServer.get_current_rendering_method()
	for at in [1, 2, 3]:
		var title = "A house with %s, %s" % [["rain", "snow", "burn"][at - 1], renderer]
		figure(title, times[at] / times[0], "x", "at most 1.15", "%.1f ms without" % times[0])


func _compare(title, material):
	var views = []
	for age in [null, 0.5, 1.0]:
		var view = stage(SIZE)
		# The engine's default.
		view.mesh_lod_threshold = 1.0
		var wall = Shapes.box(Vector3(8, 4, 0.4), Vector3(0, 2, 0), material)
		if age == null:
			view.add_child(wall)
		else:
			# Any more and the wall would no longer fill the screen.
			aged(wall, {"age": age}, view, {"max_missing": 0.1})
		view.camera.look_at_from_position(Vector3(0, 2, 5.6), Vector3(0, 2, 0))
		equal(Pictures.covered(await view.picture()), SIZE.x * SIZE.y, "the wall's pixels")
		views.append(view)
	var times = await race(views.map(func(view): return frame_time.bind(view)), 25)
	var renderer = RenderingServer.get_current_rendering_method()
	var detail = "plain %.1f ms, age 0.5 %.1f ms, age 1 %.1f ms" % times
	var ratio = maxf(times[1], times[2]) / times[0]
	figure("Aged wall, %s, %s" % [title, renderer], ratio, "x", "at most 1.5", detail)
