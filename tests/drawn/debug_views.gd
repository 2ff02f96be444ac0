extends "../support/case.gd"


func _share(image, color):
	var found = 0
	for y in image.get_height():
		for x in image.get_width():
			var pixel = image.get_pixel(x, y)
			found += int(absf(pixel.h - color.h) < 0.06 and pixel.s > 0.6 and pixel.v > 0.6)
	return found / float(image.get_width() * image.get_height())


func test_wetness_glass_and_doors_show_in_their_own_colors():
	var view = stage()
	var hut = Shapes.hut()
	hut.add_child(
		Shapes.box(Vector3(0.6, 0.9, 0.1), Vector3(1.5, 2.8, 2), Shapes.material("Glass"))
	)
	var building = aged(hut, {}, view)
	view.frame(building)
	var colors = {
		AgedBuilding.DEBUG_VIEW_WETNESS: [Color(0, 0.7, 1)],
		AgedBuilding.DEBUG_VIEW_GLASS_AND_DOORS: [Color.CYAN, Color(1, 0.73, 0)],
	}
	var control = await view.picture()
	for debug_view in colors:
		building.debug_view = debug_view
		building.rebuild_now()
		var image = await view.picture()
		for color in colors[debug_view]:
			between(_share(image, color), 0.002, 0.2, "%s in view %d" % [color, debug_view])
			equal(_share(control, color), 0.0, "%s with no debug view" % color)
