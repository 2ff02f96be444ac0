@tool
extends "case.gd"
## What a test in the editor extends.


## Saves and frees `root`, and opens that scene.
func open(root, file):
	root.name = file.get_basename().to_pascal_case()
	var path = save_scene(root, file)
	root.free()
	EditorInterface.open_scene_from_path(path)
	EditorInterface.set_main_screen_editor("3D")
	await frames(3)
	return EditorInterface.get_edited_scene_root()


func open_baked(building, file):
	var opened = await open(building, file)
	await until(func(): return not opened.get_bake_info().is_empty(), "the open scene is baked")
	return opened


func select(nodes):
	EditorInterface.get_selection().clear()
	for node in nodes:
		EditorInterface.get_selection().add_node(node)
	await frames(4)


## The visible button whose text starts so, or null.
func button(text, within = EditorInterface.get_base_control()):
	for found in within.find_children("*", "Button", true, false):
		if found.text.begins_with(text) and found.is_visible_in_tree():
			return found
	return null


func press(text):
	var found = button(text)
	check(found != null, "there is no button " + text)
	if found:
		found.pressed.emit()
	await frames(4)


## The inspector's control for a property.
func row(property):
	var rows = EditorInterface.get_inspector().find_children("*", "EditorProperty", true, false)
	rows = rows.filter(func(it): return it.get_edited_property() == property)
	equal(rows.size(), 1, "the rows for " + property)
	return rows[0]


func undo(redoes = false):
	var key = InputEventKey.new()
	key.keycode = KEY_Z
	key.command_or_control_autoremap = true
	key.shift_pressed = redoes
	key.pressed = true
	# Through the menu, since the editor drops key presses while it shows the progress of a scan.
	var menus = EditorInterface.get_base_control().find_children("*", "MenuBar", true, false)
	check(menus[0].get_menu_popup(0).activate_item_by_event(key), "the Scene menu has no Undo")
	await frames(2)


## The control that takes the mouse for the first 3D view.
func view_surface():
	return EditorInterface.get_editor_viewport_3d(0).get_parent().get_parent().get_child(1)


func mouse_button(position, is_pressed):
	var click = InputEventMouseButton.new()
	click.button_index = MOUSE_BUTTON_LEFT
	click.position = position
	click.pressed = is_pressed
	view_surface().gui_input.emit(click)
