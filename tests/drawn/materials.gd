extends "../support/case.gd"
## With a default look, a model draws as it did: each feature of its material is kept.


## Draws `node` plain, aged and without the feature. The first two must agree, and the third not.
func _check_kept(title, node, remove_feature):
	var view = stage(Vector2i(64, 64))
	view.transparent_bg = false
	view.add_child(node)
	view.frame(view, Vector3(0.4, 0.3, 0.6))
	var plain = await view.picture()
	view.remove_child(node)
	var building = aged(node, {}, view)
	equal(building.get_last_error(), "", title + "'s error")
	between(Pictures.compare(plain, await view.picture()).mean, 0, 0.35, title + "'s difference")
	remove_feature.call()
	building.rebuild_now()
	between(Pictures.compare(plain, await view.picture()).mean, 0.7, 255, title + "'s control")
	view.free()


func _check_material(title, settings, material = StandardMaterial3D.new()):
	for key in settings:
		material.set(key, settings[key])
	var arrays = Shapes.box_arrays()
	arrays[Mesh.ARRAY_TEX_UV2] = arrays[Mesh.ARRAY_TEX_UV].duplicate()
	arrays[Mesh.ARRAY_TEX_UV2].reverse()
	arrays[Mesh.ARRAY_COLOR] = PackedColorArray()
	for vertex in 24:
		arrays[Mesh.ARRAY_COLOR].append(Color.from_hsv(vertex * 0.37, 0.7, 0.6))
	var node = Shapes.from_arrays(arrays, material)
	var plain = StandardMaterial3D.new()
	await _check_kept(title, node, func(): node.material_override = plain)


func test_maps():
	var bumps = Shapes.texture(2, Color(0.1, 0.1, 1), Color(0.9, 0.9, 1))
	await _check_material(
		"every map",
		{
			"albedo_texture": Shapes.texture(1),
			"albedo_color": Color(0.9, 0.7, 0.6),
			"uv1_scale": Vector3(3, 2, 1),
			"uv1_offset": Vector3(0.3, 0.1, 0),
			"texture_filter": BaseMaterial3D.TEXTURE_FILTER_NEAREST,
			"normal_enabled": true,
			"normal_texture": bumps,
			"normal_scale": 0.7,
			"roughness_texture": Shapes.texture(3),
			"roughness_texture_channel": BaseMaterial3D.TEXTURE_CHANNEL_ALPHA,
			"metallic": 0.8,
			"metallic_texture": Shapes.texture(4),
			"metallic_texture_channel": BaseMaterial3D.TEXTURE_CHANNEL_GREEN,
			"ao_enabled": true,
			"ao_texture": Shapes.texture(5),
			"ao_on_uv2": true,
			"ao_light_affect": 0.5,
			"emission_enabled": true,
			"emission": Color(0.1, 0, 0.2),
			"emission_texture": Shapes.texture(6),
			"emission_energy_multiplier": 0.3,
		}
	)
	var orm = {"orm_texture": Shapes.texture(7), "ao_enabled": true}
	await _check_material("ORM", orm, ORMMaterial3D.new())
	var triplanar = {"albedo_texture": Shapes.texture(1), "uv1_triplanar": true}
	triplanar.merge({"uv1_world_triplanar": true, "normal_enabled": true, "normal_texture": bumps})
	await _check_material("triplanar", triplanar)


func test_colors_and_modes():
	var tinted = {"vertex_color_use_as_albedo": true, "vertex_color_is_srgb": true}
	await _check_material("vertex colors", tinted.merged({"cull_mode": BaseMaterial3D.CULL_FRONT}))
	var clear = {"albedo_texture": Shapes.texture(8), "cull_mode": BaseMaterial3D.CULL_DISABLED}
	await _check_material(
		"scissor", clear.merged({"transparency": 2, "alpha_scissor_threshold": 0.4})
	)
	await _check_material("blend", {"transparency": 1, "albedo_color": Color(1, 0.5, 0, 0.4)})
	await _check_material("unshaded", {"shading_mode": 0, "albedo_color": Color.ORANGE})


func test_overrides_and_no_material():
	var red = Shapes.material("", Color.RED)
	var by_surface = Shapes.box(Vector3.ONE)
	by_surface.set_surface_override_material(0, red)
	await _check_kept("surface", by_surface, by_surface.set_surface_override_material.bind(0, null))
	var by_node = Shapes.box(Vector3.ONE)
	by_node.material_override = red
	await _check_kept("node", by_node, by_node.set_material_override.bind(null))
	var bare = Shapes.box(Vector3.ONE, Vector3.ZERO, null)
	await _check_kept("none", bare, bare.set_material_override.bind(red))


func test_an_overlay_keeps_its_instance_uniform():
	var node = Shapes.box(Vector3.ONE)
	node.material_overlay = shader_material(
		"""shader_type spatial; render_mode unshaded;
		instance uniform float green = 0.0;
		void fragment() { ALBEDO = vec3(0.0, green, 0.0); ALPHA = 0.6; }"""
	)
	node.set_instance_shader_parameter("green", 1.0)
	await _check_kept("overlay", node, node.set_instance_shader_parameter.bind("green", 0.0))


func test_a_lightmap_stays():
	var view = stage(Vector2i(64, 64))
	view.sun.hide()
	view.face(Vector3.ZERO, 3.2)
	var arrays = Shapes.box_arrays()
	arrays[Mesh.ARRAY_TEX_UV2] = arrays[Mesh.ARRAY_TEX_UV]
	var node = Shapes.from_arrays(arrays)
	var building = aged(node, {}, view)
	node.add_to_group("timeworn_ignore")
	building.rebuild_now()
	var unlit = await view.picture()
	var layers = Texture2DArray.new()
	layers.create_from_images([Shapes.texture(9).get_image()])
	var data = LightmapGIData.new()
	data.lightmap_textures = [layers]
	var lightmap = LightmapGI.new()
	view.add_child(lightmap)
	data.add_user(lightmap.get_path_to(node), Rect2(0, 0, 1, 1), 0, -1)
	lightmap.light_data = data
	var lit = await view.picture()
	between(Pictures.compare(unlit, lit).changed, 0.5, 1, "the share that the lightmap changes")
	node.remove_from_group("timeworn_ignore")
	building.rebuild_now()
	check(not building.get_bake_info().is_empty(), "nothing was baked")
	between(Pictures.compare(lit, await view.picture()).mean, 0, 0.35, "the difference when aged")
	node.add_to_group("timeworn_ignore")
	building.rebuild_now()
	between(Pictures.compare(lit, await view.picture()).mean, 0, 0.35, "the difference afterward")
