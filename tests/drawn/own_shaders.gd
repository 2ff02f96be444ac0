extends "../support/case.gd"
## A user's shader ages and falls with no include, and next passes and overlays go where the parts
## go.

## It has what a splice could trip over: comments, an include, a macro, a `light()`, a `discard`,
## and names that the aging uses too.
const TOON = """// void vertex() { CUSTOM0 }
shader_type spatial;
#include "%s"
uniform vec4 albedo : source_color = vec4(1.0);
uniform float painted_uv = 0.0;
uniform vec3 normal = vec3(0.0, 1.0, 0.0);
#define BANDS 3.0
void fragment() { /* } */
	if (UV.x < -1.0) discard;
	ALBEDO = albedo.rgb * painted_uv * normal.y;
}
void light() {
	DIFFUSE_LIGHT += LIGHT_COLOR / PI * banded(dot(NORMAL, LIGHT), BANDS);
}
"""
const BANDED = """float banded(float x, float steps) {
	if (x < 0.0) { return 0.0; }
	return ceil(x * steps) / steps;
}"""
const OUTLINE = """shader_type spatial; render_mode unshaded, cull_front;
void vertex() { VERTEX += NORMAL * 0.1; }
void fragment() { ALBEDO = vec3(1, 0, 0); }"""
const VERTEX_MODES = [
	"render_mode world_vertex_coords; void vertex() { VERTEX.x += 0.03 * VERTEX.y; }",
	"""render_mode skip_vertex_transform; void vertex() {
		VERTEX = (MODELVIEW_MATRIX * vec4(VERTEX, 1)).xyz;
		NORMAL = MODELVIEW_NORMAL_MATRIX * NORMAL;
		POSITION = PROJECTION_MATRIX * vec4(VERTEX, 1);
	}""",
]


func _toon():
	FileAccess.open(scratch("banded.gdshaderinc"), FileAccess.WRITE).store_string(BANDED)
	var code = TOON % scratch("banded.gdshaderinc")
	return shader_material(code, {"albedo": Shapes.PLASTER, "painted_uv": 0.9})


func _block(material):
	var block = Shapes.box(Vector3(5, 4, 4), Vector3(0, 2, 0), material)
	block.rotation.y = 0.2
	return Shapes.group([block])


## New it is as it was. In ruin nothing is drawn but near what a plain block leaves.
func _check_ages_and_falls(title, node, ages = true):
	var view = stage(Vector2i(96, 96))
	view.add_child(node)
	view.face(Vector3(0, 2, 0), 7)
	var plain = await view.picture()
	view.remove_child(node)
	var building = aged(node, {}, view, {"rubble": false})
	equal(building.get_last_error(), "", title + "'s error")
	between(Pictures.compare(plain, await view.picture()).mean, 0, 0.35, title + " at age 0")
	if ages:
		building.look = look({"wear": 1.0, "grime": 1.0})
		between(Pictures.compare(plain, await view.picture()).mean, 3, 255, title + " when worn")
	building.look = look({"missing": 1.0})
	building.rebuild_now()
	var ruin = await view.picture()
	between(_ghosts(view, ruin, building), 0, 0, title + "'s pixels where no part stands")
	between(_ghosts(view, plain, building), 20, 9999, title + "'s control")
	between(Pictures.covered(ruin), 300, 9999, title + "'s pixels in ruin")
	view.free()


func _ghosts(view, picture, building):
	var rest = picture.duplicate()
	for part in building.get_standing_parts():
		var box = building.get_part_info(part).aabb.grow(0.25)
		var corner = Rect2(view.camera.unproject_position(box.position), Vector2.ZERO)
		rest.fill_rect(
			corner.expand(view.camera.unproject_position(box.end)).grow(1), Color.TRANSPARENT
		)
	return Pictures.covered(rest)


func test_a_toon_shader_with_an_outline():
	var toon = _toon()
	toon.next_pass = shader_material(OUTLINE)
	await _check_ages_and_falls("the toon", _block(toon))


## All of a small game at once, with what one click gives and no setting.
func test_a_game_is_the_same_when_new_and_its_agent_walks_into_the_ruin():
	var view = stage(Vector2i(96, 96))
	view.use_occlusion_culling = can_cull_by_occlusion()
	var toon = _toon()
	toon.next_pass = shader_material(OUTLINE)
	var model = Shapes.group([Shapes.box(Vector3(6, 4, 6), Vector3.UP * 2, toon)])
	var occluder = OccluderInstance3D.new()
	occluder.occluder = BoxOccluder3D.new()
	occluder.occluder.size = Vector3(6, 8, 6)
	var region = NavigationRegion3D.new()
	# A map that is told this while it syncs on a thread never syncs again.
	var map = NavigationServer3D.map_create()
	NavigationServer3D.map_set_use_async_iterations(map, false)
	NavigationServer3D.map_set_active(map, true)
	NavigationServer3D.region_set_use_async_iterations(region.get_rid(), false)
	region.set_navigation_map(map)
	var ground = Shapes.plane(16.0)
	for solid in [model.get_child(0), ground]:
		solid.create_trimesh_collision()
	for node in [model, ground, occluder]:
		region.add_child(node)
	view.add_child(region)
	view.look_from(Vector3.UP * 2, 14.0, 9.0, Vector3(0.3, 0.3, 1))
	var plain = await view.picture()
	region.remove_child(model)
	var building = aged(model, {}, region)
	vined(building)
	between(Pictures.compare(plain, await view.picture()).mean, 0, 0.35, "the difference when new")
	equal(await _way_in(region), [], "the way into the new building")
	building.age = 1
	building.rebuild_now()
	check(not (await _way_in(region)).is_empty(), "no way leads into the ruin")
	between(Pictures.compare(plain, await view.picture()).changed, 0.1, 1, "the aged share")
	NavigationServer3D.free_rid(map)


## The path from the street to the middle, if there is one.
func _way_in(region):
	var mesh = NavigationMesh.new()
	mesh.geometry_parsed_geometry_type = NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS
	mesh.agent_height = 1.75
	region.navigation_mesh = mesh
	var map = region.get_navigation_map()
	region.bake_navigation_mesh(false)
	for frame in 3:
		await get_tree().physics_frame
	var path = NavigationServer3D.map_get_path(map, Vector3(0, 0, 7), Vector3.ZERO, true)
	return Array(path) if path and Vector2(path[-1].x, path[-1].z).length() < 1.5 else []


func test_a_visual_shader():
	if has_time():
		var material = ShaderMaterial.new()
		var picture = VisualShaderNodeTexture.new()
		picture.texture = Shapes.texture(1, Color.GRAY, Color.WHITE)
		material.shader = VisualShader.new()
		material.shader.add_node(VisualShader.TYPE_FRAGMENT, picture, Vector2.ZERO, 2)
		material.shader.connect_nodes(VisualShader.TYPE_FRAGMENT, 2, 0, 0, 0)
		await _check_ages_and_falls("the visual shader", _block(material))


func test_shaders_that_leave_the_models_space():
	if has_time():
		var world = shader_material("shader_type spatial;" + VERTEX_MODES[0])
		await _check_ages_and_falls("world space", _block(world))
		await _check_ages_and_falls(
			"view space", _block(shader_material("shader_type spatial;" + VERTEX_MODES[1]))
		)


func test_an_overlay_and_a_stencil_outline_follow():
	if has_time():
		var overlaid = _block(Shapes.material())
		var tint = {"transparency": 1, "shading_mode": 0}
		overlaid.get_child(0).material_overlay = Shapes.material("", Color(0, 1, 0, 0.4), tint)
		await _check_ages_and_falls("the overlay", overlaid, false)
		var stencil = {"stencil_mode": 1, "stencil_outline_thickness": 0.1}
		await _check_ages_and_falls(
			"the stencil", _block(Shapes.material("", Color.WHITE, stencil)), false
		)


func test_a_batch_takes_them_and_a_uniform_can_be_edited():
	if has_time():
		var toon = _toon()
		toon.next_pass = shader_material(OUTLINE)
		var view = stage(Vector2i(96, 96))
		view.face(Vector3(0, 2, 0), 7)
		var building = aged(_block(toon), {"wear": 0.5, "missing": 0.8}, view)
		var alone = await view.picture()
		building.hide()
		var batch = batched(view, {"vines": false})
		batch.add(Towns.scene(_block(toon)), Transform3D.IDENTITY, building.look)
		batch.rebuild_now()
		between(Pictures.compare(alone, await view.picture()).mean, 0, 1, "the batch's difference")
		toon.set_shader_parameter("albedo", Color.BLUE)
		batch.rebuild_now()
		between(
			Pictures.compare(alone, await view.picture()).mean,
			3,
			255,
			"the difference after an edit"
		)
