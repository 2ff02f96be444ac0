extends "../support/case.gd"
## An occluder that was made from the whole model hides nothing that a gap shows.


func test_what_is_behind_a_gap_is_drawn():
	if not can_cull_by_occlusion():
		skipped = "this Godot crashes with occlusion culling on this CPU"
		return
	var view = stage()
	view.use_occlusion_culling = true
	view.look_from(Vector3(0, 2, 0), 12.0, 5.0)
	var wall = Shapes.box(Vector3(12, 8, 0.3), Vector3.UP * 4)
	var building = aged(wall, {}, view)
	var occluder = OccluderInstance3D.new()
	occluder.occluder = BoxOccluder3D.new()
	occluder.occluder.size = wall.mesh.size
	occluder.position = wall.position
	view.add_child(occluder)
	var red = Shapes.material("", Color.RED, {"shading_mode": 0})
	view.add_child(Shapes.box(Vector3.ONE, Vector3(0, 2, -5), red))
	for missing in [0.0, 1.0, 0.0]:
		building.look.missing = missing
		# The engine builds its occluders on a thread, and keeps things in view for some frames more.
		var objects = -1
		var wanted = 1 + missing
		for frame in 200:
			await view.picture()
			objects = view.get_render_info(
				Viewport.RENDER_INFO_TYPE_VISIBLE, Viewport.RENDER_INFO_OBJECTS_IN_FRAME
			)
			if objects == wanted:
				break
		equal(objects, int(wanted), "the objects drawn at missing %s" % missing)
