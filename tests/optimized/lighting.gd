extends "../support/case.gd"
## Drawn with the driver's optimizer on, as users have it. Undefined behavior shows only then.


func _check_lit(node):
	var view = stage(Vector2i(96, 96))
	view.add_child(node)
	view.frame(node)
	var plain = await view.picture()
	view.remove_child(node)
	aged(node, {}, view)
	between(Pictures.compare(plain, await view.picture()).mean, 0, 0.35, "the difference at age 0")
	view.sun.hide()
	between(
		Pictures.compare(plain, await view.picture()).mean, 3, 255, "the difference with no sun"
	)


func test_a_textured_wall_keeps_the_sun():
	var texture = {"albedo_texture": Shapes.texture(1, Color.GRAY, Color.WHITE)}
	var box = Shapes.box(Vector3.ONE * 3, Vector3.ZERO, Shapes.material("", Color.WHITE, texture))
	await _check_lit(Shapes.group([box]))


func test_a_real_model_keeps_the_sun():
	if has_models():
		await _check_lit(model("crypt"))
