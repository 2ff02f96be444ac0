extends "../support/case.gd"
## A user's handlers and scripts run inside Timeworn's calls, and may call or free anything.

const SPOT = Vector3(2, 3.6, 2)
const CALLER = """
extends MeshInstance3D
@export var size = 0:
	set(value):
		size = value
		_call("setter")
func _init():
	_call("init")
func _notification(what):
	if what == NOTIFICATION_PREDELETE and Engine.has_meta("test"):
		Engine.get_meta("test").hear("predelete")
func _call(from):
	if Engine.has_meta("test"):
		Engine.get_meta("test").hear(from)
"""

var _batch
var _heard = {}


func hear(from):
	_batch.age = 0.25
	_heard[from] = _batch.get_count()


## A level with a building, which has a lamp on a part that goes, and an assembler.
func _level():
	var level = Node3D.new()
	add_child(level)
	var attachment = PartAttachment.new()
	attachment.position = SPOT + Vector3.BACK * 0.1
	var building = aged(Shapes.group([Shapes.hut(), attachment]), {}, level)
	doom(building, SPOT)
	return {
		"level": level, "building": building, "lamp": attachment, "assembler": assembled(building)
	}


func test_the_building_may_be_freed_when_its_assembler_has_finished():
	var nodes = _level()
	nodes.assembler.play(0.05)
	await nodes.assembler.finished
	nodes.building.free()
	await frames(2)
	equal(nodes.level.get_child_count(), 0, "the buildings left")


func test_any_handler_may_free_the_level_whatever_set_it_off():
	var causes = {
		"the look": func(nodes): nodes.building.look.missing = 1,
		"age": func(nodes): nodes.building.age = 1,
		"set_age": func(nodes): nodes.building.set_age(1),
		"another look":
		func(nodes): nodes.building.look = look({"missing": 1, "seed": _seed(nodes)}),
		"progress": func(nodes): nodes.assembler.progress = 0,
		"play": func(nodes): nodes.assembler.play(9),
	}
	for cause in causes:
		for row in [["building", "parts_changed"], ["lamp", "standing_changed"]]:
			var nodes = _level()
			var level = nodes.level
			nodes[row[0]].connect(row[1], func(_stands = true): level.free(), CONNECT_ONE_SHOT)
			causes[cause].call(nodes)
			await frames(2)
			check(not is_instance_valid(level), "%s didn't follow from %s" % [row[1], cause])


func test_an_assignment_emits_before_it_returns():
	var nodes = _level()
	var heard = []
	nodes.lamp.standing_changed.connect(heard.append)
	nodes.assembler.progress = 0
	nodes.assembler.progress = 1
	nodes.building.look.missing = 1
	nodes.building.max_missing = 0
	equal(heard, [false, true, false, true], "the signals")


func test_a_models_script_may_call_its_batch():
	var script = GDScript.new()
	script.source_code = CALLER
	script.reload()
	var node = Shapes.box(Vector3(4, 3, 4))
	node.set_script(script)
	node.size = 2
	var scene = Towns.scene(node)
	_batch = batched()
	Engine.set_meta("test", self)
	var id = _batch.add(scene, Transform3D.IDENTITY, null)
	_batch.rebuild_now()
	equal([_heard, _batch.age], [{"init": 0, "setter": 0}, 0.25], "the calls from adding it")
	scene.emit_changed()
	_batch.rebuild_now()
	equal(_heard, {"init": 1, "setter": 1, "predelete": 1}, "the calls from an edit to it")
	_batch.remove(id)
	_batch.rebuild_now()
	equal(_heard.predelete, 0, "the count when it was let go")
	_batch.add(scene, Transform3D.IDENTITY, null)
	_heard = {}
	_batch.free()
	equal(_heard.keys(), ["predelete"], "the calls from freeing the batch")
	Engine.remove_meta("test")


func _seed(nodes):
	return nodes.building.look.seed
