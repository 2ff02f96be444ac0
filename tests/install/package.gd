extends "../support/case.gd"
## What the package holds besides the classes.

const ADDON = "res://addons/timeworn/"


func test_the_licenses_come_with_it():
	check("Permission" in FileAccess.get_file_as_string(ADDON + "LICENSE"), "there is no license")
	var notices = FileAccess.get_file_as_string(ADDON + "THIRD_PARTY_NOTICES.txt")
	for words in ["godot-core ", "rayon ", "Mozilla Public License Version 2.0"]:
		check(words in notices, "the notices lack " + words)


func test_its_uids_are_the_same_in_every_project_and_release():
	var uid = ResourceLoader.get_resource_uid(ADDON + "shaders/building.gdshader")
	equal(ResourceUID.id_to_text(uid), "uid://iebujdlwgkhm", "the building shader's UID")


func test_the_slider_of_the_example_ages_its_house():
	var view = stage()
	view.camera.free()
	view.sun.free()
	var example = load(ADDON + "example/example.tscn").instantiate()
	example.get_node("Panel").hide()
	# So that only the slider changes the picture.
	example.get_node("Wind").free()
	view.add_child(example)
	for path in ["Building", "Building/Vines", "Neighbor", "Ground/Grass"]:
		var node = example.get_node(path)
		node.rebuild_now()
		equal(node.get_last_error(), "", "the error of " + path)
	var slider = example.get_node("Panel/Row/Age")
	check("glass" in example.get_node("Building").found_surfaces, "its windows were not found")
	slider.value = 0.0
	var fresh = await view.picture()
	slider.value = 1.0
	between(Pictures.compare(fresh, await view.picture()).changed, 0.12, 1, "the aged share")
