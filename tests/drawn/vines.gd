extends "../support/case.gd"
## Vines as they are drawn. Most pictures show them alone, by their render layer.

const MIDDLE = Vector3(0, 2, 2)

var _view
var _look
var _grower


func _plant(numbers = {"vine": 1.0}, settings = {}, size = Vector2i(200, 160)):
	_view = stage(size)
	var building = aged(Shapes.hut(), numbers, _view)
	_look = building.look
	_grower = vined(building, settings.merged({"layers": 2}))
	_view.sun.layers = 3
	_view.camera.cull_mask = 2
	_view.look_from(MIDDLE, 12.0, 5.0)


## The Mobile renderer draws a viewport's first frame with shadows without them.
func _turn_shadows_on():
	_view.sun.shadow_enabled = true
	await _view.picture()


func _changed(first, second):
	return Pictures.compare(first, second).changed


func _top_row():
	var points = (
		Array(_grower.get_leaf_corners()) + _grower.get_stems().map(func(stem): return stem[-1])
	)
	return maxf(points.map(func(point): return _view.camera.unproject_position(point).y).min(), 0)


func test_the_picture_grows_with_the_number_and_matches_the_queries():
	_plant({"vine": 0.29}, {"weeds": false})
	equal(Pictures.covered(await _view.picture()), 0, "the pixels under the first row")
	var last = null
	for number in [0.3, 0.45, 0.46, 0.6, 1.0]:
		_look.vine = maxf(number - 0.04, 0.3)
		var opened = _top_row()
		_look.vine = number
		_grower.rebuild_now()
		var picture = await _view.picture()
		var top = picture.get_used_rect().position.y
		between(top, _top_row() - 2, opened + 9, "the top row at %s" % number)
		if last:
			var gain = Pictures.covered(picture) / float(Pictures.covered(last))
			between(gain, 1.001, 1.12 if number == 0.46 else 9.0, "the gain at %s" % number)
			var both = last.duplicate()
			both.blend_rect(picture, Rect2i(Vector2i.ZERO, picture.get_size()), Vector2i.ZERO)
			near(Pictures.covered(both) / float(Pictures.covered(picture)), 1, 0.02, "what went")
		last = picture
	_grower.hide()
	equal(Pictures.covered(await _view.picture()), 0, "the pixels of a hidden grower")


func test_lands_and_sickness_differ_from_near_and_far():
	_plant()
	await _turn_shadows_on()
	var least = INF
	for distance in [5.0, 20.0]:
		_view.look_from(MIDDLE, distance, distance * 0.8)
		var pictures = []
		for column in 5:
			_look.land = column % 4
			_look.stain = 0.6 * (column / 4)
			pictures.append(await _view.picture())
			for other in column:
				var apart = Pictures.color_distance(pictures[other], pictures[column])
				between(apart, 10, 80, "ΔE of %d and %d from %d m" % [other, column, distance])
				least = minf(least, apart)
		_look.stain = 0.0
		between(
			Pictures.color_distance(pictures[0], await _view.picture()), 0, 0.01, "ΔE of one land"
		)
	print("NOTE the nearest two of four lands and sick: ΔE %.1f" % least)


func test_leaves_cover_as_much_from_afar_with_a_quarter_of_the_triangles():
	_plant()
	var near_cost = await Ivy.added_to_frame(_view, _grower)
	for distance in [30.0, 38.0, 50.0]:
		_view.look_from(MIDDLE, distance, 5.0)
		_view.camera.far = distance + 0.6
		var far_cover = Pictures.covered(await _view.picture())
		_grower.detail_distance = 1000.0
		var near_cover = Pictures.covered(await _view.picture())
		_grower.detail_distance = 36.0
		between(far_cover / float(near_cover), 0.85, 1.15, "the cover from %d m" % distance)
	var far_cost = await Ivy.added_to_frame(_view, _grower)
	between(near_cost[0], 1, 3, "the draw calls")
	between(far_cost[2] / float(near_cost[2]), 0.1, 0.25, "the far share of the triangles")
	# The same wall in a sixth of the pixels each way.
	var whole = Pictures.covered(await _view.picture())
	_view.look_from(MIDDLE, 50.0, 30.0)
	_view.camera.far = 50.6
	var small = Pictures.covered(await _view.picture())
	between(small * 36.0 / whole, 0.8, 1.2, "the cover of leaves that are a pixel wide")


func test_they_move_in_the_worlds_wind():
	_plant()
	var world = TimewornWorld.new()
	_view.add_child(world)
	for strength in [0.0, 1.0]:
		world.wind_strength = strength
		var before = await _view.picture()
		await get_tree().create_timer(0.3).timeout
		var changed = _changed(before, await _view.picture())
		between(changed, 0.05 * strength, strength, "the change in a wind of %s" % strength)


func test_they_cast_shadows_and_let_light_through():
	_plant({"vine": 0.6})
	await _turn_shadows_on()
	_view.camera.cull_mask = 3
	var shaded = Pictures.brightness(await _view.picture())
	_grower.cast_shadows = false
	between(shaded / Pictures.brightness(await _view.picture()), 0.6, 0.98, "the shadows' dimming")
	_view.sun.shadow_enabled = false
	_view.camera.cull_mask = 2
	_view.camera.far = 12.3
	_view.sun.rotation_degrees = Vector3(25, 180, 0)
	var from_behind = Pictures.brightness(await _view.picture())
	_view.sun.hide()
	between(
		from_behind / Pictures.brightness(await _view.picture()), 1.1, 2, "the light from behind"
	)


func test_the_sky_does_not_whiten_them():
	_plant()
	_view.camera.environment.background_mode = Environment.BG_COLOR
	var plain = await _view.picture()
	var sky = ProceduralSkyMaterial.new()
	for part in ["sky_top", "sky_horizon", "ground_bottom", "ground_horizon"]:
		sky.set(part + "_color", Color.WHITE)
	_view.camera.environment.sky = Sky.new()
	_view.camera.environment.sky.sky_material = sky
	_view.camera.environment.sky.radiance_size = Sky.RADIANCE_SIZE_32
	_view.camera.environment.reflected_light_source = Environment.REFLECTION_SOURCE_SKY
	await _view.picture()
	between(Pictures.color_distance(plain, await _view.picture()), 0.01, 5, "ΔE under a white sky")


func test_dry_and_cold_land_have_plants_of_their_own():
	var image = VineGrower.get_default_leaf_picture()
	image = image.get_region(Rect2i(0, 0, image.get_width(), image.get_height() * 3 / 4))
	image.generate_mipmaps()
	_plant({"vine": 1.0})
	_view.look_from(Vector3(0, 0.4, 2), 12.0, 4.0)
	for land in 4:
		_look.land = land
		_grower.leaf_picture = null
		_grower.rebuild_now()
		var native = await _view.picture()
		_grower.leaf_picture = ImageTexture.create_from_image(image)
		_grower.rebuild_now()
		var changed = _changed(native, await _view.picture())
		equal(changed > 0.015, land >= 2, "whether the last row shows (%f) on %d" % [changed, land])


func test_a_picture_of_the_users_own():
	var colors = [Color.RED, Color.BLUE, Color.YELLOW, Color.CYAN, Color.MAGENTA]
	var image = Image.create(64, 8, false, Image.FORMAT_RGBA8)
	for column in colors.size():
		image.fill_rect(Rect2i(column * 8, 0, 8, 8), colors[column])
	_plant({"vine": 1.0}, {"leaf_picture": ImageTexture.create_from_image(image)})
	for column in colors.size():
		_look.land = column % 4
		_look.stain = 0.5 * (column / 4)
		var mean = Pictures.mean_color(await _view.picture())
		var wanted = Vector3(colors[column].r, colors[column].g, colors[column].b)
		between(
			mean.normalized().dot(wanted.normalized()), 0.96, 1, "the match of column %d" % column
		)


func test_a_pergola_is_drawn_where_the_script_is_told():
	_plant({"vine": 0.3}, {"pergolas": true})
	_view.camera.far = 10.6
	var standing = 0
	for seed_number in range(0, 48, 4):
		_look.seed = seed_number
		var stands = not _grower.get_pergola_posts().is_empty()
		equal(Pictures.covered(await _view.picture()) > 500, stands, "seed %d" % seed_number)
		standing += int(stands)
	between(standing, 1, 11, "the pergolas")


func test_they_follow_a_moved_and_mirrored_building():
	_plant()
	var before = await _view.picture()
	var building = _grower.get_parent()
	building.position.x = 40.0
	equal(Pictures.covered(await _view.picture()), 0, "the pixels left behind")
	_view.camera.position.x = 40.0
	between(_changed(before, await _view.picture()), 0, 0.02, "the change at its new place")
	building.scale.x = -1.0
	_grower.rebuild_now()
	var mirrored = await _view.picture()
	between(_changed(before, mirrored), 0.2, 1, "the change of a new growth")
	near(Pictures.brightness(mirrored) / Pictures.brightness(before), 1, 0.1, "its brightness")
	_grower.target = building
	_grower.reparent(_view)
	building.hide()
	equal(Pictures.covered(await _view.picture()), 0, "the pixels on a hidden target")
	building.show()
	_view.remove_child(building)
	equal(Pictures.covered(await _view.picture()), 0, "the pixels once it has left the tree")
	_view.add_child(building)
	equal(_changed(mirrored, await _view.picture()), 0.0, "the change once it is back")


func test_the_cottages_cover():
	if not has_models():
		return
	var view = stage(Vector2i(100, 144))
	var building = aged(model("cottage"), {"vine": 1.0}, view)
	var grower = vined(building)
	var front_and_back = Vector2.ZERO
	for seed_number in 4:
		building.look.seed = seed_number
		grower.rebuild_now()
		var covers = []
		for side in Ivy.SIDES:
			covers.append(
				await Ivy.cover(view, grower, side * 2 + Vector3.UP * 3, Vector2(4, 6), side)
			)
		var mean = covers.reduce(func(sum, cover): return sum + cover) / 4.0
		between(mean, 0.4, 0.7, "the cover of seed %d" % seed_number)
		# Its door and three windows take 6.6 of the front's 24 m², and the back has none.
		front_and_back += Vector2(covers[0] * 24.0 / 17.4, covers[2])
		print("NOTE cottage, seed %d: %d%% covered" % [seed_number, 100 * mean])
	# Over all seeds, since an old plant favors one side.
	between(front_and_back.aspect(), 0.85, 1.4, "the front's free wall over the back")
