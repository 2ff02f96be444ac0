@tool
extends "../support/editor_case.gd"

const Readback = preload("../support/readback.gd")
const ANSWERS = preload("../support/answers.gd")


func test_looks_reach_the_shader():
	check(Engine.is_editor_hint(), "this is not the editor")
	for route in ["node", "multimesh", "building"]:
		await Readback.new(self).check_route(route)


func test_the_editor_and_the_game_give_the_same_answers():
	var project = ProjectSettings.globalize_path("res://")
	var method = RenderingServer.get_current_rendering_method()
	var args = ["--path", project, "--audio-driver", "Dummy", "--rendering-method", method]
	args += ["--script", "res://tests/support/main.gd", "--", "editor/game"]
	equal(OS.execute(OS.get_executable_path(), args), 0, "the game's exit status")
	var theirs = FileAccess.open(scratch("answers"), FileAccess.READ).get_var(true)
	var ours = await ANSWERS.gather(self, 0.7)
	equal(ours.numbers, theirs.numbers, "the numbers")
	equal(ours.vines, theirs.vines, "the vines")
	check(ours.vines[0].leaves > 1000, "vines have grown")
	between(Pictures.compare(ours.picture, theirs.picture).mean, 0, 0.05, "the difference")
	var control = await ANSWERS.gather(self, 0.4)
	between(Pictures.compare(control.picture, theirs.picture).changed, 0.2, 1, "the control")


func test_the_inspector_ages_an_open_scene_and_saves_settings_only():
	var building = AgedBuilding.new()
	building.add_child(Shapes.house(), true)
	var opened = await open_baked(building, "inspected.tscn")
	var size_before = FileAccess.get_file_as_bytes(opened.scene_file_path).size()
	EditorInterface.inspect_object(opened)
	await frames(3)
	row("age").emit_changed("age", 0.5)
	await frames(2)
	equal(opened.look.age, 0.5, "the look's age")
	EditorInterface.save_scene_as(opened.scene_file_path, false)
	var text = FileAccess.get_file_as_string(opened.scene_file_path)
	check("wear = 0.6" in text, "the look wasn't saved")
	between(text.length() - size_before, 0, 400, "the bytes that were added")
	await undo()
	equal(opened.age, 0.0, "the age after undo")


func test_an_open_scene_grows_vines_and_says_why_not():
	var building = AgedBuilding.new()
	building.look = look({"age": 1.0, "land": BuildingLook.LAND_DRY})
	building.add_child(Shapes.hut(), true)
	building.add_child(VineGrower.new(), true)
	var opened = await open_baked(building, "overgrown.tscn")
	var grower = opened.get_node("VineGrower")
	await until(func(): return not grower.get_growth_info().is_empty(), "it has grown")
	EditorInterface.inspect_object(grower)
	await frames(3)
	var texts = EditorInterface.get_inspector().find_children("*", "TextEdit", true, false)
	check(
		texts.any(func(box): return "too dry to grow" in box.text), "the inspector gives no reason"
	)
	opened.look.land = BuildingLook.LAND_WET
	check(grower.get_leaves().size() > 1000, "the leaves on wet land")
	EditorInterface.save_scene_as(opened.scene_file_path, false)
	between(FileAccess.get_file_as_bytes(opened.scene_file_path).size(), 100, 3000, "the bytes")


func test_grass_streams_round_the_editors_camera_and_saves_settings_only():
	var ground = Shapes.plane(600.0)
	var grower = GrassGrower.new()
	grower.density = 2.0
	for child in [grower, GrassKeepOut.new()]:
		ground.add_child(child, true)
	ground = await open(ground, "meadow.tscn")
	var path = ground.scene_file_path
	grower = ground.get_node("GrassGrower")
	await until(func(): return grower.get_info().drawn > 1000, "it has grown")
	var grown = grower.get_info().grown
	await frames(10)
	equal(grower.get_info().grown, grown, "the blades grown for a still camera")
	ground.position.x = 200.0
	await until(func(): return grower.get_info().grown > grown * 1.5, "it has followed")
	grower.density = 0.0
	await until(func(): return "density is 0" in grower.get_last_error(), "it warns")
	EditorInterface.save_scene_as(path, false)
	between(FileAccess.get_file_as_bytes(path).size(), 100, 1500, "the bytes")


func test_a_batch_takes_over_buildings_that_stay_selectable():
	var batch = BuildingBatch.new()
	for x in [0.0, 30.0]:
		var building = AgedBuilding.new()
		building.position.x = x
		building.add_child(Shapes.hut(), true)
		batch.add_child(building, true)
	batch = await open(batch, "town.tscn")
	var path = batch.scene_file_path
	await until(func(): return batch.get_info().taken_over == 2, "it draws both")
	equal(batch.get_info().forms.size(), 1, "the forms")

	await frames(5)
	var view = EditorInterface.get_editor_viewport_3d(0)
	var click = view.get_camera_3d().unproject_position(Vector3(0, 0.5, 0))
	batch.get_child(0).position = -view.get_camera_3d().global_basis.z * 4.0
	EditorInterface.get_selection().clear()
	await frames(5)
	mouse_button(click, true)
	mouse_button(click, false)
	await frames(3)
	var selected = EditorInterface.get_selection().get_selected_nodes()
	check(selected.size() == 1 and batch.get_child(0).is_ancestor_of(selected[0]), "the click")

	batch.add(Towns.piece("block", Vector3(4, 4, 4)), Transform3D(), look({"vine": 1.0}))
	await until(func(): return batch.get_info().vines == 1, "vines show to the editor's camera")
	batch.age = 1.0
	await frames(2)
	var guest = batch.get_child(1)
	check(guest.get_standing_parts().size() < guest.get_part_count(), "the town's age tells")
	EditorInterface.save_scene_as(path, false)
	var text = FileAccess.get_file_as_string(path)
	check(text.length() < 4000 and not "wear" in text, "more than settings was saved")


func test_islands_are_laid_out_as_one_undo_step_inside_drawn_walls():
	var placer = IslandPlacer.new()
	for number in 3:
		placer.add_child(Shapes.box(Vector3(9, 1, 9)), true)
	placer = await open(placer, "islands.tscn")
	var moved = func(): return placer.get_children().filter(func(it): return it.position.x != 0.0)
	placer.lay_out_button.call()
	equal(moved.call().size(), 3, "the islands that moved")
	await undo()
	equal(moved.call().size(), 0, "those after undo")

	var view = stage()
	view.face(Vector3.ZERO, 250.0, Vector3.UP)
	var shown = IslandPlacer.new()
	view.add_child(shown)
	near((await view.picture()).get_used_rect().size.x, 128, 2, "the walls' width in pixels")
	shown.bounds = Rect2(0, 0, 100, 50)
	near((await view.picture()).get_used_rect().size.x, 64, 2, "that of smaller ones")


func test_the_aging_follows_a_reimport():
	var files = EditorInterface.get_resource_filesystem()
	var path = scratch("shed.glb")
	var write = func(content):
		var document = GLTFDocument.new()
		var state = GLTFState.new()
		for child in content.get_children():
			child.owner = content
		document.append_from_scene(content, state)
		document.write_to_filesystem(state, path)
		content.free()
	write.call(Shapes.group([Shapes.box(Vector3(3, 3, 3))]))
	files.scan()
	await until(
		func(): return not files.is_scanning() and ResourceLoader.exists(path), "it is imported"
	)
	await frames(5)
	var building = AgedBuilding.new()
	var shed = load(path).instantiate()
	building.add_child(shed, true)
	var opened = await open_baked(building, "reimported.tscn")
	equal(opened.get_bake_info().windows, 0, "the windows at first")
	write.call(Shapes.house())
	files.reimport_files([path])
	var windows = func():
		return EditorInterface.get_edited_scene_root().get_bake_info().get("windows")
	await until(func(): return windows.call() == Shapes.WINDOWS.size(), "the new windows are found")
