extends "../../support/bench.gd"


## Both grounds have as many triangles. All meadows stay, so that none uses what another freed.
func test_meadows_that_stay():
	var camera = Camera3D.new()
	camera.position.y = 1.7
	add_child(camera)
	var bytes = []
	for side in [200.0, 2000.0, 200.0]:
		var grounds = range(3).map(func(_n): return Shapes.hills(side))
		var before = resident_bytes()
		for ground in grounds:
			grassed(ground)
		bytes.append((resident_bytes() - before) / grounds.size())
	check(bytes[1] > 0 and bytes[2] > 0, "the meadows took no memory")
	# The first row only warms the allocator.
	answer(bytes.slice(1))
