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
