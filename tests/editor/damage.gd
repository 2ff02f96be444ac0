@tool
extends "../support/editor_case.gd"

const WALL = Vector3(0.1, 0.5, 0.5)


func _stroke(points, restores):
	var camera = EditorInterface.get_editor_viewport_3d(0).get_camera_3d()
	var click = InputEventMouseButton.new()
	click.button_index = MOUSE_BUTTON_LEFT
	click.position = camera.unproject_position(points[0])
	click.pressed = true
	click.shift_pressed = restores
	view_surface().gui_input.emit(click)
	for point in points:
		var motion = InputEventMouseMotion.new()
		motion.position = camera.unproject_position(point)
		motion.shift_pressed = restores
		view_surface().gui_input.emit(motion)
	mouse_button(camera.unproject_position(points[-1]), false)
	await frames(2)


func test_the_brush_knocks_out_and_restores_with_undo_and_is_saved():
	var building = AgedBuilding.new()
	building.meters_per_unit = 4
	building.add_child(Shapes.box(Vector3(2, 1.5, 1), Vector3.UP * 0.75), true)
	building = await open_baked(building, "brushed.tscn")
	await select([building])
	var points = [WALL, WALL + Vector3.LEFT * 0.6]
	var stand = func():
		return points.map(func(at): return building.is_part_standing(building.find_part(at)))
	await press("Damage Brush")
	await _stroke(points, false)
	equal(stand.call(), [false, false], "what stands after a stroke")
	EditorInterface.save_scene_as(building.scene_file_path, false)
	check(
		"saved_damage" in FileAccess.get_file_as_string(building.scene_file_path), "it isn't saved"
	)
	await _stroke([WALL], true)
	equal(stand.call(), [true, false], "what stands after one with Shift")
	await undo()
	equal(stand.call(), [false, false], "what stands after one undo")
	await undo()
	equal([stand.call(), building.saved_damage], [[true, true], ""], "what does after two")
	await undo(true)
	await press("Repair All")
	equal(stand.call(), [true, true], "what stands once all is repaired")
	await undo()
	equal(stand.call(), [false, false], "what stands once that is undone")
	await select([])
