extends "../support/case.gd"
## What was written against a release, or saved by one, must go on working. Nothing that a release
## has put into `tests/fixtures` is ever edited or removed.

const Api = preload("../support/api.gd")
const FIXTURES = "res://tests/fixtures"


func test_no_member_of_the_api_has_gone():
	var now = Api.lines()
	var kept = Array(FileAccess.get_file_as_string(FIXTURES + "/api.txt").split("\n", false))
	equal(kept.filter(func(line): return not line in now), [], "what has gone")
	FileAccess.open(scratch("api.txt"), FileAccess.WRITE).store_string("\n".join(now) + "\n")
	equal(now.filter(func(line): return not line in kept), [], "what fixtures/api.txt must add")


func test_saved_scenes_open_whole():
	for version in DirAccess.get_directories_at(FIXTURES):
		var folder = FIXTURES.path_join(version)
		var root = load(folder + "/scene.tscn").instantiate()
		add_child(root)
		var wanted = JSON.parse_string(FileAccess.get_file_as_string(folder + "/values.json"))
		check(wanted.size() > 100, "the fixture has few values")
		for path in wanted:
			var value = root.get_node(path).get_indexed(":" + path.split(":", true, 1)[1])
			equal(describe(root, value), wanted[path], path)
		root.find_child("BuildingAssembler").progress = 1.0
		for node in root.find_children("*"):
			if node.has_method("rebuild_now"):
				node.rebuild_now()
				equal(node.get_last_error(), "", "the error of %s" % node.name)
		check(root.find_child("VineGrower").get_leaves().size() > 100, "no vines grow")
		root.free()


func test_saved_looks_and_plans_open_whole():
	for version in DirAccess.get_directories_at(FIXTURES):
		var folder = FIXTURES.path_join(version)
		var text = FileAccess.get_file_as_string(folder + "/look.json")
		var wanted = JSON.parse_string(text)
		wanted.erase("version")
		wanted.land = ["temperate", "wet", "dry", "cold"].find(wanted.land)
		var batch = batched()
		batch.load_plan(folder + "/plan.json")
		var ids = batch.get_plan_ids()
		equal([ids.size(), batch.get_last_error()], [3, ""], "the plan's buildings and error")
		var places = Array(ids).map(func(id): return batch.get_building_transform(id).origin.x)
		equal(places, [12.0, 30.0, 50.0], "their places")
		for found in [
			BuildingLook.from_json(text), load(folder + "/look.tres"), batch.get_look(ids[0])
		]:
			for key in wanted:
				near(found.get(key), wanted[key], 0.001, key)


func test_the_newest_scene_has_every_saved_property_of_every_node():
	var newest = FIXTURES.path_join(DirAccess.get_directories_at(FIXTURES)[-1])
	var paths = JSON.parse_string(FileAccess.get_file_as_string(newest + "/values.json")).keys()
	for type in Api.classes().filter(func(it): return ClassDB.is_parent_class(it, "Node")):
		for it in Api.properties(type).filter(func(it): return it.usage & PROPERTY_USAGE_STORAGE):
			var is_its = func(path): return path.ends_with(":" + it.name)
			check(paths.any(is_its), "%s lacks %s.%s" % [newest, type, it.name])


func test_a_towns_saved_damage_opens_whole():
	var batch = batched()
	batch.load_plan(FIXTURES + "/2/plan.json")
	var saved = FileAccess.get_file_as_string(FIXTURES + "/2/town_damage.json")
	check(batch.set_damage_json(saved), "it is refused")
	batch.rebuild_now()
	var hits = JSON.parse_string(batch.get_damage_json()).buildings.map(func(it): return it.hits)
	equal(hits, [[[4.0, 2.0, 2.0, 1.5, 2.0]], [[0.0, 2.0, 2.0, 1.0, 1.0]]], "the hits")


func test_every_number_can_be_keyed():
	for type in Api.classes().filter(func(it): return ClassDB.is_parent_class(it, "Node")):
		var node = ClassDB.instantiate(type)
		node.name = type
		add_child(node)
		_key_all(node, type, type)
		if type == "AgedBuilding":
			node.style = AgingStyle.new()
			_key_all(node.look, "BuildingLook", "AgedBuilding:look")
			_key_all(node.style, "AgingStyle", "AgedBuilding:style")
		node.free()


func _key_all(object, type, path):
	for property in Api.properties(type).filter(func(it): return it.type == TYPE_FLOAT):
		equal(property.hint, PROPERTY_HINT_RANGE, "the hint of %s.%s" % [type, property.name])
		var ends = property.hint_string.split_floats(",")
		var animation = Animation.new()
		animation.track_set_path(
			animation.add_track(Animation.TYPE_VALUE), path + ":" + property.name
		)
		animation.track_insert_key(0, 0.0, ends[0])
		animation.track_insert_key(0, 1.0, ends[1])
		var player = AnimationPlayer.new()
		player.add_animation_library("", AnimationLibrary.new())
		player.get_animation_library("").add_animation("slide", animation)
		add_child(player)
		player.play("slide")
		for time in [0.25, 0.75]:
			player.seek(time, true)
			near(
				object.get(property.name),
				lerpf(ends[0], ends[1], time),
				0.002,
				path + ":" + property.name
			)
		player.free()


## A value as text that later versions will write the same.
static func describe(root, value):
	if value is Array:
		return str(value.map(describe_item.bind(root)))
	if value is Node:
		return str(root.get_path_to(value))
	if value is Object:
		return value.get_class()
	return str(snappedf(value, 0.0001) if value is float else value)


static func describe_item(item, root):
	if item is SurfaceRule:
		return [item.kind, item.material_name, item.match_color, item.color, item.tolerance]
	if item is VineHostEntry:
		return [item.piece, item.role, item.host, item.fit]
	return describe(root, item)
