extends "../support/case.gd"

const GUSTS = """shader_type spatial;
render_mode unshaded;
#include "res://addons/timeworn/shaders/wind.gdshaderinc"
uniform float time;
void fragment() {
	ALBEDO = vec3(timeworn_gust((INV_VIEW_MATRIX * vec4(VERTEX, 1.0)).xyz, time));
}"""


## The ground itself is on a layer that the camera doesn't see, so a picture holds only blades.
func _meadow(side, settings = {}, with_material = Shapes.material("Turf", Shapes.TURF)):
	var view = stage(Vector2i(128, 96))
	view.camera.cull_mask = 1
	view.sun.rotation_degrees = Vector3(-90, 0, 0)
	var ground = Shapes.plane(side, with_material)
	ground.layers = 2
	view.look_from(Vector3(0, 0.1, 0), 3.0, 2.0, Vector3(0, 0.6, 0.8))
	return {"view": view, "ground": ground, "grower": grassed(ground, settings, view)}


func _picture(meadow):
	meadow.grower.rebuild_now()
	return await meadow.view.picture()


func _hue(image):
	var levels = Pictures.mean_color(image) / 255.0
	return Color(levels.x, levels.y, levels.z).h * 360.0


func test_blades_have_the_color_of_the_ground_the_land_or_the_user():
	var meadow = _meadow(4.0, {"flowers": 0.0})
	var temperate = await _picture(meadow)
	meadow.ground.layers = 1
	meadow.grower.hide()
	var bare = await _picture(meadow)
	meadow.ground.layers = 2
	meadow.grower.show()
	between(Pictures.color_distance(temperate, bare), 0, 7, "temperate's ΔE from the ground")
	var seen = [temperate]
	for land in [1, 2, 3]:
		meadow.grower.land = land
		var shifted = await _picture(meadow)
		for other in seen:
			between(Pictures.color_distance(shifted, other), 8, INF, "land %d's ΔE" % land)
		seen.append(shifted)
	meadow.grower.color = Color(0.2, 0.3, 0.7)
	meadow.grower.color_override = 1.0
	near(_hue(await _picture(meadow)), 228, 10, "the hue of an override")

	var arrays = meadow.ground.mesh.get_mesh_arrays()
	arrays[Mesh.ARRAY_COLOR] = PackedColorArray(
		[Color.MAGENTA, Color.MAGENTA, Color.MAGENTA, Color.MAGENTA]
	)
	var paint = Shapes.material("Paint", Color(0.6, 0.6, 0.3))
	var painted = Shapes.from_arrays(arrays, paint)
	meadow.ground.mesh = painted.mesh
	painted.free()
	meadow.grower.color_override = 0.0
	meadow.grower.land = 0
	near(_hue(await _picture(meadow)), 60, 10, "the hue over hidden vertex colors")
	paint.vertex_color_use_as_albedo = true
	near(_hue(await _picture(meadow)), 330, 10, "the hue over shown ones")
	meadow.ground.material_override = shader_material(
		(
			"shader_type spatial; uniform vec3 albedo : source_color = vec3(0.2, 0.6, 0.6);"
			+ "void fragment() { ALBEDO = albedo; }"
		)
	)
	near(_hue(await _picture(meadow)), 180, 10, "the hue over a shader's own default")


func test_a_blade_is_lit_alike_from_behind():
	var meadow = _meadow(1.0, {"density": 1.0, "blade_width": 0.1, "blade_height": 0.8})
	meadow.ground.mesh.center_offset = Vector3(0.5, 0, 0.5)
	var foot = meadow.grower.get_blade_positions(AABB(-Vector3.ONE * 9, Vector3.ONE * 18))[0]
	meadow.view.camera.environment.ambient_light_energy = 0.1
	var brightness = []
	for turn in 4:
		var toward = Vector3.BACK.rotated(Vector3.UP, turn * PI / 2.0)
		meadow.view.look_from(foot + Vector3.UP * 0.3, 2.0, 1.6, toward)
		var picture = await _picture(meadow)
		between(Pictures.covered(picture), 40, INF, "its pixels from side %d" % turn)
		brightness.append(Pictures.brightness(picture))
	between(brightness.min() / brightness.max(), 0.8, 1, "its darkest side over its brightest")
	meadow.view.sun.hide()
	between(Pictures.brightness(await _picture(meadow)), 0, brightness.min() * 0.6, "unlit")


func test_it_casts_and_receives_shadows():
	var meadow = _meadow(3.0, {"cast_shadows": false})
	meadow.view.sun.rotation_degrees = Vector3(-40, 90, 0)
	meadow.view.sun.shadow_enabled = true
	meadow.view.sun.directional_shadow_mode = DirectionalLight3D.SHADOW_ORTHOGONAL
	meadow.view.sun.directional_shadow_max_distance = 8.0
	await _picture(meadow)
	var open = Pictures.brightness(await _picture(meadow))
	var roof = Shapes.box(Vector3(9, 0.1, 9), Vector3(2, 2, 0))
	roof.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_SHADOWS_ONLY
	meadow.view.add_child(roof)
	between(Pictures.brightness(await _picture(meadow)) / open, 0.3, 0.87, "under a roof")
	roof.hide()
	meadow.grower.cast_shadows = true
	between(Pictures.brightness(await _picture(meadow)) / open, 0.5, 0.96, "in its own shadows")


func test_it_moves_in_the_wind_only():
	var meadow = _meadow(3.0)
	var still = await _picture(meadow)
	await get_tree().create_timer(0.2).timeout
	equal(Pictures.compare(still, await _picture(meadow)).changed, 0.0, "the change with no wind")
	var world = TimewornWorld.new()
	world.wind_strength = 1.0
	meadow.view.add_child(world)
	var blown = await _picture(meadow)
	await get_tree().create_timer(0.2).timeout
	between(Pictures.compare(blown, await _picture(meadow)).changed, 0.2, 1, "the change in wind")
	meadow.view.look_from(Vector3.ZERO, 4.0, 3.6, Vector3(0, 0.2, 1))
	# In a lull they hardly lean, so this looks at three moments of a gust.
	var leans = []
	for moment in 3:
		var ends = []
		for way in [Vector3.LEFT, Vector3.RIGHT]:
			world.wind_direction = way
			ends.append((await _picture(meadow)).get_used_rect().get_center().x)
		leans.append(ends[1] - ends[0])
		await get_tree().create_timer(0.6).timeout
	between(leans.max(), 2, 30, "how far the tips move with the wind's direction")


func test_gusts_travel_with_the_wind():
	var view = stage(Vector2i(64, 64))
	var ground = Shapes.plane(40.0, shader_material(GUSTS, {"timeworn_wind": Vector3.RIGHT}))
	view.add_child(ground)
	var at = func(x, time):
		ground.mesh.material.set_shader_parameter("time", time)
		view.look_from(Vector3(x, 0, 0), 9.0, 9.0, Vector3(0, 1, 0.1))
		return await view.picture()
	var before = await at.call(0.0, 0.0)
	between(Pictures.compare(before, await at.call(3.0, 1.0)).changed, 0, 0.01, "3 m downwind")
	between(Pictures.compare(before, await at.call(0.0, 1.0)).changed, 0.5, 1, "in one place")


func test_an_actor_far_from_the_origin_bends_it_and_it_recovers():
	var meadow = _meadow(2.0, {"recovery_time": 0.5})
	var middle = Vector3(500, 0, -500)
	meadow.ground.position = middle
	meadow.view.look_from(middle + Vector3.UP * 0.3, 4.0, 1.6)
	var standing = await _picture(meadow)
	var actor = GrassActor.new()
	actor.radius = 1.5
	meadow.view.add_child(actor)
	var after = func(place, seconds):
		actor.position = middle + place
		await get_tree().create_timer(seconds).timeout
		await frames(2)
		return await _picture(meadow)
	for place in [Vector3(0, 5, 0), Vector3(9, 0, 0)]:
		equal(Pictures.compare(standing, await after.call(place, 0.1)).changed, 0.0, str(place))
	var trodden = await after.call(Vector3.ZERO, 0.7)
	between(Pictures.covered(trodden), 1, Pictures.covered(standing) * 0.6, "its pixels, trodden")
	var risen = await after.call(Vector3(9, 0, 0), 1.0)
	equal(Pictures.compare(standing, risen).changed, 0.0, "the change once it has risen")


func test_it_grows_tall_against_a_neglected_building_and_leans_with_a_slope():
	var meadow = _meadow(7.0, {"density": 60.0})
	var hut = Shapes.hut()
	hut.get_children().map(func(piece): piece.layers = 2)
	var building = aged(hut, {}, meadow.view)
	meadow.view.look_from(Vector3(0, 0.8, 0), 7.0, 4.0)
	var kept = Pictures.covered(await _picture(meadow))
	building.age = 1.0
	var neglected = Pictures.covered(await meadow.view.picture())
	between(neglected / float(kept), 1.4, 4, "its pixels by a ruin over those by a kept house")
	building.free()
	meadow.ground.mesh.size = Vector2(0.5, 0.5)
	meadow.ground.rotation.z = 0.6
	meadow.grower.density = 400.0
	meadow.grower.blade_height = 1.0
	var middles = []
	for alignment in [0.0, 1.0]:
		meadow.grower.slope_alignment = alignment
		middles.append((await _picture(meadow)).get_used_rect().get_center().x)
	between(middles[0] - middles[1], 5, 30, "how far aligned blades lean, in pixels")


func test_it_thins_without_popping():
	var meadow = _meadow(60.0, {"density": 30.0, "detail_distance": 3.0, "view_distance": 30.0})
	meadow.view.msaa_3d = Viewport.MSAA_4X
	meadow.view.look_from(Vector3(0, 0, -4), 5.0, 4.0, Vector3(0, 0.3, 0.95))
	var alone = await _picture(meadow)
	var start = meadow.view.camera.position
	var grown = meadow.grower.get_info().grown
	meadow.view.camera.position = start + Vector3(0.6, 0, 0.6)
	meadow.grower.rebuild_now()
	between(meadow.grower.get_info().grown - grown, 500, INF, "the blades of other cells")
	meadow.view.camera.position = start
	meadow.view.render_target_update_mode = SubViewport.UPDATE_ONCE
	await RenderingServer.frame_post_draw
	var other = meadow.view.get_texture().get_image()
	other.convert(Image.FORMAT_RGBA8)
	between(Pictures.compare(alone, other).changed, 0, 0.004, "the change with those cells")
	meadow.grower.detail_distance = 2.5
	between(Pictures.compare(alone, await _picture(meadow)).changed, 0.2, 1, "the control")
