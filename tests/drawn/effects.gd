extends "../support/case.gd"
## Each number does its own thing, in its own place, on `Shapes.house()`.

const UNDER_SILLS = [Vector3(-3, 2.15, 2), Vector3(3, 1.7, 2)]
const FOOT = [Vector3(-3, 0.25, 2), Vector3(3, 0.02, 2)]

var _view
var _building


func _ready():
	_view = stage(Vector2i(256, 256))
	_view.face(Vector3(0, 3.2, 0), 8)
	_building = aged(Shapes.house(), {}, _view)


func _with(numbers):
	_building.look = look(numbers)
	return await _view.picture()


func _changed(first, second, corners):
	var crops = [first, second].map(func(image): return _view.crop(image, corners[0], corners[1]))
	return Pictures.compare(crops[0], crops[1]).changed


func _mean(image, corners):
	return Pictures.mean_color(_view.crop(image, corners[0], corners[1]))


func _pane(image, x):
	var center = Vector3(x, 2.8, 2)
	return _mean(image, [center - Vector3(0.15, 0.3, 0), center + Vector3(0.15, 0.3, 0)])


func _swap(content, settings = {}):
	_building.free()
	_building = aged(content, {}, _view, settings)


func test_a_spot_once_worn_stays_worn():
	_swap(Shapes.box(Vector3(7, 6, 4), Vector3(0, 3, 0), Shapes.material("Paint", Color.BLUE)))
	var worn = {}
	for wear in [0.0, 0.3, 0.6, 0.8, 1.0]:
		var bytes = (await _with({"wear": wear, "land": BuildingLook.LAND_DRY})).get_data()
		var healed = 0
		var before = worn.size()
		for at in range(0, bytes.size(), 4):
			var paint = bytes[at + 2] - bytes[at]
			if bytes[at + 3] > 0 and paint < 45:
				worn[at] = true
			elif paint > 90 and worn.has(at):
				healed += 1
		equal(healed, 0, "the pixels that healed at %s" % wear)
		check(worn.size() > before if wear > 0.5 else wear > 0 or worn.is_empty(), "wear %s" % wear)


func test_grime_lies_under_sills_and_at_the_foot():
	_swap(
		Shapes.group(
			[
				Shapes.box(Vector3(8, 7, 4), Vector3(0, 3.5, 0)),
				Shapes.box(Vector3(3, 0.1, 0.3), Vector3(-1.7, 4, 2))
			]
		)
	)
	var clean = await _with({})
	var dirty = await _with({"grime": 0.6})
	between(
		_changed(clean, dirty, [Vector3(-3, 3.9, 2), Vector3(-0.4, 3.4, 2)]),
		0.25,
		0.98,
		"under the sill"
	)
	between(
		_changed(clean, dirty, [Vector3(0.4, 3.9, 2), Vector3(3, 3.4, 2)]), 0, 0.01, "beside it"
	)
	between(_changed(clean, dirty, FOOT), 0.9, 1, "the foot")


func test_moss_and_stain_start_where_it_is_wet():
	var clean = await _with({})
	var mossy = await _with({"vine": 1})
	var stained = await _with({"stain": 0.7})
	var moss = _mean(mossy, FOOT)
	var stain = _mean(stained, FOOT)
	check(moss.y > moss.x and moss.y > moss.z + 15, "the foot isn't green: %s" % moss)
	check(stain.x > stain.y + 25, "the foot isn't pink: %s" % stain)
	for image in [mossy, stained]:
		check(
			_changed(clean, image, FOOT) > 2 * _changed(clean, image, UNDER_SILLS),
			"it is everywhere"
		)
	_building.style = AgingStyle.new()
	between(Pictures.compare(stained, await _with({"stain": 0.7})).mean, 0, 0.05, "a default style")
	_building.style.stain_color = Color.BLUE
	stain = _mean(await _with({"stain": 0.7}), FOOT)
	check(stain.z > stain.x, "the style's color isn't used: %s" % stain)


func test_a_default_style_is_the_shaders_own():
	var numbers = {"age": 1, "missing": 0}
	var without = await _with(numbers)
	_building.style = AgingStyle.new()
	between(Pictures.compare(without, await _with(numbers)).mean, 0, 0.05, "the difference")
	_building.style.pattern_size = 2
	between(Pictures.compare(without, await _with(numbers)).changed, 0.2, 1, "a larger pattern")


func test_indoors_dust_settles_and_nothing_grows_or_runs():
	var room = Shapes.box(Vector3(7, 6, 8), Vector3(0, 3, 0))
	room.mesh.material.cull_mode = BaseMaterial3D.CULL_DISABLED
	_swap(room)
	var shares = []
	for distance in [20, 0]:
		_view.camera.position.z = distance
		# Indoors there is only an even dust, which is as dark as this.
		var clean = await _with({"value": 1.0 if distance > 0 else 0.3})
		var overgrown = await _with({"vine": 1, "grime": 1})
		shares.append(_changed(clean, overgrown, [Vector3(-2.5, 5.3, 0), Vector3(2.5, 4.7, 0)]))
		var foot = _mean(overgrown, FOOT)
		equal(foot.y > foot.x, distance > 0, "whether the foot is green from %s m" % distance)
	check(shares[0] > 0.15 and shares[1] < 0.01, "streaks outside and inside: %s" % [shares])


func test_tint():
	var plain = _mean(await _with({}), UNDER_SILLS)
	var turned = _mean(await _with({"hue": 0.5}), UNDER_SILLS)
	check(plain.x > plain.z and turned.z > turned.x, "half a turn gives %s" % turned)
	between(
		_mean(await _with({"value": 0.5}), UNDER_SILLS).x / plain.x, 0.6, 0.85, "half the value"
	)


func test_each_kind_wears_in_its_own_way():
	var colors = {}
	for row in [
		["Wood", Color(0.5, 0.3, 0.15)],
		["Iron", Color(0.2, 0.3, 0.5)],
		["Roof", Color(0.5, 0.1, 0.1)]
	]:
		_swap(Shapes.box(Vector3(7, 3, 4), Vector3(0, 1.5, 0), Shapes.material(row[0], row[1])))
		var color = (
			_mean(await _with({"wear": 1, "land": BuildingLook.LAND_DRY}), UNDER_SILLS) / 255
		)
		colors[row[0]] = Color(color.x, color.y, color.z)
	between(colors.Wood.s, 0, 0.35, "silvered wood's saturation")
	check(colors.Iron.r > colors.Iron.b * 1.5, "iron isn't rusty: %s" % colors.Iron)
	between(colors.Roof.s, 0.1, 0.6, "a bleached roof's saturation")


func test_authored_wear_is_opted_into():
	var arrays = Shapes.box_arrays(Vector3(7, 6, 4))
	arrays[Mesh.ARRAY_TEX_UV2] = PackedVector2Array()
	for vertex in arrays[Mesh.ARRAY_VERTEX]:
		arrays[Mesh.ARRAY_TEX_UV2].append(Vector2(-1 if vertex.x < 0 else 3, 0))
	var wall = Shapes.from_arrays(arrays)
	wall.position.y = 3
	_swap(wall, {"use_authored_wear": true})
	var left = [Vector3(-3, 4, 2), Vector3(-2, 2, 2)]
	var fresh = await _with({})
	var worn = await _with({"wear": 0.3})
	between(_changed(fresh, worn, left), 0.9, 1, "where the threshold is low")
	between(_changed(fresh, worn, [Vector3(3, 4, 2), Vector3(2, 2, 2)]), 0, 0, "where it is high")
	_building.use_authored_wear = false
	between(_changed(fresh, await _with({"wear": 0.3}), left), 0, 0.01, "without opting in")


func test_slates_lie_on_slopes_but_not_on_flats_walls_or_bevels():
	var roof = Shapes.material("Roof", Color.INDIAN_RED)
	# Each row is a tilt from level in degrees, a width in meters, and whether it is slated.
	for row in [[40, 3, true], [70, 3, true], [8, 3, false], [80, 3, false], [45, 0.1, false]]:
		var plane = PlaneMesh.new()
		plane.size = Vector2(3, row[1])
		plane.material = roof
		var slope = Shapes.node(plane)
		slope.rotation_degrees.x = row[0]
		_swap(slope)
		_view.face(Vector3.ZERO, 3.2, slope.basis.y)
		var plain = await _view.picture()
		_building.slates = true
		var changed = Pictures.compare(plain, await _view.picture()).changed
		between(changed, 0.3 if row[2] else 0.0, 1.0 if row[2] else 0.0, "the share at %s" % [row])


func test_glass_only_dims():
	var last = await _with({})
	for age in [0.5, 1.0]:
		var image = await _with({"age": age, "missing": 0, "stain": 1, "vine": 1})
		var wall = _mean(image, [Vector3(-3, 3.7, 2), Vector3(3, 3.4, 2)]).length()
		for x in Shapes.WINDOWS:
			check(_pane(image, x).length() < minf(wall, _pane(last, x).length() + 6), "at %s" % age)
			between(_pane(image, x).x - _pane(image, x).y, -40, 6, "a pane's pinkness")
		last = image


func test_windows_glow_at_night():
	var world = TimewornWorld.new()
	_view.add_child(world)
	_view.sun.hide()
	_view.camera.environment.ambient_light_color = Color.BLACK
	for hour in [5, 12, 18.9]:
		world.hour = hour
		between(Pictures.brightness(await _with({"glow": 1})), 0, 0.01, "the light at %s" % hour)
	for hour in [19, 24, 4.9]:
		world.hour = hour
		between(Pictures.brightness(await _with({"glow": 1})), 1, 255, "the light at %s" % hour)
	between(Pictures.brightness(await _with({})), 0, 0.01, "the light without glow")
	between(Pictures.brightness(await _with({"glow": 1, "missing": 1})), 0, 0.01, "broken windows")
	var image = await _with({"glow": 0.4})
	var lit = Shapes.WINDOWS.filter(func(x): return _pane(image, x).x > 30)
	between(lit.size(), 3, 5, "the lit windows of six")
	var warmths = lit.map(func(x): return _pane(image, x).z / _pane(image, x).x)
	between(warmths.max() - warmths.min(), 0.08, 1, "the spread of warmth")
	for x in Shapes.WINDOWS:
		equal(_view.color_at(image, Vector3(x + 0.28, 2.8, 2)).r, 0.0, "a frame's light")
	var spread = 0.0
	for turn in 6:
		await get_tree().create_timer(0.07).timeout
		var later = await _view.picture()
		var ratios = lit.map(func(x): return _pane(later, x).x / _pane(image, x).x)
		spread = maxf(spread, ratios.max() - ratios.min())
	between(spread, 0.02, 1, "how far the windows flicker apart")
