extends "../support/case.gd"
## Rain, snow and fire.

const GRAY = Color(0.4, 0.4, 0.4)

var _view
var _world


func _start(size = Vector2i(96, 96)):
	_view = stage(size)
	_world = TimewornWorld.new()
	_world.wind_strength = 0.0
	_view.add_child(_world)


func _slab(size, center):
	return Shapes.box(size, center, Shapes.material("Concrete", GRAY))


## What a number of the world adds to the brightness of the square meter round each point.
func _added(property, points):
	var levels = []
	for amount in [0.0, 1.0]:
		_world.set(property, amount)
		await _view.picture()
		var image = await _view.picture()
		var half = Vector3(0.5, 0, 0.5)
		var level = func(at): return Pictures.brightness(_view.crop(image, at - half, at + half))
		levels.append(points.map(level))
	_world.set(property, 0.0)
	return range(points.size()).map(func(at): return levels[1][at] - levels[0][at])


## From above, with all that is over 2 m cut away.
func _look_under_roofs(height):
	_view.face(Vector3.ZERO, height, Vector3.UP)
	_view.camera.near = 48.0


func _check(wanted, points, what):
	var snow = await _added("snow", points)
	var rain = await _added("rain", points)
	for at in points.size():
		between(
			snow[at], 60 if wanted[at] else -2, 255 if wanted[at] else 2, "snow %d %s" % [at, what]
		)
		between(
			-rain[at], 8 if wanted[at] else -2, 255 if wanted[at] else 2, "rain %d %s" % [at, what]
		)


func test_it_is_dry_under_a_porch_and_in_a_room_until_the_roof_goes():
	_start()
	var walls = [_slab(Vector3(19, 0.2, 6), Vector3(0, 0.1, 0))]
	for x in [-9, -3]:
		walls.append(_slab(Vector3(0.3, 3, 6), Vector3(x, 1.7, 0)))
	for z in [-2.85, 2.85]:
		walls.append(_slab(Vector3(6, 3, 0.3), Vector3(-6, 1.7, z)))
		walls.append(_slab(Vector3(0.3, 3, 0.3), Vector3(2.8, 1.7, z)))
	walls.append(_slab(Vector3(12.4, 0.2, 6.4), Vector3(-3, 3.3, 0)))
	var building = aged(Shapes.group(walls), {}, _view, {"rubble": false})
	_look_under_roofs(20)
	var points = [Vector3(-6, 0.2, 0), Vector3(-1.5, 0.2, 0), Vector3(7, 0.2, 0)]
	await _check([false, false, true], points, "under the whole roof")
	building.damage(Vector3(-6, 4.3, 0), 2.6)
	building.rebuild_now()
	await _check([true, false, true], points, "with a hole over the room")


func test_a_kits_roof_shelters_its_floor_and_the_ground():
	_start()
	var ground = Shapes.plane(40, Shapes.material("Turf", GRAY))
	_view.add_child(ground)
	_world.grounds.append(ground.get_path())
	var floor_piece = Towns.scene(_slab(Vector3(4, 0.2, 4), Vector3.UP * 0.1))
	var roof = Towns.scene(_slab(Vector3(10, 0.2, 5), Vector3.ZERO))
	var batch = batched(_view)
	var places = [Towns.at(-6), Towns.at(6), Towns.at(-4, 3)]
	batch.add_pieces([floor_piece, floor_piece, roof], places, Transform3D(), null)
	batch.rebuild_now()
	_look_under_roofs(20)
	var points = [Vector3(-6, 0, 0), Vector3(6, 0, 0), Vector3(-2, 0, 0), Vector3(2, 0, 6)]
	await _check([false, true, false, true], points, "in a kit")
	equal(ground.material_overlay, null, "what is saved with the ground")


func test_a_ground_shader_of_ones_own_takes_it():
	_start(Vector2i(48, 48))
	var code = (
		'shader_type spatial;\n#include "%s/ground.gdshaderinc"\n' % BUILDING_SHADER.get_base_dir()
	)
	var material = shader_material(code + "void fragment() { ALBEDO = vec3(0.4); TIMEWORN_GROUND }")
	_view.add_child(Shapes.plane(40, material))
	_world.apply_to(material)
	aged(_slab(Vector3(6, 0.2, 6), Vector3(-5, 3, 0)), {}, _view)
	_look_under_roofs(20)
	await _check([false, true], [Vector3(-5, 0, 0), Vector3(5, 0, 0)], "on a shader")


func test_it_nests_on_plants_and_leaves_nothing_behind():
	_start()
	var building = aged(Shapes.house(), {"vine": 1.0}, _view)
	var plants = [vined(building, {"layers": 2}), grassed(Shapes.plane(14), {"layers": 4}, _view)]
	_view.frame(building, Vector3(0.5, 0.5, 0.7))
	for mask in [1, plants[0].layers, plants[1].layers]:
		_view.camera.cull_mask = mask
		var dry = await _view.picture()
		var levels = []
		for snow in [0.0, 0.5, 1.0]:
			_world.snow = snow
			levels.append(Pictures.brightness(await _view.picture()))
		check(
			levels[0] < levels[1] and levels[1] < levels[2] and levels[0] + 8 < levels[2],
			"snow on %d: %s" % [mask, levels]
		)
		_world.snow = 0.0
		_world.rain = 1.0
		between(Pictures.compare(dry, await _view.picture()).changed, 0.05, 1, "rain on %d" % mask)
		_world.rain = 0.0
		equal((await _view.picture()).get_data(), dry.get_data(), "layer %d once it is dry" % mask)


func test_soot_rises_from_the_windows_alike_in_a_batch():
	_start(Vector2i(160, 160))
	var building = aged(Shapes.house(), {}, _view)
	_view.face(Vector3(0, 2.5, 2), 8)
	var new = await _view.picture()
	building.look.burn = 0.3
	var burnt = await _view.picture()
	var kept = func(from, to):
		var levels = [burnt, new].map(
			func(it): return Pictures.brightness(_view.crop(it, from, to))
		)
		return levels[0] / levels[1]
	var x = Shapes.WINDOWS[1]
	between(
		kept.call(Vector3(x - 0.15, 3.32, 2), Vector3(x + 0.15, 3.5, 2)), 0, 0.6, "over a window"
	)
	between(kept.call(Vector3(-3, 0.5, 2), Vector3(3, 1.8, 2)), 0.8, 1, "under the windows")
	building.free()
	var batch = batched(_view)
	var id = batch.add(Towns.scene(Shapes.house()), Transform3D(), null)
	batch.rebuild_now()
	between(Pictures.compare(burnt, await _view.picture()).changed, 0.1, 1, "the control")
	batch.set_burns([id], [0.3])
	between(Pictures.compare(burnt, await _view.picture()).changed, 0, 0.02, "what differs")


func test_water_runs_only_in_rain():
	_start()
	aged(Shapes.house(), {}, _view)
	_view.face(Vector3(0, 1.5, 2), 2.5)
	for rain in [0.0, 1.0]:
		_world.rain = rain
		await _view.picture()
		var first = await _view.picture()
		await get_tree().create_timer(0.4).timeout
		equal(
			(await _view.picture()).get_data() != first.get_data(), rain > 0, "motion at %d" % rain
		)


func test_soot_rises_from_a_door():
	_start()
	var building = aged(Shapes.hut(), {}, _view)
	_view.face(Vector3(0, 2, 2), 6)
	var new = await _view.picture()
	building.look.burn = 0.3
	var burnt = await _view.picture()
	for row in [[0, 0, 0.6], [1.9, 0.75, 1]]:
		var corners = [Vector3(row[0] - 0.3, 2.2, 2), Vector3(row[0] + 0.3, 2.5, 2)]
		var level = func(it): return Pictures.brightness(_view.crop(it, corners[0], corners[1]))
		between(level.call(burnt) / level.call(new), row[1], row[2], "the light at %s" % row[0])
