@tool
extends RefCounted
## Measures vines.

const Pictures = preload("pictures.gd")
const SIDES = [Vector3.BACK, Vector3.RIGHT, Vector3.FORWARD, Vector3.LEFT]


static func length(stem):
	var total = 0.0
	for index in range(1, stem.size()):
		total += stem[index].distance_to(stem[index - 1])
	return total


static func longest(stems):
	return stems.map(length).max() if not stems.is_empty() else 0.0


## The share of a wall that the vines hide, seen square on. `wall` is its middle.
static func cover(view, grower, wall, size, toward):
	view.face(wall, size.y, toward)
	view.camera.far = 50.0 + 0.5
	view.camera.cull_mask = 2
	grower.layers = 2
	grower.detail_distance = 1000.0
	var half = Vector3.UP.cross(toward) * size.x / 2.0 + Vector3.UP * size.y * 0.499
	var picture = view.crop(await view.picture(), wall - half, wall + half)
	return Pictures.covered(picture) / float(picture.get_width() * picture.get_height())


## The draw calls in the color pass and in the shadow pass, and the triangles, that the vines add.
static func added_to_frame(view, grower):
	var counts = []
	for shown in [false, true]:
		grower.visible = shown
		await view.picture()
		var seen = Viewport.RENDER_INFO_TYPE_VISIBLE
		var calls = Viewport.RENDER_INFO_DRAW_CALLS_IN_FRAME
		var count = Vector3i(
			view.get_render_info(seen, calls),
			view.get_render_info(Viewport.RENDER_INFO_TYPE_SHADOW, calls),
			view.get_render_info(seen, Viewport.RENDER_INFO_PRIMITIVES_IN_FRAME)
		)
		counts.append(count)
	var added = counts[1] - counts[0]
	return [added.x, added.y, added.z]
