extends "../../support/bench.gd"
## A town seen whole, from above one side.

const COUNT = 10000

var _title = "Town on %s: " % RenderingServer.get_current_rendering_method()


func _view(width):
	var view = stage(Vector2i(480, 270))
	view.mesh_lod_threshold = 1.0
	view.camera.set_perspective(50.0, 1.0, width * 4.0)
	view.camera.look_at_from_position(Vector3(0, 0.62, 0.95) * width, Vector3(0, 0, 0.08 * width))
	return view


func _calls(view):
	await view.picture()
	print("ROUND")
	var seen = Viewport.RENDER_INFO_TYPE_VISIBLE
	return view.get_render_info(seen, Viewport.RENDER_INFO_DRAW_CALLS_IN_FRAME)


func test_draw_calls():
	var view = _view(1500.0)
	var house = Towns.piece("house", Vector3(7, 6, 6))
	var places = Towns.square(COUNT)
	var batch = batched(view, {"vines": false})
	var ids = batch.add_many(house, places, look({"age": 0.5}).to_numbers())
	batch.rebuild_now()
	var one_look = await _calls(view)
	batch.set_looks(ids, Towns.looks(COUNT))
	var many_looks = await _calls(view)
	batch.free()
	for number in COUNT:
		var node = Shapes.node(house, Vector3(places[number * 12 + 3], 0, places[number * 12 + 11]))
		node.material_override = Shapes.material(
			"", Color.from_hsv(number / float(COUNT), 0.3, 0.8)
		)
		view.add_child(node)
	var nodes = await _calls(view)
	var detail = "%d against %d" % [many_looks, one_look]
	figure(
		_title + "calls, 10,000 looks over one",
		many_looks / float(one_look),
		"×",
		"at most 1",
		detail
	)
	detail = "%d against %d" % [nodes, many_looks]
	figure(
		_title + "calls, nodes over batch", nodes / float(many_looks), "×", "at least 20", detail
	)


func test_overgrowth():
	if not has_models():
		return
	# The small town is within the reach of vines, and the large one beyond it.
	for count in [36, 2500]:
		var views = []
		for vine in [1.0, 0.0]:
			views.append(_view(sqrt(count) * 15.0))
			var batch = batched(views[-1])
			var numbers = PackedFloat32Array()
			for number in count:
				numbers += look({"age": 0.5, "vine": vine, "seed": number, "land": 2}).to_numbers()
			batch.add_many(load("res://models/" + MODELS.cottage[0]), Towns.square(count), numbers)
			batch.rebuild_now()
			await _calls(views[-1])
		var times = await race(views.map(func(view): return frame_time.bind(view)), 3)
		var detail = "%.0f ms against %.0f ms" % times
		figure(
			_title + "%d overgrown, over bare" % count,
			times[0] / times[1],
			"×",
			"at most 2",
			detail
		)
		for view in views:
			view.free()


func test_draw_calls_with_damage():
	var view = _view(4800.0)
	var places = Towns.square(100000)
	var batch = batched(view, {"vines": false})
	batch.add_many(Towns.piece("house", Vector3(7, 6, 6)), places, look({}).to_numbers())
	batch.rebuild_now()
	var whole = await _calls(view)
	for number in range(0, 100000, 100):
		batch.damage(Vector3(places[number * 12 + 3], 2, places[number * 12 + 11]), 1)
	batch.rebuild_now()
	equal(batch.get_info().damaged, 1000, "the damaged buildings")
	var calls = await _calls(view)
	var detail = "%d against %d" % [calls, whole]
	figure(_title + "calls with 1,000 damaged", calls / float(whole), "×", "at most 2", detail)
