extends "../../support/bench.gd"

var _house = Towns.piece("house", Vector3(7, 6, 6))
var _bytes = PackedByteArray()


func _town(count):
	var batch = batched(self, {"vines": false})
	var ids = batch.add_many(_house, Towns.square(count), Towns.looks(count))
	batch.rebuild_now()
	return {"batch": batch, "ids": ids}


## What `BuildingLook.pack()` does, for each look.
func _pack_in_script(numbers):
	var wetness = [0.7, 1.0, 0.2, 0.45]
	var count: int = numbers.size() / 10
	var floats: PackedFloat32Array = numbers
	var bytes := PackedByteArray()
	bytes.resize(count * 16)
	for number in count:
		var at := number * 10
		var to := number * 16
		var wear := clampf(floats[at], 0.0, 1.0)
		var missing := clampf(floats[at + 2], 0.0, 1.0)
		var land := clampi(int(floats[at + 9]), 0, 3)
		var grows: float = wetness[land] * minf(wear * 1.1 + missing * 0.5, 1.0)
		bytes.encode_half(to, -wear if land & 1 else wear)
		bytes.encode_half(to + 2, 1.0 + clampf(floats[at + 1], 0.0, 1.0))
		bytes.encode_half(to + 4, -missing if land & 2 else missing)
		bytes.encode_half(to + 6, 1.0 + floats[at + 8])
		bytes.encode_half(to + 8, clampf(floats[at + 6], -0.5, 0.5))
		bytes.encode_half(to + 10, 1.0 + clampf(floats[at + 7], 0.0, 2.0))
		bytes[to + 12] = roundi(clampf(floats[at + 4], 0.0, 1.0) * 255.0)
		bytes[to + 13] = roundi(clampf(maxf(floats[at + 5], grows), 0.0, 1.0) * 255.0)
		bytes.encode_half(to + 14, 1.0 + clampf(floats[at + 3], 0.0, 1.0))
	_bytes = bytes


func test_restyling():
	var large = _town(100000)
	var numbers = Towns.looks(100000, 2)
	var bulk = func():
		large.batch.set_looks(large.ids, numbers)
		large.batch.rebuild_now()
	var times = await race([timed.bind(bulk), timed.bind(_pack_in_script.bind(numbers))], 15)
	var floats = _bytes.slice(-16).to_float32_array()
	var theirs = BuildingLook.unpack(Color(floats[0], floats[1], floats[2], floats[3]))
	var ours = large.batch.get_shown_look(large.ids[-1]).to_numbers()
	for field in 10:
		near(theirs.to_numbers()[field], ours[field], 0.002, "the script's number %d" % field)
	var detail = "%.1f ms against %.0f ms" % times
	figure(
		"Town: restyling 100,000, over GDScript", times[1] / times[0], "×", "at least 20", detail
	)

	var looks = [look({"age": 0.2}), look({"age": 0.8})]
	var singly = func(town):
		for turn in 200:
			town.batch.set_look(town.ids[turn * 4999 % town.ids.size()], looks[turn % 2])
			town.batch.rebuild_now()
	times = await race([timed.bind(singly.bind(large)), timed.bind(singly.bind(_town(1000)))], 9)
	detail = "%.0f µs against %.0f µs" % [times[0] * 5, times[1] * 5]
	figure(
		"Town: restyling one of 100,000, over 1,000",
		times[0] / times[1],
		"×",
		"at most 1.5",
		detail
	)


func test_memory():
	var bytes = alone("town_memory")
	if not bytes:
		return
	# A transform and a look alone take this much.
	between(bytes[0] / 1e5, 64, INF, "the bytes of a building")
	var detail = "%.1f MB against %.1f MB" % [bytes[0] / 1e6, bytes[1] / 1e6]
	figure("Town: memory of each further building", bytes[0] / 1e5, " B", "at most 256", "")
	figure("Town: memory of 100,000, over 10,000", bytes[0] / bytes[1], "×", "at most 12", detail)


func test_adding():
	var time = func(places, looks):
		var batch = _town(1).batch
		var fill = func():
			batch.add_many(_house, places, looks)
			batch.rebuild_now()
		var taken = timed(fill)
		batch.free()
		return taken
	var task = func(count): return time.bind(Towns.square(count), Towns.looks(count))
	var times = await race([100000, 10000].map(task), 9)
	var detail = "%.0f ms against %.1f ms" % times
	figure("Town: time to add 100,000, over 10,000", times[0] / times[1], "×", "at most 12", detail)
