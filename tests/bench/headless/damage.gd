extends "../../support/bench.gd"


func test_a_hit():
	for engine in ["Jolt Physics", "GodotPhysics3D"]:
		var file = FileAccess.open("res://override.cfg", FileAccess.WRITE)
		file.store_string('[physics]\n3d/physics_engine="%s"\n' % engine)
		file.close()
		var found = alone("hits")
		DirAccess.remove_absolute("res://override.cfg")
		if found != null:
			var detail = "%d parts: %.1f ms against %.0f ms" % [found[0], found[2], found[4]]
			var title = "%s: a body for each part, over a hit" % engine
			figure(title, found[4] / found[2], "×", "at least 20", detail)
			detail = "%d parts: %.1f ms" % [found[1], found[3]]
			title = "%s: a hit with ten times the parts" % engine
			figure(title, found[3] / found[2], "×", "at most 3", detail)


func test_a_damaged_town():
	var found = alone("damaged_town")
	if found != null:
		var detail = "each has lost %.0f parts" % found[1]
		figure("Town: each damaged building", found[0] / 1000.0, "kB", "at most 4", detail)
