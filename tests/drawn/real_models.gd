extends "../support/case.gd"
## The floors that the look must keep on real models.


func test_cottage():
	await _check_floors("cottage")


func test_crypt():
	await _check_floors("crypt")


func test_townhouse():
	if not is_thorough():
		return
	await _check_floors("townhouse")


func test_tavern():
	await _check_floors("tavern")


func test_miniature_left_at_its_own_scale():
	await _check_floors("tavern", {})


func _check_floors(title, settings = {"meters_per_unit": MODELS[title][1]}):
	if not has_models():
		return
	var view = stage(Vector2i(256, 256))
	var plain = model(title)
	view.add_child(plain)
	view.frame(plain)
	var untouched = await view.picture()
	view.remove_child(plain)
	var building = aged(plain, {}, view, settings)
	equal(building.get_last_error(), "", "the error")
	var new_difference = Pictures.compare(untouched, await view.picture()).mean
	between(new_difference, 0, 2, "a default look's difference")

	building.age = 0.5
	building.look.missing = 0
	var declining = await view.picture()
	var change = Pictures.compare(untouched, declining)
	var brightness = Pictures.brightness(declining) / Pictures.brightness(untouched)
	between(change.changed, 0.15, 0.6, "the changed share")
	between(brightness, 0.7, 1.1, "the brightness")

	var marked = await _where_the_weather_acts(view, building)
	var there = Pictures.compare(untouched, declining, marked)
	var share = there.changed * there.pixels / (change.changed * change.pixels)
	between(share, 0.6, 1, "the share of changes at edges, under drips and at the foot")
	check(there.changed > change.changed, "those places have changed no more than the rest")
	var figures = [title, new_difference, change.changed * 100, brightness * 100, share * 100]
	print("NOTE %s: new %.2f/255; at 0.5, %d%% changed, %d%% as bright, %d%% placed" % figures)


func _where_the_weather_acts(view, building):
	var marked = Image.create(view.size.x, view.size.y, false, Image.FORMAT_RGBA8)
	for field in [
		AgedBuilding.DEBUG_VIEW_EDGES, AgedBuilding.DEBUG_VIEW_DRIPS, AgedBuilding.DEBUG_VIEW_DAMP
	]:
		building.debug_view = field
		var image = await view.picture()
		for y in view.size.y:
			for x in view.size.x:
				if image.get_pixel(x, y).r > 0.5:
					marked.set_pixel(x, y, Color.WHITE)
	return marked
