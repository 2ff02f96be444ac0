extends "../support/case.gd"
## When a building bakes, and what it leaves behind.

var _rebuilds = 0


func _counted(content):
	var building = AgedBuilding.new()
	building.rebuilt.connect(func(): _rebuilds += 1)
	building.add_child(content)
	add_child(building)
	return building


func _kinds(building):
	var kinds = {}
	for finding in building.get_surface_report():
		kinds[finding.material] = finding.kind
	return kinds


func test_it_bakes_by_itself_and_folds_edits():
	var box = Shapes.box(Vector3(9.01, 9, 9))
	var before = AgedBuilding.get_bake_count()
	var building = _counted(box)
	await until(building.is_baking, "the bake starts")
	equal(building.get_bake_info(), {}, "the bake before it ends")
	for step in 20:
		box.mesh.size.x += 0.01
	await until(func(): return _rebuilds >= 2 and not building.is_baking(), "both bakes end")
	await frames(30)
	equal(AgedBuilding.get_bake_count() - before, 2, "the count of bakes")
	equal(building.get_last_error(), "", "the error")


func test_copies_and_looks_bake_nothing():
	var first = aged(Shapes.house())
	var before = AgedBuilding.get_bake_count()
	var copy = first.duplicate()
	copy.transform = Transform3D(Basis(Vector3.UP, 1.234), Vector3(517.3, 12.1, -90.7))
	add_child(copy)
	copy.rebuild_now()
	aged(Shapes.house(), {"age": 1, "seed": 5}, self, {"style": AgingStyle.new()})
	first.age = 0.7
	await frames(5)
	equal(AgedBuilding.get_bake_count(), before, "the count of bakes")
	equal(copy.get_bake_info(), first.get_bake_info(), "the copy's bake")
	copy.scale = Vector3(1, 1.5, 1)
	copy.rebuild_now()
	equal(AgedBuilding.get_bake_count(), before + 1, "the count after stretching")


func test_edits_are_noticed():
	var house = Shapes.house()
	var building = _counted(house)
	await building.rebuilt
	var edits = [
		func(): house.add_child(Shapes.box(Vector3.ONE, Vector3(0, 1, 3))),
		func(): house.get_child(0).mesh = CylinderMesh.new(),
		func(): house.get_child(1).position.y += 1,
		func(): house.get_child(1).mesh.material.resource_name = "Iron",
		func(): house.get_child(2).free(),
		func(): house.get_child(2).add_to_group("timeworn_ignore"),
	]
	for index in edits.size():
		var before = _rebuilds
		edits[index].call()
		await until(func(): return _rebuilds > before, "edit %d is baked" % index)
	equal(_kinds(building).Iron, SurfaceRule.KIND_METAL, "the renamed material")


func test_freeing_in_mid_bake_is_safe():
	for turn in 12:
		var box = Shapes.box(Vector3(7 + turn * 0.01, 7, 7))
		var building = _counted(box)
		await until(building.is_baking, "the bake starts")
		(building if turn % 2 == 0 else box).free()
	var last = aged(Shapes.box(Vector3(7.5, 7, 7)))
	check(not last.get_bake_info().is_empty(), "a later bake failed")


func test_a_handler_may_free_the_building():
	var building = _counted(Shapes.box(Vector3.ONE))
	var watched = weakref(building)
	building.rebuilt.connect(
		func():
			building.age = 1
			remove_child(building)
			building.queue_free()
	)
	await until(func(): return watched.get_ref() == null, "it is freed")


func test_saving_loses_nothing_and_stores_nothing_generated():
	var house = Shapes.house()
	var ground = Marker3D.new()
	house.add_child(ground, true)
	var rule = SurfaceRule.new()
	rule.material_name = "roo*"
	rule.kind = SurfaceRule.KIND_METAL
	var building = AgedBuilding.new()
	building.add_child(house, true)
	var settings = {"age": 0.8, "slates": true, "meters_per_unit": 1.5, "ground": ground}
	for key in settings:
		building.set(key, settings[key])
	building.surface_rules.append(rule)
	building.style = AgingStyle.new()
	building.style.moss_color = Color.RED
	var unbaked = FileAccess.get_file_as_string(save_scene(building, "house.tscn"))
	add_child(building)
	building.rebuild_now()
	var path = save_scene(building, "house.tscn")
	equal(FileAccess.get_file_as_string(path).count("\n"), unbaked.count("\n"), "the scene's lines")
	for copy in [load(path).instantiate(), building.duplicate()]:
		add_child(copy)
		copy.rebuild_now()
		equal(copy.look.pack(), building.look.pack(), "the look")
		equal(
			[copy.slates, copy.meters_per_unit, copy.style.moss_color],
			[true, 1.5, Color.RED],
			"settings"
		)
		check(copy.is_ancestor_of(copy.ground), "the ground is not the copy's own")
		equal(_kinds(copy).Roof, SurfaceRule.KIND_METAL, "the ruled kind")


func test_real_models_are_told_apart():
	if not has_models():
		return
	var wanted = {
		"cottage": {"MI_WindowGlass": "GLASS", "MI_RoundTiles": "ROOF", "MI_WoodTrim": "WOOD"},
		"townhouse": {"DarkGrey": "GLASS", "DarkRed": "ROOF", "Brown": "WOOD", "Beige": "PLASTER"},
	}
	for title in wanted:
		var kinds = _kinds(aged(model(title), {}, self, {"meters_per_unit": MODELS[title][1]}))
		for material in wanted[title]:
			var constant = "KIND_" + wanted[title][material]
			equal(
				kinds[material],
				ClassDB.class_get_integer_constant("SurfaceRule", constant),
				material
			)
	equal(aged(model("crypt")).get_bake_info().windows, 0, "the crypt's windows")
	equal(
		aged(model("tavern"), {}, self, {"meters_per_unit": 6}).get_bake_info().windows,
		2,
		"the tavern's"
	)


func test_every_real_model_bakes():
	if not has_models() or not is_thorough():
		return
	for folder in DirAccess.get_directories_at("res://models"):
		for file in DirAccess.get_files_at("res://models/" + folder):
			if file.get_extension() in ["glb", "gltf", "obj"]:
				var loaded = load("res://models".path_join(folder).path_join(file))
				expect_log("meters_per_unit", false)
				var building = aged(Shapes.node(loaded) if loaded is Mesh else loaded.instantiate())
				if "out of scale" in building.get_last_error():
					building.meters_per_unit = building.get_suggested_meters_per_unit()
					building.rebuild_now()
				equal(building.get_last_error(), "", file)
				building.free()


func test_instances_of_one_scene_age_apart():
	var path = save_scene(aged(Shapes.box(Vector3.ONE), {"age": 0.5}), "instanced.tscn")
	var houses = [load(path).instantiate(), load(path).instantiate()]
	houses.map(add_child)
	houses[0].age = 1
	equal(houses.map(func(house): return house.age), [1.0, 0.5], "the ages")
