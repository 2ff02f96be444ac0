extends "../support/case.gd"
## Runs in the demo's project.


func test_the_player_brings_the_tower_down_and_mends_it():
	var view = SubViewport.new()
	view.render_target_update_mode = SubViewport.UPDATE_DISABLED
	add_child(view)
	var demo = load("res://walk.tscn").instantiate()
	var player = demo.get_node("Player")
	var tower = demo.get_node("Tower")
	# The street has a test of its own.
	demo.get_node("Town").set_script(null)
	demo.get_node("Lawn").free()
	view.add_child(demo)
	tower.rebuild_now()
	var whole = tower.get_standing_parts().size()
	player.throw()
	await until(func(): return tower.saved_damage, "the stone strikes")
	between(whole - tower.get_standing_parts().size(), 5, whole / 5, "the parts that a stone takes")
	for corner in [Vector3(2, 1, 2), Vector3(-2, 1, 2), Vector3(2, 1, -2), Vector3(-2, 1, -2)]:
		tower.damage(tower.position + corner, 2.6)
	between(tower.get_standing_parts().size(), 0, whole / 10, "the parts left with its foot gone")
	var key = InputEventKey.new()
	key.physical_keycode = KEY_R
	key.pressed = true
	view.push_input(key)
	equal(tower.get_standing_parts().size(), whole, "the parts once it is mended")
