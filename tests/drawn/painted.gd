extends "../support/case.gd"
## A house whose materials and windows are only painted on.

const Painted = preload("../support/painted.gd")
const UPPER_WALL = [Vector3(-3.9, 5.9, 4), Vector3(3.9, 3.1, 4)]

var _view


func _ready():
	_view = stage(Vector2i(256, 256))
	_view.face(Vector3(0, 3, 0), 8.2)


func _pane(image, center):
	var half = Vector3(0.2, 0.3, 0)
	return Pictures.mean_color(_view.crop(image, center - half, center + half))


func _darken():
	_view.sun.hide()
	_view.camera.environment.ambient_light_color = Color.BLACK
	stop_time()


## Sets `missing` so that some of the front's panes are broken, and some not.
func _break_some(building):
	for step in 30:
		building.look.missing = 0.02 * step
		var whole = Painted.WINDOWS.filter(
			func(it): return building.is_part_standing(building.find_part(it))
		)
		if whole.size() < 4:
			between(whole.size(), 1, 3, "the whole panes")
			return whole
	return []


func test_age_0_is_the_untouched_model():
	var house = Painted.house()
	_view.add_child(house)
	var untouched = await _view.picture()
	_view.remove_child(house)
	var building = aged(house, {}, _view)
	check(building.get_bake_info().border_triangles > 20, "no border crosses a triangle")
	var difference = Pictures.compare(untouched, await _view.picture())
	between(difference.changed, 0, 0.002, "the changed share")
	building.age = 0.5
	between(Pictures.compare(untouched, await _view.picture()).changed, 0.15, 1, "that at 0.5")


func test_siding_never_shows_brick_and_half_of_it_stays_quiet():
	var building = aged(Painted.house(), {}, _view)
	building.style = AgingStyle.new()
	building.style.brick_color = Color(0.7, 0.2, 0.15)
	var fresh = _view.crop(await _view.picture(), UPPER_WALL[0], UPPER_WALL[1])
	var reds = []
	for kind in [SurfaceRule.KIND_WOOD, SurfaceRule.KIND_PLASTER]:
		equal(building.get_kind_at(Painted.SIDING), kind, "the kind")
		building.look = look({"wear": 1})
		reds.append(_red_share(_view.crop(await _view.picture(), UPPER_WALL[0], UPPER_WALL[1])))
		building.look.wear = 0.5
		var worn = _view.crop(await _view.picture(), UPPER_WALL[0], UPPER_WALL[1])
		between(Pictures.compare(fresh, worn).changed, 0.02, 0.55, "the worn share of %d" % kind)
		building.surface_rules = [SurfaceRule.new()] as Array[SurfaceRule]
		building.surface_rules[0].match_region = true
		building.surface_rules[0].region_point = Painted.SIDING
		building.rebuild_now()
	check(reds[0] < 0.002 and reds[1] > 0.02, "the brick shares of wood and plaster: %s" % [reds])


func _red_share(image):
	var count = 0
	for y in image.get_height():
		for x in image.get_width():
			var color = image.get_pixel(x, y)
			count += int(color.r > 1.45 * color.g and color.r > 0.25)
	return count / float(image.get_width() * image.get_height())


func test_painted_panes_glow_until_they_break():
	var world = TimewornWorld.new()
	world.hour = 23
	_view.add_child(world)
	_darken()
	var building = aged(Painted.house(), {"glow": 1}, _view)
	var image = await _view.picture()
	equal(_view.color_at(image, Painted.SIDING).r, 0.0, "the wall's light")
	await _check_that_broken_panes_go_out(building, image)


func test_a_window_that_the_model_lights_goes_out_as_it_breaks():
	_darken()
	var settings = {"emission_enabled": true, "emission_texture": Painted.lit_panes()}
	var building = aged(Painted.house(Painted.atlas(), settings), {}, _view)
	await _check_that_broken_panes_go_out(building, await _view.picture())


func _check_that_broken_panes_go_out(building, lit):
	var whole = _break_some(building)
	var image = await _view.picture()
	var lamps = Painted.WINDOWS.filter(func(it): return _pane(lit, it).x > 30)
	check(lamps.size() >= 3 and not lamps.all(whole.has), "no lit pane has broken: %s" % [lamps])
	for center in lamps:
		equal(_pane(image, center).x > 10, center in whole, "whether %s is still lit" % center)


func test_a_broken_pane_shows_a_dark_room():
	var building = aged(Painted.house(), {}, _view)
	var fresh = await _view.picture()
	var whole = _break_some(building)
	var image = await _view.picture()
	for center in Painted.WINDOWS:
		var share = _pane(image, center).z / _pane(fresh, center).z
		between(share, 0.85 if center in whole else 0.0, 1.3 if center in whole else 0.6, "a pane")
		equal(_view.color_at(image, center).a, 1.0, "what covers the sky behind it")
