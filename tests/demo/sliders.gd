extends "../support/case.gd"
## Runs in the demo's project.


func test_the_sliders_change_the_house():
	var view = SubViewport.new()
	view.size = Vector2i(160, 120)
	view.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	add_child(view)
	var demo = load("res://house.tscn").instantiate()
	view.add_child(demo)
	demo.get_node("Controls").hide()
	var building = demo.get_node("Building")
	var vines = building.get_node("Vines")
	vines.rebuild_now()
	equal([building.get_last_error(), vines.get_last_error()], ["", ""], "the errors")
	demo.get_node("World").wind_strength = 0.0
	var slider = func(title): return demo.get_node("Controls").find_child(title, true, false)
	var last = null
	for move in [["age", 0.0], ["age", 1.0], ["snow", 1.0], ["hour", 22.0]]:
		slider.call(move[0]).value = move[1]
		await frames(2)
		await RenderingServer.frame_post_draw
		var image = view.get_texture().get_image()
		image.convert(Image.FORMAT_RGBA8)
		equal(vines.get_pergola_posts().size(), 0 if last else 4, "the pergola's posts")
		if last:
			between(
				Pictures.compare(last, image).changed, 0.1, 1, "the share changed by " + move[0]
			)
		last = image
	slider.call("build").pressed.emit()
	equal(
		[slider.call("progress").value, building.get_standing_parts().size()], [0.0, 0], "a start"
	)
	demo.get_node("Building/Assembler").progress = 1
	near(slider.call("wear").value, building.look.wear, 0.001, "the wear slider")
