extends RefCounted
## Measures a building that has `use_collision`, by rays, a navigation bake and a walking body.

## The m³ that a m² of each kind leaves, by its number; and that of a roof and of trim.
const THICKNESS = [0.3, 0.3, 0.12, 0.02, 0.1, 0.0, 0.0, 0.3, 0.3, 0.005, 0.005, 0.12, 0.3]
const THICKEST = {"roof": 0.1, "trim": 0.12}
## The meters that a unit stands for, where the suggestion is off.
const SCALES = {"brick-corner-block": 0.028, "town-building": 1.6, "medieval-house": 0.5}
const SIDE_RAYS = 48
const PLAYER = Vector2(0.7, 1.8)

var bounds = AABB()

var _building


func _init(building):
	_building = building
	for part in building.get_part_count():
		var own = building.get_part_info(part).aabb
		bounds = bounds.merge(own) if part else own


static func engine():
	return ProjectSettings.get_setting("physics/3d/physics_engine")


static func model_files(models, titles):
	var files = titles.map(func(title): return "res://models/" + models[title][0])
	for folder in ["res://models/textured", "res://models/textured-more"]:
		for file in DirAccess.get_files_at(folder):
			if file.get_extension() == "glb":
				files.append(folder.path_join(file))
	return files


static func player_mesh(climb):
	var mesh = NavigationMesh.new()
	mesh.cell_size = 0.125
	mesh.cell_height = 0.05
	mesh.agent_radius = 0.375
	mesh.agent_height = PLAYER.y
	mesh.agent_max_climb = climb
	return mesh


func settle():
	await _building.get_tree().process_frame
	_building.rebuild_now()
	for frame in 2:
		await _building.get_tree().physics_frame


func ray(from, to, hits_backs = true):
	var query = PhysicsRayQueryParameters3D.create(from, to, 1)
	query.hit_back_faces = hits_backs
	return _building.get_world_3d().direct_space_state.intersect_ray(query)


## From each of four sides, whether each ray of a grid meets it.
func outlines():
	var all = []
	var around = bounds.grow(0.1 * bounds.size.length())
	for way in [Vector3.RIGHT, Vector3.BACK, Vector3.LEFT, Vector3.FORWARD]:
		var hits = []
		for at in SIDE_RAYS * SIDE_RAYS:
			var across = (
				way.cross(Vector3.UP) * around.size * ((at % SIDE_RAYS + 0.5) / SIDE_RAYS - 0.5)
			)
			var point = around.get_center() + across
			point.y = bounds.position.y + bounds.size.y * (at / SIDE_RAYS + 0.5) / SIDE_RAYS
			hits.append(not ray(point + way * around.size, point - way * around.size).is_empty())
		all.append(hits)
	return all


## The share of each earlier outline that differs now, in rising order.
func changes_from(earlier):
	var now = outlines()
	var shares = []
	for side in 4:
		var changed = range(now[side].size()).filter(
			func(at): return now[side][at] != earlier[side][at]
		)
		shares.append(changed.size() / float(earlier[side].count(true)))
	shares.sort()
	return shares


## The volume under the top of the debris, over that of the model's parts that have gone.
func kept_share():
	var fallen = 0.0
	for part in _building.get_part_count():
		var info = _building.get_part_info(part)
		if not _building.is_part_standing(part):
			fallen += info.area * minf(THICKNESS[info.kind], THICKEST.get(info.role, 1.0))
	var around = bounds.grow(4.0)
	var step = sqrt(around.size.x * around.size.z) / 60.0
	var kept = 0.0
	for x in int(around.size.x / step):
		for z in int(around.size.z / step):
			kept += _heap_at(around.position + Vector3(x, 0, z) * step) * step * step
	return kept / fallen


## From below, the first debris is the heap. Its floor is what is hit last before that.
func _heap_at(point):
	var floor_level = bounds.position.y
	point.y = floor_level - 1.0
	for layer in 16:
		var hit = ray(point, Vector3(point.x, bounds.end.y, point.z))
		if not hit:
			break
		if hit.shape == _building.get_part_count():
			# A piece that hangs has an underside, and a heap has none.
			var is_heap = not ray(point, hit.position + Vector3.UP * 0.001, false)
			return maxf(hit.position.y - floor_level, 0.0) if is_heap else 0.0
		var is_level = absf(hit.normal.y) > 0.9 and hit.position.y < bounds.position.y + 1.2
		if is_level and _building.get_part_info(hit.shape).goes_at > 1:
			floor_level = hit.position.y
		point.y = hit.position.y + 0.01
	return 0.0


## The standing parts that no chain of touching boxes joins to one that needs no support.
func afloat():
	var boxes = {}
	var cells = {}
	var reached = []
	for part in _building.get_standing_parts():
		var info = _building.get_part_info(part)
		var box = info.aabb
		for point in _building.get_part_faces(part):
			box = box.expand(point)
		boxes[part] = box.grow(0.08)
		reached += [] if info.supports else [part]
		for cell in _cells(boxes[part]):
			cells.get_or_add(cell, []).append(part)
	var waiting = reached.map(func(part): return boxes[part])
	for part in reached:
		boxes.erase(part)
	while waiting:
		var box = waiting.pop_back()
		for cell in _cells(box):
			for part in cells[cell]:
				if part in boxes and boxes[part].intersects(box):
					waiting.append(boxes[part])
					boxes.erase(part)
	return boxes.keys().filter(func(part): return _building.get_part_info(part).role != "pane")


func _cells(box):
	var all = []
	var low = Vector3i((box.position / 3).floor())
	var high = Vector3i((box.end / 3).floor())
	for x in range(low.x, high.x + 1):
		for y in range(low.y, high.y + 1):
			for z in range(low.z, high.z + 1):
				all.append(Vector3i(x, y, z))
	return all


## On the ground, in the middle of the floor that it was given, or else of its walls.
func middle():
	var sums = {"floor": Vector4.ZERO, "wall": Vector4.ZERO}
	for part in _building.get_part_count():
		var info = _building.get_part_info(part)
		var center = info.aabb.get_center()
		var is_ground_floor = info.role == "floor" and info.supports.is_empty()
		if is_ground_floor or info.role == "wall":
			var weight = info.aabb.size.x * info.aabb.size.z if is_ground_floor else info.area
			sums[info.role] += Vector4(center.x, center.y, center.z, 1) * weight
	var sum = sums.floor if sums.floor.w > 0 else sums.wall
	return Vector3(sum.x, sum.y if sums.floor.w > 0 else bounds.position.y * sum.w, sum.z) / sum.w


## A player's path from the street to within 2.5 m of `goal`, if there is one.
func way_in(level, goal, mesh = player_mesh(0.25)):
	mesh.geometry_parsed_geometry_type = NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS
	var around = bounds.grow(6.0)
	around.size.y = 12.0
	mesh.filter_baking_aabb = around
	var data = NavigationMeshSourceGeometryData3D.new()
	NavigationServer3D.parse_source_geometry_data(mesh, data, level)
	NavigationServer3D.bake_from_source_geometry_data(mesh, data)
	var map = NavigationServer3D.map_create()
	var region = NavigationServer3D.region_create()
	NavigationServer3D.map_set_cell_size(map, mesh.cell_size)
	NavigationServer3D.map_set_cell_height(map, mesh.cell_height)
	NavigationServer3D.map_set_merge_rasterizer_cell_scale(map, 0.01)
	NavigationServer3D.map_set_use_async_iterations(map, false)
	NavigationServer3D.map_set_active(map, true)
	NavigationServer3D.region_set_use_async_iterations(region, false)
	NavigationServer3D.region_set_map(region, map)
	NavigationServer3D.region_set_navigation_mesh(region, mesh)
	for frame in 3:
		await level.get_tree().physics_frame
	var street = Vector3(around.position.x + 1, bounds.position.y, around.position.z + 1)
	var query = NavigationPathQueryParameters3D.new()
	query.map = map
	query.start_position = street
	query.target_position = goal
	query.path_search_max_polygons = 0
	var result = NavigationPathQueryResult3D.new()
	NavigationServer3D.query_path(query, result)
	var path = result.path
	NavigationServer3D.free_rid(region)
	NavigationServer3D.free_rid(map)
	return path if path and path[-1].distance_to(goal) < 2.5 else PackedVector3Array()


## How far from the path's end a capsule stops that walks along it.
func walk(path):
	var player = CharacterBody3D.new()
	var shape = CollisionShape3D.new()
	shape.shape = CapsuleShape3D.new()
	shape.shape.radius = PLAYER.x / 2
	shape.shape.height = PLAYER.y
	shape.position.y = PLAYER.y / 2
	player.add_child(shape)
	player.position = path[0] + Vector3.UP * 0.1
	_building.get_parent().add_child(player)
	for point in path:
		for step in 400:
			var way = (point - player.position).slide(Vector3.UP)
			if way.length() < 0.1:
				break
			player.velocity = (
				way.normalized() * 4.0 + Vector3.DOWN * (0.0 if player.is_on_floor() else 3.0)
			)
			player.move_and_slide()
	var short = (path[-1] - player.position).slide(Vector3.UP).length()
	player.free()
	return short
