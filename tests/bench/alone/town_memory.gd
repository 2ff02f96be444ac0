extends "../../support/bench.gd"


func test_towns_that_stay():
	var house = Towns.piece("house", Vector3(7, 6, 6))
	var rows = [[100000, 2], [100000, 4], [10000, 40]]
	for row in rows:
		row.append([house, Towns.square(row[0]), Towns.looks(row[0])])
		row.append(range(row[1]).map(func(_n): return batched(self, {"vines": false})))
		for batch in row[3]:
			batch.add(house, Transform3D(), null)
			batch.rebuild_now()
	var bytes = []
	for row in rows:
		var before = resident_bytes()
		for batch in row[3]:
			batch.callv("add_many", row[2])
			batch.rebuild_now()
		bytes.append((resident_bytes() - before) / row[1])
	# The first row only uses up what the bakes freed.
	check(bytes[1] > 0 and bytes[2] > 0, "the towns took no memory")
	answer(bytes.slice(1))
