extends "../support/case.gd"

const EDITS = 10000
## The world is emptied and measured after each of these.
const ROUNDS = 10
const MOST_NODES = 60
const TYPES = [
	"VineGrower",
	"BuildingAssembler",
	"RuinVolume",
	"VineMarker",
	"PartAttachment",
	"BuildingBatch",
	"GrassKeepOut",
	"GrassActor",
	"TimewornWorld",
]

var random = RandomNumberGenerator.new()
var world
var freed_in_mid_bake = 0
var bakes_shown = 0


func test_random_edits_leave_no_error_no_leak_and_flat_memory():
	random.seed = 7
	# Some of the random scenes give a vine nothing to stand on.
	expect_log("nothing to climb", false)
	expect_log("has no free outdoor surface", false)
	TimewornCache.set_folder(scratch("soak"))
	TimewornCache.clear()
	var edits = [_add_building, _add_helper, _add_grass, _remove, _reparent, _duplicate]
	edits += [_restyle, _restyle, _restyle, _reshape, _free_in_mid_bake, _reload]
	var samples = []
	for turn in ROUNDS:
		world = Node3D.new()
		add_child(world)
		for edit in EDITS / ROUNDS:
			var is_full = world.find_children("*", "", true, false).size() > MOST_NODES
			(_remove if is_full else _pick(edits)).call()
			if edit % 4 == 0:
				await frames()
		await _check_that_it_works()
		world.free()
		samples.append(await _measure())
	TimewornCache.set_folder("")
	check(freed_in_mid_bake > 100 and bakes_shown > 100, "too few bakes were met")
	equal(samples[-1].orphans, samples[0].orphans, "the orphaned nodes")
	# The first rounds fill the caches of shaders and the allocator's pools.
	near(samples[-1].objects, samples[4].objects, 5, "the objects")
	between(_usual_gain(samples, "engine"), -1, 0.1, "the engine's MB gained in a round")
	between(_usual_gain(samples, "process"), -99, 3.2, "the process's MB gained in a round")
	print("NOTE halfway %s, at the end %s" % [samples[4], samples[-1]])


## A leak grows in every round. A shader that is first needed late, or a table that doubles, in one.
func _usual_gain(samples, key):
	var gains = range(1, ROUNDS).map(func(at): return samples[at][key] - samples[at - 1][key])
	gains.sort()
	return gains[gains.size() / 2] / 1e6


func _check_that_it_works():
	var building = aged(Shapes.hut(), {"age": 1.0}, world)
	check(building.get_standing_parts().size() < building.get_part_count(), "nothing falls")
	await frames()


func _measure():
	await frames(5)
	TimewornCache.flush()
	TimewornCache.release_unused()
	await frames(5)
	return {
		"objects": Performance.get_monitor(Performance.OBJECT_COUNT),
		"orphans": Performance.get_monitor(Performance.OBJECT_ORPHAN_NODE_COUNT),
		"engine": OS.get_static_memory_usage(),
		"process": resident_bytes(),
	}


func _pick(list):
	return list[random.randi() % list.size()] if list else null


func _any(type = ""):
	return _pick(world.find_children("*", type, true, false))


func _box():
	var size = Vector3(1.0 + random.randi() % 3 * 0.5, 1.5, 1.0)
	return Shapes.box(size, Vector3(0, 0.75, 0))


func _add_building():
	var building = AgedBuilding.new()
	building.add_child(_box())
	var batch = _any("BuildingBatch")
	(batch if batch else world).add_child(building)
	building.age = random.randf()
	if random.randf() < 0.2:
		building.rebuild_now()
		bakes_shown += 1
	return building


func _add_helper():
	var building = _any("AgedBuilding")
	var type = _pick(TYPES)
	(building if building and type != "BuildingBatch" else world).add_child(
		ClassDB.instantiate(type)
	)


func _add_grass():
	if not _any("GrassGrower"):
		grassed(Shapes.plane(4.0), {"density": 2.0}, world)


func _remove():
	var node = _any()
	if node and random.randf() < 0.5:
		node.free()
	elif node:
		node.queue_free()


func _reparent():
	var node = _any("Node3D")
	var parent = _any("Node3D")
	if node and node != parent and not node.is_ancestor_of(parent):
		node.reparent(parent, false)


func _duplicate():
	var node = _any()
	if node:
		node.add_sibling(node.duplicate())


func _restyle():
	var building = _any("AgedBuilding")
	if building:
		var settings = {
			"age": random.randf(),
			"look":
			look({"age": random.randf(), "land": random.randi() % 4, "seed": random.randi()}),
			"style": _pick([null, AgingStyle.new()]),
			"use_collision": random.randf() < 0.5,
			"local_projection": random.randf() < 0.3,
			"visible": random.randf() < 0.8,
			"position": Vector3(random.randf(), 0, random.randf()) * 30.0,
		}
		var key = _pick(settings.keys())
		building.set(key, settings[key])
	var assembler = _any("BuildingAssembler")
	if assembler:
		assembler.progress = _pick([1.0, random.randf()])


func _reshape():
	var node = _any("MeshInstance3D")
	if node and node.mesh is BoxMesh:
		node.mesh.size.y = _pick([1.0, 1.5, 2.0])


func _free_in_mid_bake():
	for building in world.find_children("*", "AgedBuilding", true, false):
		if building.is_baking():
			freed_in_mid_bake += 1
			building.free()
			return
	_add_building().get_child(0).mesh.size.z = random.randf_range(1.0, 2.0)


func _reload():
	var node = _pick(world.get_children())
	if node:
		for child in node.find_children("*", "", true, false):
			child.owner = null
		var path = save_scene(node, "soak.scn")
		node.free()
		node = ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE).instantiate()
		# The file is written over, so nothing may refer to it.
		node.scene_file_path = ""
		world.add_child(node)
