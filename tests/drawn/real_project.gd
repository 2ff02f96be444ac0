extends "../support/case.gd"
## What a game has round its buildings: light probes, physics interpolation, and players who watch.

const OVERGROWN = {"vine": 1.0, "land": BuildingLook.LAND_WET}


class Ship:
	extends Node3D

	func _physics_process(_delta):
		position.x += 3.0


func _still(view):
	var world = TimewornWorld.new()
	world.wind_strength = 0.0
	view.add_child(world)


## Probes that give red light everywhere.
func _red_probes():
	var data = LightmapGIData.new()
	var light = PackedColorArray()
	light.resize(36)
	for probe in 4:
		light[9 * probe] = Color(9, 0, 0)
	var corners = [Vector3.ONE * -90, Vector3(400, -90, -90), Vector3(-90, 400, -90)]
	var split = PackedFloat32Array([0, 1, 0, -900]).to_byte_array().to_int32_array()
	data.probe_data = {
		"bounds": AABB(Vector3.ONE * -60, Vector3.ONE * 120),
		"points": PackedVector3Array(corners + [Vector3(-90, -90, 400)]),
		"tetrahedra": PackedInt32Array([0, 1, 2, 3]),
		"bsp": split + PackedInt32Array([-1, -1]),
		"sh": light,
		"interior": true,
		"baked_exposure": 1.0,
		"lightprobe_hash": 0,
	}
	var lightmap = LightmapGI.new()
	lightmap.light_data = data
	return lightmap


func test_vines_grass_and_batches_take_light_probes():
	for title in ["vines", "grass", "batch"]:
		var view = stage(Vector2i(64, 64))
		view.sun.hide()
		view.look_from(Vector3.UP, 8.0, 5.0, Vector3(0, 0.4, 1))
		view.camera.cull_mask = 2
		_still(view)
		var node
		if title == "vines":
			node = vined(aged(Shapes.hut(), OVERGROWN, view), {"layers": 2})
		elif title == "grass":
			node = grassed(Shapes.plane(6.0), {"layers": 2}, view)
		else:
			node = batched(view, {"layers": 2})
			node.add(Towns.scene(Shapes.hut()), Transform3D(), null)
		for has_probes in [false, true]:
			if has_probes:
				view.add_child(_red_probes())
			node.rebuild_now()
			await view.picture()
			var picture = await view.picture()
			picture.resize(1, 1, Image.INTERPOLATE_LANCZOS)
			var mean = picture.get_pixel(0, 0)
			equal(mean.r > 3 * mean.g, has_probes, "whether the %s is red at %s" % [title, mean])
		view.free()


func test_vines_and_batches_stay_on_a_ship_with_physics_interpolation():
	get_tree().physics_interpolation = true
	Engine.physics_ticks_per_second = 4
	var view = stage(Vector2i(96, 96))
	_still(view)
	var ship = Ship.new()
	view.add_child(ship)
	var vines = vined(aged(Shapes.hut(), OVERGROWN, ship))
	var batch = batched(ship)
	batch.add(Towns.scene(Shapes.hut()), Towns.at(6), look({"wear": 1.0}))
	batch.rebuild_now()
	view.face(Vector3(3, 2, 0), 14)
	view.camera.reparent(ship)
	ship.set_physics_process(false)
	ship.reset_physics_interpolation()
	await view.picture()
	var at_rest = await view.picture()
	ship.set_physics_process(true)
	var farthest = 0.0
	while ship.position.x < 10:
		var changed = Pictures.compare(at_rest, await view.picture()).changed
		between(changed, 0, 0.03, "the change at %s" % ship.position.x)
		var drawn = ship.get_global_transform_interpolated().origin
		farthest = maxf(farthest, drawn.distance_to(ship.position))
	between(farthest, 1, 3.1, "how far the picture lagged")
	vines.hide()
	between(Pictures.compare(at_rest, await view.picture()).changed, 0.1, 1, "the control")
	get_tree().physics_interpolation = false
	Engine.physics_ticks_per_second = 60


func test_a_late_bake_fades_in():
	var view = stage(Vector2i(96, 96))
	_still(view)
	view.face(Vector3.UP * 2, 7)
	var building = AgedBuilding.new()
	building.look = look({"wear": 1.0, "grime": 1.0})
	building.add_child(Shapes.box(Vector3(5.17, 4, 4), Vector3.UP * 2))
	var grower = VineGrower.new()
	building.add_child(grower)
	var ended = []
	for node in [building, grower]:
		node.rebuilt.connect(func(): ended.append(node))
	await frames(2)
	view.add_child(building)
	var pictures = [await view.picture()]
	while not (building in ended and grower in ended):
		pictures.append(await view.picture())
	var whole = Pictures.compare(pictures[0], pictures[-1]).mean
	between(whole, 15, 255, "the whole change")
	for at in range(1, pictures.size()):
		var step = Pictures.compare(pictures[at - 1], pictures[at]).mean
		between(step / whole, 0, 0.5, "the share of one frame")
	grower.rebuild_now()
	between(Pictures.compare(pictures[-1], await view.picture()).mean, 0, 0.05, "what came later")
