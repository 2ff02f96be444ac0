extends "../support/case.gd"
## With a default look, a model draws as it did: each feature of its material is kept.

const Cases = preload("../support/material_cases.gd")
const PHYSICAL = "rendering/lights_and_shadows/use_physical_light_units"
const COMMON = ["every map", "ORM", "scissor"]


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


## A box, with a bar through it and a wall behind it, for what reads the depth or the screen.
func _check_material(title):
	var settings = Cases.all()[title]
	var material = ORMMaterial3D.new() if "orm_texture" in settings else StandardMaterial3D.new()
	ProjectSettings.set_setting(PHYSICAL, "emission_intensity" in settings)
	for key in settings:
		material.set(key, settings[key])
	var arrays = Shapes.box_arrays()
	arrays[Mesh.ARRAY_TEX_UV2] = arrays[Mesh.ARRAY_TEX_UV].duplicate()
	arrays[Mesh.ARRAY_TEX_UV2].reverse()
	arrays[Mesh.ARRAY_COLOR] = PackedColorArray()
	for vertex in 24:
		arrays[Mesh.ARRAY_COLOR].append(Color.from_hsv(vertex * 0.37, 0.7, 0.6))
	var node = Shapes.from_arrays(arrays, material)
	for size in [Vector3(0.6, 0.6, 5), Vector3(5, 4, 0.1)]:
		var other = Shapes.box(size, Vector3.ZERO, Shapes.material("", Color.STEEL_BLUE))
		other.add_to_group("timeworn_ignore")
		node.add_child(other)
	var plain = StandardMaterial3D.new()
	await _check_kept(title, node, func(): node.material_override = plain)
	ProjectSettings.set_setting(PHYSICAL, false)


func test_every_property_is_compared_or_named():
	var known = []
	for group in Cases.all().values() + Cases.NOT_COMPARED.values():
		known += group.keys() if group is Dictionary else group
	var properties = ClassDB.class_get_property_list("BaseMaterial3D", true)
	properties = properties.filter(func(item): return item.type != TYPE_NIL)
	between(properties.size(), 100, 1000, "the properties")
	var names = properties.map(func(item): return item.name)
	equal(names.filter(func(item): return item not in known), [], "those that no case has")


func test_the_commonest_materials():
	for title in COMMON:
		await _check_material(title)


func test_the_other_materials():
	expect_log("only available when using the Forward+ renderer", false)
	if is_thorough():
		for title in Cases.all().keys().filter(func(title): return title not in COMMON):
			await _check_material(title)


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
