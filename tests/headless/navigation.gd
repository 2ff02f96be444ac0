extends "../support/case.gd"
## A navigation bake sees what stands.

const MESHES = NavigationMesh.PARSED_GEOMETRY_MESH_INSTANCES
const COLLIDERS = NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS

var _level = Node3D.new()


func _ready():
	# The data is in the root's space.
	_level.position = Vector3(3, 1, -7)
	_level.rotation.y = 0.5
	add_child(_level)


## The area of all that a bake is given, in m².
func _area(type, settings = {}):
	var mesh = NavigationMesh.new()
	mesh.geometry_parsed_geometry_type = type
	for key in settings:
		mesh.set(key, settings[key])
	var data = NavigationMeshSourceGeometryData3D.new()
	expect_log("Source geometry parsing for navigation mesh baking had to parse", false)
	NavigationServer3D.parse_source_geometry_data(mesh, data, _level)
	var points = data.get_vertices().to_byte_array().to_vector3_array()
	return _area_of(Array(data.get_indices()).map(func(index): return points[index]))


func _area_of(points):
	var area = 0.0
	for at in range(0, points.size(), 3):
		area += (points[at + 1] - points[at]).cross(points[at + 2] - points[at]).length() / 2
	return area


func _standing(building):
	var area = 0.0
	for part in building.get_standing_parts():
		# A whole building has no interior.
		if (
			building.look.missing > 0
			or building.get_part_info(part).role in ["wall", "roof", "rafter", "trim"]
		):
			area += _area_of(building.get_part_faces(part))
	return area


func _block():
	return Shapes.box(Vector3(5, 4, 4), Vector3.UP * 2)


func test_meshes_and_the_models_own_collision():
	var ground = Shapes.plane(10.0)
	var block = _block()
	for node in [ground, block]:
		node.create_trimesh_collision()
	_level.add_child(ground)
	var building = aged(block, {}, _level, {"rubble": false})
	for type in [MESHES, COLLIDERS]:
		building.look.missing = 0
		near(_area(type), 100 + 112, 0.1, "the whole area")
		building.look.missing = 0.9
		# Of the old collision, the floor stays.
		var kept = 100 + (20 if type == COLLIDERS else 0)
		near(_area(type), kept + _standing(building), 0.1, "the ruin's area")
	check(absf(_standing(building) - 112) > 5, "the ruin has the area of the block")
	building.rubble = true
	building.rebuild_now()
	for type in [MESHES, COLLIDERS]:
		between(_area(type) - _standing(building), 150, 400, "the area of the ground and the heaps")


func test_use_collision_before_the_first_bake():
	var building = AgedBuilding.new()
	building.use_collision = true
	building.rubble = false
	building.look = look({"missing": 0.6})
	building.add_child(_block())
	_level.add_child(building)
	var area = _area(COLLIDERS)
	between(area, 50, 1000, "the area")
	near(area, _standing(building), 0.1, "the area of what stands")
	equal(_area(COLLIDERS, {"geometry_collision_mask": 2}), 0.0, "the area on another layer")


func test_a_batch_and_pergola_posts():
	var building = aged(Shapes.hut(), {}, _level)
	var grower = vined(building, {"pergolas": true})
	equal(_area(COLLIDERS) > 1, not grower.get_pergola_posts().is_empty(), "whether posts are seen")
	while grower.get_pergola_posts().is_empty():
		building.look.seed += 4
	between(_area(COLLIDERS), 1, 20, "the posts' area")
	var one = _standing(building)
	building.free()
	var batch = batched(_level)
	var hut = Towns.scene(Shapes.hut())
	for x in [0, 50]:
		batch.add(hut, _level.transform * Towns.at(x), null)
	near(_area(MESHES), 2 * one, 0.02 * one, "the area of two")
	equal(_area(COLLIDERS), 0.0, "the area with no collision")
	batch.use_collision = true
	var chunk = {"filter_baking_aabb": AABB(Vector3(45, 0, -5), Vector3.ONE * 10)}
	near(_area(COLLIDERS, chunk), one, 0.02 * one, "the area of a chunk")
