extends "../../support/bench.gd"
## The cottage at rest, ruined and in flight, filling the picture.

const SIZE = Vector2i(640, 480)


func test_a_building_at_rest():
	if not has_models():
		return
	var views = [stage(SIZE), stage(SIZE)]
	var buildings = views.map(func(view): return aged_model("cottage", {"age": 0.5}, view))
	var assembler = assembled(buildings[1], {"progress": 0.5})
	for index in 2:
		views[index].frame(buildings[index])
		await views[index].picture()
	assembler.progress = 1.0
	var gap = Pictures.compare(await views[0].picture(), await views[1].picture()).mean
	between(gap, 0, 0.01, "the difference")
	var times = await race(views.map(func(view): return frame_time.bind(view)), 21)
	var renderer = RenderingServer.get_current_rendering_method()
	var detail = "without %.1f ms, with %.1f ms" % times
	figure(
		"At rest with an assembler, " + renderer, times[1] / times[0], "x", "at most 1.05", detail
	)

	var calls = []
	for row in [[0.0, 1.0], [0.5, 1.0], [1.0, 1.0], [0.0, 0.5]]:
		buildings[1].look.missing = row[0]
		assembler.progress = row[1]
		await views[1].picture()
		await views[1].picture()
		var kind = Viewport.RENDER_INFO_DRAW_CALLS_IN_FRAME
		calls.append(views[1].get_render_info(Viewport.RENDER_INFO_TYPE_VISIBLE, kind))
	detail = "%d whole, %d and %d ruined, %d in flight" % calls
	figure("Draw calls added, " + renderer, calls.max() - calls[0], "", "at most 0", detail)


## By the renderer's count, at the LODs of a picture 1,920 pixels wide.
func test_triangles_by_distance():
	if not has_models():
		return
	var view = stage(Vector2i(480, 270))
	view.mesh_lod_threshold = 0.25
	view.camera.fov = 75
	view.camera.far = 2000
	var house = load("res://models/textured/house-1.glb").instantiate()
	var building = aged(house, {"age": 1}, view)
	var own = 0
	for node in house.find_children("*", "MeshInstance3D"):
		own += node.mesh.get_faces().size() / 3
	for row in [[15, "at most 60"], [60, "at most 6"], [400, "at most 6"]]:
		view.camera.look_at_from_position(Vector3(0, 2, row[0]), Vector3.UP * 2)
		await view.picture()
		await view.picture()
		var kind = Viewport.RENDER_INFO_PRIMITIVES_IN_FRAME
		var drawn = view.get_render_info(Viewport.RENDER_INFO_TYPE_VISIBLE, kind)
		var title = "Triangles added to house-1 from %d m" % row[0]
		figure(title, (drawn - own) / 1000.0, "k", row[1], "%d drawn, %d its own" % [drawn, own])
