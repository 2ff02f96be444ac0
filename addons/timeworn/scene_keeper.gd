@tool
class_name TimewornSceneKeeper
extends ResourceFormatSaver
## Keeps scenes whole in an editor that has no Timeworn library, as on a platform that it wasn't
## built for. Otherwise it does nothing, and a script has no need of it.
##
## Godot stands a [MissingNode] in for each of Timeworn's nodes, but doesn't save that node's looks,
## styles or references to other nodes. This is a saver because Godot starts those by itself.

## Where Godot notes the resources that it had no class for, by property.
const SET_ASIDE: StringName = &"_missing_resources"
## Ends the name of a property that holds a node's path in the place of that node.
const NODE_MARK: String = "@node"
## In a packed scene: the flag on such a property's name, and where a node has its count of them.
const IS_NODE: int = 1 << 30
const PROPERTY_COUNT_AT: int = 5


func _init() -> void:
	if Engine.is_editor_hint() and not ClassDB.class_exists(&"AgedBuilding"):
		_start.call_deferred()


func _start() -> void:
	# It has to see each resource before Godot's own savers do.
	ResourceSaver.remove_resource_format_saver(self)
	ResourceSaver.add_resource_format_saver(self, true)
	(Engine.get_main_loop() as SceneTree).node_added.connect(_keep_node)


## It saves nothing itself.
func _recognize(resource: Resource) -> bool:
	if Engine.is_editor_hint() and not ClassDB.class_exists(&"AgedBuilding"):
		_keep_resources(resource, {})
		if resource is PackedScene:
			_flag_node_paths(resource)
	return false


func _keep_node(node: Node) -> void:
	if node.is_class("MissingNode"):
		_take_back(node)
	if node.owner != null or node.scene_file_path.is_empty():
		return
	var state: SceneState = (load(node.scene_file_path) as PackedScene).get_state()
	for number: int in state.get_node_count():
		var inner: Node = node.get_node_or_null(state.get_node_path(number))
		if inner == null or not inner.is_class("MissingNode"):
			continue
		for property: int in state.get_node_property_count(number):
			var name: String = state.get_node_property_name(number, property)
			var value: Variant = state.get_node_property_value(number, property)
			if value is NodePath and not name in inner and not name + NODE_MARK in inner:
				_record(inner, name + NODE_MARK, value)


func _keep_resources(value: Variant, seen: Dictionary) -> void:
	if value is Resource and not seen.has(value):
		seen[value] = true
		_take_back(value)
		for property: Dictionary in value.get_property_list():
			var may_hold: bool = property.type in [TYPE_OBJECT, TYPE_ARRAY, TYPE_DICTIONARY]
			if may_hold and property.usage & PROPERTY_USAGE_STORAGE:
				_keep_resources(value.get(property.name), seen)
	elif value is Array or value is Dictionary:
		for item: Variant in value.values() if value is Dictionary else value:
			# Those in files of their own are not being saved.
			if not item is Resource or item.is_built_in():
				_keep_resources(item, seen)


## Godot saves what it has set aside only for a property that the holder has by itself.
func _take_back(holder: Object) -> void:
	var set_aside: Dictionary = holder.get_meta(SET_ASIDE, {})
	for name: String in set_aside:
		if not name in holder:
			_record(holder, name, set_aside[name])


func _record(holder: Object, name: String, value: Variant) -> void:
	holder.set(&"recording_properties", true)
	holder.set(name, value)
	holder.set(&"recording_properties", false)


func _flag_node_paths(scene: PackedScene) -> void:
	var packed: Dictionary = scene.get(&"_bundled")
	var names: PackedStringArray = packed.names
	var numbers: PackedInt32Array = packed.nodes
	if not Array(names).any(func(name: String) -> bool: return name.ends_with(NODE_MARK)):
		return
	var at: int = 0
	while at < numbers.size():
		at += PROPERTY_COUNT_AT
		for property: int in numbers[at]:
			var slot: int = at + 1 + 2 * property
			if names[numbers[slot] & (IS_NODE - 1)].ends_with(NODE_MARK):
				numbers[slot] |= IS_NODE
		# Past its properties, and then past its groups.
		at += 1 + 2 * numbers[at]
		at += 1 + numbers[at]
	for number: int in names.size():
		names[number] = names[number].trim_suffix(NODE_MARK)
	packed.merge({"names": names, "nodes": numbers}, true)
	scene.set(&"_bundled", packed)
