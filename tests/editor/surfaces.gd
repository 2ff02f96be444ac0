@tool
extends "../support/editor_case.gd"

const Painted = preload("../support/painted.gd")


func _open_house(file):
	var building = AgedBuilding.new()
	var house = Painted.house()
	# So that the editor's first view shows its front.
	house.scale /= 4
	building.meters_per_unit = 4
	building.add_child(house, true)
	building = await open_baked(building, file)
	await select([building])
	return building


func _found(type, title = "*"):
	var root = EditorInterface.get_base_control().get_tree().root
	return root.find_children(title, type, true, false)


func _point_at(point):
	var motion = InputEventMouseMotion.new()
	var camera = EditorInterface.get_editor_viewport_3d(0).get_camera_3d()
	motion.position = camera.unproject_position(point)
	view_surface().gui_input.emit(motion)
	await frames(2)
	return motion.position


func _highlight_size():
	var found = _found("MeshInstance3D", "*TimewornHighlight*")
	return found[0].get_aabb().size if found.size() == 1 else Vector3.ZERO


func _kinds(building):
	await frames(2)
	building.rebuild_now()
	return [3, 4].map(func(it): return building.get_kind_at(Painted.WINDOWS[it] / 4))


func test_a_click_sets_a_regions_kind_as_one_undo_step():
	var building = await _open_house("corrected.tscn")
	var glass = SurfaceRule.KIND_GLASS
	var metal = SurfaceRule.KIND_METAL
	await press("Correct Surfaces")
	var list = _found("TimewornSurfaceTool")[0]
	for with_similar in [false, true]:
		var position = await _point_at(Painted.WINDOWS[3] / 4)
		near(_highlight_size().y, Painted.PANE.y / 4, 0.04, "the highlight's height")
		var labels = EditorInterface.get_editor_viewport_3d(0).get_parent().get_children()
		check(labels[-1] is Label and labels[-1].text.begins_with("Glass"), "it isn't named")
		mouse_button(position, true)
		mouse_button(position, false)
		check(list.visible, "no list shows")
		if with_similar:
			list.id_pressed.emit(list.get_item_id(0))
			await frames(2)
			between(_highlight_size().x, 1.9, 2.1, "the width of all that look like it")
		list.hide()
		list.id_pressed.emit(metal)
		equal(await _kinds(building), [metal, metal if with_similar else glass], "the kinds")
		check(building.surface_rules[0].match_region, "the rule names no region")
		equal(EditorInterface.get_selection().get_selected_nodes(), [building], "the selection")
		await undo()
		equal([await _kinds(building), building.surface_rules], [[glass, glass], []], "after undo")
	await _point_at(Painted.BRICK / 4)
	await select([])
	equal(_highlight_size(), Vector3.ZERO, "the highlight once the building is left")


func test_the_surfaces_view_has_a_legend():
	var building = await _open_house("legend.tscn")
	var shows = func():
		var labels = EditorInterface.get_inspector().find_children("*", "Label", true, false)
		return labels.any(func(it): return it.text == "Concrete" and it.is_visible_in_tree())
	check(not shows.call(), "it shows without the view")
	building.debug_view = AgedBuilding.DEBUG_VIEW_SURFACES
	await until(shows, "the legend shows")


func test_a_rule_that_is_added_in_the_inspector_does_nothing_until_it_names_something():
	var building = await _open_house("added.tscn")
	var rule = SurfaceRule.new()
	row("surface_rules").emit_changed("surface_rules", [rule] as Array[SurfaceRule])
	rule.kind = SurfaceRule.KIND_METAL
	var glass = [SurfaceRule.KIND_GLASS, SurfaceRule.KIND_GLASS]
	equal(await _kinds(building), glass, "the kinds")
	EditorInterface.save_scene_as(building.scene_file_path, false)
	check("match_all = false" in FileAccess.get_file_as_string(building.scene_file_path), "saved")
	rule.material_name = "*default"
	equal(await _kinds(building), [rule.kind, rule.kind], "the kinds once it names the material")
