@tool
extends RefCounted
## Helps to fill and to judge batches.

const Shapes = preload("shapes.gd")
const VILLAGE = "res://models/quaternius-medieval-village/"


static func scene(content):
	for child in content.find_children("*", "", true, false):
		if child.owner == null:
			child.owner = content
	var packed = PackedScene.new()
	packed.pack(content)
	content.free()
	return packed


## A box whose origin is under the middle of its front.
static func piece(title, size):
	var arrays = Shapes.box_arrays(size)
	var points = arrays[Mesh.ARRAY_VERTEX]
	arrays[Mesh.ARRAY_VERTEX] = Transform3D(Basis(), size * Vector3(0, 0.5, -0.5)) * points
	var node = Shapes.from_arrays(arrays)
	var mesh = node.mesh
	node.free()
	mesh.resource_name = title
	return mesh


static func at(x, y = 0.0, z = 0.0):
	return Transform3D(Basis(), Vector3(x, y, z))


## The transforms of a square town round the origin, for the bulk calls.
static func square(count, spacing = 15.0):
	var side = ceili(sqrt(count))
	var floats = PackedFloat32Array()
	for number in count:
		var x = (number % side - side / 2.0) * spacing
		var z = (number / side - side / 2.0) * spacing
		floats.append_array([1, 0, 0, x, 0, 1, 0, 0, 0, 0, 1, z])
	return floats


## Seeded looks that all differ, for the bulk calls.
static func looks(count, seed_number = 1):
	var dice = RandomNumberGenerator.new()
	dice.seed = seed_number
	var floats = PackedFloat32Array()
	for number in count:
		for field in 6:
			floats.append(dice.randf())
		floats.append_array([dice.randf() - 0.5, dice.randf() + 0.5, number % 2048, number % 4])
	return floats


## The models and the places of the village kit's cottage.
static func village_pieces():
	var cottage = load(VILLAGE + "cottage.tscn").instantiate()
	var children = cottage.get_children()
	var models = children.map(func(child): return load(child.scene_file_path))
	var places = children.map(func(child): return child.transform)
	cottage.free()
	return {"models": models, "places": places}


static func name_of(model):
	return (
		model.resource_name if model is Mesh else model.resource_path.get_file().get_slice(".", 0)
	)


## How many 0.2 m stretches of wall have a stalk within 0.15 m of a height. Leaves are in their
## pieces' spaces but for their heights, a list for each column.
static func cover_at(height, columns):
	var count = 0
	for column in columns:
		var stretches = {}
		for stalk in column.filter(func(it): return absf(it.y - height) < 0.15):
			stretches[floori(stalk.x / 0.2)] = true
		count += stretches.size()
	return count


## The pairs of pieces above each other or within two bays whose leaves lie alike.
static func repeats(batch, id, layout):
	var patterns = []
	var origin = batch.get_building_transform(id)
	for number in layout.models.size():
		var leaves = batch.get_leaves(id, number)
		var to_own = (origin * layout.places[number]).inverse()
		patterns.append(null if leaves.is_empty() else to_own * leaves[0].origin)
	var found = 0
	for a in patterns.size():
		for b in a:
			var one = layout.places[a]
			var other = layout.places[b]
			var apart = (one.origin - other.origin).abs()
			var reach = 4.81 if apart.y == 0.0 else 3.1
			var is_in_face = one.basis.is_equal_approx(other.basis)
			var is_beside = is_in_face and apart.length() < reach
			if is_beside and patterns[a] != null and patterns[b] != null:
				found += int(patterns[a].distance_to(patterns[b]) < 0.001)
	return found


## Checks that each wall of a building at vine 1 has vines, with no repeat and no seam at `storey`.
static func check_walls(test, batch, id, layout, storey):
	for number in layout.models.size():
		var title = name_of(layout.models[number])
		var count = batch.get_leaves(id, number).size()
		if title.to_lower().begins_with("wall") or title.begins_with("gable"):
			test.between(count, 40, INF, "the leaves of " + title)
		elif batch.host_map.get_role(title) > VineHostMap.ROLE_VARIANT:
			test.equal(count, 0, "the leaves of " + title)
	test.equal(repeats(batch, id, layout), 0, "the neighbors with the same vines")
	if storey > 0.0:
		var columns = _blank_columns(batch, id, layout)
		var cover = [0.0, -0.7, 0.7].map(func(step): return cover_at(storey + step, columns))
		test.between(2.0 * cover[0] / (cover[1] + cover[2]), 0.65, 1.5, "the cover at the seam")


## The stalks where one blank wall stands on another, since windows make bands of their own.
static func _blank_columns(batch, id, layout):
	var columns = {}
	for number in layout.models.size():
		var title = name_of(layout.models[number])
		var place = layout.places[number]
		if (title == "wall_plain" or title.ends_with("_Straight")) and place.origin.y < 4.0:
			place.origin.y = 0.0
			var to_own = (batch.get_building_transform(id) * place).inverse()
			var stalks = batch.get_leaves(id, number).map(func(leaf): return to_own * leaf.origin)
			columns.get_or_add(place.origin, []).append(stalks)
	var stacked = columns.values().filter(func(column): return column.size() == 2)
	return stacked.map(func(column): return column[0] + column[1])
