extends "../../support/bench.gd"


func test_ground_size():
	var views = [2000.0, 200.0].map(
		func(side):
			var view = stage(Vector2i(480, 270))
			view.sun.shadow_enabled = true
			view.sun.directional_shadow_mode = DirectionalLight3D.SHADOW_ORTHOGONAL
			view.camera.look_at_from_position(Vector3(0, 1.7, 0), Vector3(3, 0.5, -10))
			grassed(Shapes.hills(side), {}, view)
			return view
	)
	for view in views:
		await view.picture()
	var times = await race(views.map(func(view): return frame_time.bind(view)), 3)
	var title = "Grass on %s: frame of 2 km, over 200 m"
	title %= RenderingServer.get_current_rendering_method()
	figure(title, times[0] / times[1], "×", "at most 1.2", "%.0f ms against %.0f ms" % times)
