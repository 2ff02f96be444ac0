extends "../support/case.gd"
## The rules of growth on real models, checked against their own triangles with the physics engine.

## Each doorway, measured on the model in meters: its middle at the wall's face, and its width.
const DOORS = {
	"cottage": [Vector3(-1, 0, 2), 1.1],
	"crypt": [Vector3(0, 0.3, 2.75), 1.6],
	"townhouse": [Vector3(0, 0, 2.9), 2.0],
	"doorway": [Vector3(0, 0, 0.25), 2.0],
}
const GLASS_LAYER = 2
const GLASS = {"cottage": "MI_WindowGlass", "townhouse": "DarkGrey"}

var _space


func test_cottage():
	await _check("cottage")


func test_crypt():
	await _check("crypt")


func test_townhouse():
	await _check("townhouse")


func test_dungeon_walls():
	for title in ["doorway", "open window", "broken wall"]:
		await _check(title)


func _check(title):
	if not has_models():
		return
	var view = stage()
	var content = model(title)
	content.scale *= MODELS[title][1]
	var building = aged(content, {}, view)
	var panes = _add_collision(building, title)
	equal(panes > 0, title in GLASS, title + " has glass")
	await get_tree().physics_frame
	await get_tree().physics_frame
	_space = building.get_world_3d().direct_space_state
	var grower = vined(building)
	for seed_number in 4:
		building.look.seed = seed_number
		grower.rebuild_now()
		var name = "%s, seed %d: " % [title, seed_number]
		var is_piece = "dungeon" in MODELS[title][0]
		_check_nesting_and_reach(grower, building.look, name, is_piece)
		var points = grower.get_leaf_corners() + grower.get_weed_corners()
		for stem in grower.get_stems():
			points += stem
		_check_stems(grower.get_stems(), name)
		if title in DOORS:
			_check_door(points, DOORS[title], name)
		if title in GLASS:
			_check_glass(grower.get_leaf_corners(), name)
		if is_piece:
			_check_edges(points, name)


func _add_collision(building, title):
	var panes = 0
	for node in building.find_children("*", "MeshInstance3D", true, false):
		for surface in node.mesh.get_surface_count():
			var arrays = node.mesh.surface_get_arrays(surface)
			var faces = PackedVector3Array()
			for index in arrays[Mesh.ARRAY_INDEX]:
				faces.append(node.global_transform * arrays[Mesh.ARRAY_VERTEX][index])
			var shape = CollisionShape3D.new()
			shape.shape = ConcavePolygonShape3D.new()
			shape.shape.backface_collision = true
			shape.shape.set_faces(faces)
			var body = StaticBody3D.new()
			if node.get_active_material(surface).resource_name == GLASS.get(title):
				body.collision_layer = GLASS_LAYER
				panes += 1
			body.add_child(shape)
			building.add_child(body)
	return panes


func _hit(from, to):
	return _space.intersect_ray(PhysicsRayQueryParameters3D.create(from, to))


func _check_nesting_and_reach(grower, numbers, name, is_piece):
	var stems = []
	var leaves = {}
	for row in [[0.3, 1.4], [0.45, 2.0], [0.6, 2.6], [1.0, 4.2]]:
		numbers.vine = row[0]
		var now = grower.get_stems()
		# A piece's top stops its stems.
		var least = minf(row[1], 2.6) - 0.13 if is_piece else row[1] - 0.13
		var most = row[1] + 0.01 if is_piece or row[0] == 0.3 else 25.0
		between(Ivy.longest(now), least, most, name + "the longest stem")
		var by_start = {}
		for stem in now:
			by_start.get_or_add(stem.slice(0, 2), []).append(stem)
		var is_kept = func(stem):
			var longer = by_start.get(stem.slice(0, 2), [])
			return longer.any(func(other): return other.slice(0, stem.size()) == stem)
		check(now.size() > stems.size() and stems.all(is_kept), name + "stems nest at %s" % row[0])
		var before = leaves.keys()
		leaves = {}
		for leaf in grower.get_leaves():
			leaves[leaf] = true
		check(leaves.size() > before.size() and leaves.has_all(before), name + "leaves nest")
		stems = now


func _check_stems(stems, name):
	var faults = []
	for stem in stems:
		for index in range(1, stem.size()):
			if stem[index].y < -0.02 or not _hit(stem[index - 1], stem[index]).is_empty():
				faults.append(stem[index])
	equal(faults, [], name + "the steps through a wall or under the ground")


func _check_door(points, door, name):
	var half = door[1] / 2.0 - 0.12
	var doorway = AABB(door[0] - Vector3(half, 0, 0.5), Vector3(2 * half, 2.4, 1.7))
	equal(Array(points).filter(doorway.has_point), [], name + "what is in the doorway")
	check(Array(points).any(doorway.grow(3.0).has_point), name + "vines grow near the door")


func _check_glass(corners, name):
	var faults = []
	var near_glass = 0
	for first in range(0, corners.size(), 4):
		var middle = (corners[first] + corners[first + 2]) / 2.0
		for toward in Ivy.SIDES:
			for point in [middle, corners[first + first / 4 % 4]]:
				if _is_glass(_hit(point, point - toward), toward):
					faults.append(point)
			var beside = middle + Vector3.UP * 0.3
			near_glass += int(_is_glass(_hit(beside, beside - toward), toward))
	equal(faults, [], name + "the cards over glass")
	check(near_glass > 10, name + "leaves grow up to the windows")


func _is_glass(hit, toward):
	return hit and hit.collider.collision_layer == GLASS_LAYER and hit.normal.dot(toward) > 0.9


## A dungeon wall is 4 m wide and high, and its front is +Z.
func _check_edges(points, name):
	var face = AABB(Vector3(-2, -0.3, -0.26), Vector3(4, 4.3, 2.0))
	equal(Array(points).filter(func(point): return not face.has_point(point)), [], name + "outside")
	check(points.size() > 2000, name + "it is overgrown")
