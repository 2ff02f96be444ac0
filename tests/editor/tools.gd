@tool
extends "../support/editor_case.gd"

const Api = preload("../support/api.gd")


func _named(node, title, position = Vector3.ZERO):
	node.name = title
	node.position = position
	return node


func _saved_text(root):
	EditorInterface.save_scene_as(root.scene_file_path, false)
	return FileAccess.get_file_as_string(root.scene_file_path)


func _building(numbers = {}):
	var building = AgedBuilding.new()
	building.look = look(numbers)
	building.add_child(Shapes.hut(), true)
	return building


func test_a_model_is_wrapped_as_one_undo_step():
	var house = _named(Shapes.house(), "House", Vector3(3, 0, -2))
	house.rotation.y = 0.5
	house.add_child(_named(OmniLight3D.new(), "Lamp"))
	var remote = RemoteTransform3D.new()
	remote.remote_path = "../House/Lamp"
	var player = AnimationPlayer.new()
	var flicker = Animation.new()
	flicker.track_set_path(flicker.add_track(Animation.TYPE_VALUE), "House/Lamp:light_energy")
	flicker.track_insert_key(0, 0.0, 1.0)
	player.add_animation_library("", AnimationLibrary.new())
	player.get_animation_library("").add_animation("flicker", flicker)
	var root = Node3D.new()
	for child in [house, remote, player]:
		root.add_child(child, true)
	root = await open(root, "wrapped.tscn")
	house = root.get_node("House")
	var place = house.global_transform
	var before = _saved_text(root)
	await select([root.get_node("AnimationPlayer")])
	check(button("Age This") == null, "it is offered for a node without meshes")
	await select([house])
	await press("Age This Building")
	for again in [false, true]:
		var building = root.get_child(0)
		equal([str(building.name), house.get_parent()], ["AgedHouse", building], "the building")
		check(building.get_child(1) is VineGrower and building.age > 0.3, "no look or no vines")
		check(house.global_transform.is_equal_approx(place), "the model moved")
		equal(EditorInterface.get_selection().get_selected_nodes(), [building], "the selection")
		var text = _saved_text(root)
		for wanted in ["../AgedHouse/House/Lamp", '"AgedHouse/House/Lamp:light_e', "VineGrower"]:
			check(wanted in text, "the saved scene lacks " + wanted)
		await undo()
		equal(_saved_text(root), before, "the scene after undo")
		if not again:
			await undo(true)


func test_pieces_that_touch_become_one_building_and_a_miniature_is_offered_a_scale():
	var root = Node3D.new()
	for x in [0.0, 1.0, 9.0]:
		root.add_child(Shapes.box(Vector3(1, 1.2, 1), Vector3(x, 0.6, 0)), true)
	root = await open(root, "pieces.tscn")
	await select(root.get_children())
	await press("Age This Building")
	equal(root.get_children().map(func(it): return it.get_child_count()), [3, 2], "the children")
	var building = root.get_child(1)
	await select([building])
	await press("Use ")
	between(building.meters_per_unit, 3.0, 10.0, "the scale")
	check(button("Use ") == null, "the offer stays")
	await undo()
	equal(building.meters_per_unit, 1.0, "the scale after undo")


func test_undo_restores_the_numbers_behind_age():
	var root = Node3D.new()
	for number in 2:
		root.add_child(_building({"wear": 0.2, "grime": 0.9, "missing": 0.4}), true)
	root.add_child(_building(), true)
	root.get_child(2).look = load("res://addons/timeworn/presets/declining.tres")
	root = await open(root, "undone.tscn")
	var state = func():
		return root.get_children().map(func(it): return [it.look, it.look.to_json()])
	var before = state.call()
	var slide = func(): row("age").emit_changed("age", 0.8)
	var slide_all = func():
		var sliders = EditorInterface.get_inspector().find_children(
			"*", "EditorSpinSlider", true, false
		)
		sliders.filter(func(it): return it.label == "Age")[0].value = 0.8
	var edits = [[[0], slide], [[2], slide], [[0, 1, 2], slide_all]]
	for text in ["Decayed", "Wet", "New Seed"]:
		edits.append([[1, 2], func(): button(text, EditorInterface.get_inspector()).pressed.emit()])
	for edit in edits:
		await select(edit[0].map(root.get_child))
		edit[1].call()
		await frames(2)
		var after = state.call()
		for index in 3:
			equal(
				after[index][1] != before[index][1], index in edit[0], "whether %d changed" % index
			)
		await undo()
		equal(state.call(), before, "the looks after undoing edit %d" % edits.find(edit))
		await undo(true)
		equal(state.call(), after, "the looks after redo")
		await undo()


func test_the_land_in_use_shows_as_pressed():
	var building = await open_baked(_building(), "land.tscn")
	await select([building])
	check(button("Temperate").button_pressed and not button("Wet").button_pressed, "it doesn't")
	building.look.land = BuildingLook.LAND_WET
	await until(func(): return button("Wet").button_pressed, "Wet is pressed")
	check(not button("Temperate").button_pressed, "Temperate stays pressed")


func test_a_duplicate_gets_a_look_and_a_seed_of_its_own():
	var root = Node3D.new()
	for number in 2:
		root.add_child(_building({"age": 0.5, "seed": 5}), true)
	root = await open(root, "duplicated.tscn")
	equal(root.get_children().map(func(it): return it.look.seed), [5, 5], "the seeds as opened")
	await select([root.get_child(1)])
	var key = InputEventKey.new()
	key.keycode = KEY_D
	key.command_or_control_autoremap = true
	key.pressed = true
	EditorInterface.get_base_control().get_viewport().gui_release_focus()
	EditorInterface.get_base_control().get_viewport().push_input(key)
	await until(func(): return root.get_child_count() == 3, "it is duplicated")
	await frames(2)
	var copy = root.get_child(2).look
	check(copy != root.get_child(1).look and copy.seed != 5, "the copy has the same look or seed")
	equal([copy.age, root.get_child(1).look.seed], [0.5, 5], "its age, and the original's seed")


func test_a_long_bake_shows_progress_takes_sliders_and_can_be_canceled():
	var building = await open_baked(_building(), "long.tscn")
	var ball = SphereMesh.new()
	ball.radial_segments = 500
	ball.rings = 300
	ball.radius = 12.0
	ball.height = 24.0
	building.add_child(Shapes.node(ball))
	await select([building])
	await until(func(): return button("Cancel") != null, "progress shows")
	var standing = building.get_standing_parts().size()
	row("age").emit_changed("age", 1.0)
	check(building.is_baking(), "the bake has ended")
	check(building.get_standing_parts().size() < standing, "the slider waits for the bake")
	await press("Cancel")
	check(not building.is_baking() and button("Cancel") == null, "it still bakes")
	await press("Bake Again")
	await until(building.is_baking, "it bakes again")
	building.get_child(-1).free()
	await press("Bake Again" if button("Bake Again") else "Peak")
	building.cancel_bake()
	building.rebuild_now()
	await frames(2)
	check(button("Bake Again") == null, "Bake Again stays")


func test_a_rough_picture_shows_while_the_first_bake_runs():
	var view = stage(Vector2i(96, 96))
	var ball = SphereMesh.new()
	ball.radial_segments = 600
	ball.rings = 400
	ball.radius = 12.0
	ball.height = 24.0
	ball.material = Shapes.material()
	var building = AgedBuilding.new()
	building.add_child(Shapes.node(ball))
	view.add_child(building)
	view.frame(building)
	var fresh = await view.picture()
	building.age = 1.0
	var changed = 0.0
	while changed < 0.1 and building.get_bake_info().is_empty():
		changed = Pictures.compare(fresh, await view.picture()).changed
	check(building.get_bake_info().is_empty(), "nothing aged before the bake had ended")
	building.cancel_bake()
	await until(func(): return not building.is_baking(), "it is canceled")
	await frames(2)
	equal(Pictures.compare(fresh, await view.picture()).changed, 0.0, "the change once canceled")


func test_a_handle_resizes_a_volume_as_one_undo_step():
	var building = _building()
	for type in ["RuinVolume", "VineMarker", "GrassKeepOut", "GrassActor"]:
		building.add_child(ClassDB.instantiate(type), true)
	building = await open_baked(building, "handles.tscn")
	for node in building.get_children().slice(1):
		var gizmos = node.get_gizmos().filter(
			func(it): return it.get_plugin().is_class("TimewornGizmos")
		)
		equal(gizmos.size(), 1, "the gizmos of %s" % node.name)
	var volume = building.get_node("RuinVolume")
	await select([volume])
	var camera = EditorInterface.get_editor_viewport_3d(0).get_camera_3d()
	var drag = InputEventMouseMotion.new()
	drag.position = camera.unproject_position(Vector3(-1.5, 0, 0))
	drag.button_mask = MOUSE_BUTTON_MASK_LEFT
	mouse_button(camera.unproject_position(Vector3(-1, 0, 0)), true)
	view_surface().gui_input.emit(drag)
	mouse_button(drag.position, false)
	equal(volume.size, Vector3(3, 2, 2), "the size")
	await undo()
	equal(volume.size, Vector3(2, 2, 2), "the size after undo")


func test_a_proposed_host_map_can_be_undone():
	var batch = BuildingBatch.new()
	var grid = GridMap.new()
	grid.mesh_library = MeshLibrary.new()
	grid.mesh_library.create_item(0)
	grid.mesh_library.set_item_name(0, "Wall")
	var wall = BoxMesh.new()
	wall.size = Vector3(2, 2, 0.2)
	grid.mesh_library.set_item_mesh(0, wall)
	grid.hide()
	grid.set_cell_item(Vector3i.ZERO, 0)
	batch.add_child(grid, true)
	batch = await open(batch, "proposed.tscn")
	batch.rebuild_now()
	await select([batch])
	batch.propose_button.call()
	var map = batch.host_map
	equal(map.entries.size(), 1, "the entries")
	await undo()
	equal(batch.host_map, null, "the map after undo")
	await undo(true)
	equal(batch.host_map, map, "the map after redo")


func test_the_dialog_saves_a_plain_scene_and_asks_before_it_overwrites():
	await select([await open_baked(_building({"age": 0.7}), "source.tscn")])
	var path = scratch("asked.tscn")
	FileAccess.open(path, FileAccess.WRITE).store_string(
		'[gd_scene format=3]\n[node name="A" type="Node"]'
	)
	await press("Save Plain")
	var dialog = EditorInterface.get_base_control().get_child(-1)
	dialog.current_path = path
	dialog.get_ok_button().pressed.emit()
	await frames(2)
	between(FileAccess.get_file_as_bytes(path).size(), 1, 100, "the bytes before the answer")
	var questions = dialog.find_children("*", "ConfirmationDialog", true, false)
	questions.filter(func(it): return it.visible)[0].get_ok_button().pressed.emit()
	await frames(2)
	check("TIMEWORN_PLAIN" in FileAccess.get_file_as_string(path), "it wasn't saved")


func test_the_dialog_exports_gltf_and_can_be_canceled():
	var building = await open_baked(_building({"age": 0.7}), "exported.tscn")
	building.export_density = 8
	await select([building])
	var path = scratch("asked.glb")
	for is_canceled in [true, false]:
		DirAccess.remove_absolute(path)
		await press("Export glTF")
		var dialog = EditorInterface.get_base_control().get_child(-1)
		dialog.current_path = path
		dialog.get_ok_button().pressed.emit()
		var window = weakref(EditorInterface.get_base_control().get_child(-1))
		equal(window.get_ref().title, "Exporting glTF", "the window")
		if is_canceled:
			window.get_ref().get_ok_button().pressed.emit()
		await until(func(): return window.get_ref() == null, "the window has closed")
		equal(FileAccess.file_exists(path), not is_canceled, "whether there is a file")
	await until(func(): return ResourceLoader.exists(path), "the editor has imported it")


func test_opening_a_scene_of_every_node_does_not_mark_it_changed():
	EditorInterface.open_scene_from_path("res://tests/fixtures/1/scene.tscn")
	await frames(3)
	var root = EditorInterface.get_edited_scene_root()
	var grower = root.find_child("VineGrower")
	await until(func(): return not grower.get_growth_info().is_empty(), "it has grown")
	# In software, drawing its meadow between the clicks would take a minute.
	RenderingServer.render_loop_enabled = false
	for node in root.find_children("*"):
		await select([node])
	RenderingServer.render_loop_enabled = true
	var tabs = EditorInterface.get_base_control().find_children("*", "EditorSceneTabs", true, false)
	var bar = tabs[0].find_children("*", "TabBar", true, false)[0]
	equal(bar.get_tab_title(bar.current_tab), "scene", "the tab")
	await select([grower.get_parent()])
	await press("New Seed")
	equal(bar.get_tab_title(bar.current_tab), "scene(*)", "the tab after an edit")
	await undo()


func test_every_class_has_an_icon_and_help():
	var settings = ConfigFile.new()
	settings.load("res://addons/timeworn/timeworn.gdextension")
	for type in Api.classes():
		var icon = "res://addons/timeworn/" + settings.get_value("icons", type, "none")
		check(ResourceLoader.exists(icon), type + " has no icon")
		EditorInterface.get_script_editor().goto_help("class_name:" + type)
		await frames(2)
		var pages = EditorInterface.get_script_editor().find_children(
			"*", "EditorHelp", true, false
		)
		var page = pages.filter(func(it): return it.visible)[0].get_child(0)
		await until(func(): return type in page.get_parsed_text(), type + "'s help shows")
		var text = page.get_parsed_text()
		var gap = text.find("There is currently no description")
		check(gap < 0, "%s lacks help for %s" % [type, text.substr(gap - 90, 90)])


## The lightmapper takes a while to compile in software.
func test_a_lightmap_is_baked_for_the_ruin():
	if not is_thorough():
		return
	# Compatibility says these in any bake.
	expect_log('Parameter "texture" is null', false)
	expect_log('Parameter "material" is null', false)
	var yard = Shapes.plane(8.0)
	var roof = Shapes.box(Vector3(4, 0.2, 4), Vector3.UP * 1.5)
	for node in [yard, roof]:
		node.mesh.add_uv2 = true
	var building = AgedBuilding.new()
	building.look = look({})
	building.add_child(Shapes.box(Vector3(0.3, 1.5, 0.3), Vector3(1.8, 0.7, 1.8)), true)
	building.add_child(roof, true)
	var sun = DirectionalLight3D.new()
	sun.rotation.x = -PI / 2
	sun.light_bake_mode = Light3D.BAKE_STATIC
	var lightmap = LightmapGI.new()
	lightmap.quality = LightmapGI.BAKE_QUALITY_LOW
	lightmap.use_denoiser = false
	lightmap.bounces = 0
	lightmap.generate_probes_subdiv = LightmapGI.GENERATE_PROBES_DISABLED
	var root = await open(Shapes.group([yard, building, sun, lightmap]), "lit.tscn")
	building = root.get_child(1)
	roof = building.get_child(1)
	EditorInterface.get_resource_filesystem().scan()
	await EditorInterface.get_resource_filesystem().filesystem_changed
	var mesh = roof.mesh
	var light = []
	for missing in [0.0, 1.0]:
		building.look.missing = missing
		building.rebuild_now()
		await select([root.get_child(3)])
		var data = LightmapGIData.new()
		ResourceSaver.save(data, scratch("lit.lmbake"))
		data.take_over_path(scratch("lit.lmbake"))
		root.get_child(3).light_data = data
		await press("Bake Lightmaps")
		equal(roof.mesh, mesh, "the node's mesh afterward")
		var picture = root.get_child(3).light_data.lightmap_textures[0].get_layer_data(0)
		picture.decompress()
		picture.resize(1, 1, Image.INTERPOLATE_LANCZOS)
		light.append(picture.get_pixel(0, 0).get_luminance())
	print("NOTE the lightmap's mean: %s" % [light])
	check(light[1] > light[0] * 1.02, "no more light comes through the ruin: %s" % [light])
