extends "../../support/bench.gd"


## Gives the bytes of each damaged building, and the parts that each has lost.
func test_1000_of_100000():
	var batch = batched(self, {"vines": false})
	var places = Towns.square(100000)
	batch.add_many(Towns.piece("house", Vector3(7, 6, 6)), places, look({}).to_numbers())
	batch.rebuild_now()
	var bytes = []
	var fallen = 0
	# The first rounds only use up what the bake freed.
	for turn in 24:
		bytes.append(resident_bytes())
		for number in range(turn, 100000, 100):
			fallen += batch.damage(Vector3(places[number * 12 + 3], 2, places[number * 12 + 11]), 1)
		batch.rebuild_now()
		await frames()
		print("ROUND ", turn)
	equal(batch.get_info().damaged, 24000, "the damaged buildings")
	answer([(resident_bytes() - bytes[12]) / 12000.0, fallen / 24000.0])
