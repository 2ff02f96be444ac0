extends "../../support/bench.gd"
## Times whole rebuilds: reading the meshes, the bake, the upload and the materials.

var _runs = 0
var _bytes = {}


func test_cottage():
	if not has_models():
		return
	# Compiles the shaders and makes the noise, which happens once in a game's life.
	_bake("cottage", _street.bind(1))
	var tasks = [
		_unwrap,
		_bake.bind("cottage", _street.bind(1)),
		_bake.bind("ten", _street.bind(10)),
		_bake.bind("dense", _dense),
		alone.bind("firsts.cottage"),
	]
	var times = await race(tasks, 5)
	var detail = "lightmap_unwrap %d ms, bake %d ms" % times.slice(0, 2)
	figure("Cottage bake over lightmap_unwrap", times[1] / times[0], "x", "at most 4", detail)
	figure("The same as the first bake", times[4] / times[0], "x", "at most 5", "%d ms" % times[4])
	var uncut = aged(model("cottage"), {}, self, {"ruin_detail": 0}).get_bake_info().bytes
	detail = "%.1f MB with ruin_detail at 0" % (uncut / 1e6)
	figure("Cottage bake, meshes and textures", _bytes.cottage / 1e6, " MB", "at most 4", detail)
	for row in [
		[2, "ten", "Ten cottages as one building"], [3, "dense", "Cottage cut ten times finer"]
	]:
		var time = times[row[0]]
		var bytes = _bytes[row[1]]
		figure(row[2] + ", time", time / times[1], "x", "at most 12", "%d ms" % time)
		var memory = bytes / float(_bytes.cottage)
		figure(row[2] + ", memory", memory, "x", "at most 12", "%.1f MB" % (bytes / 1e6))


func test_second_copy():
	if not has_models():
		return
	aged(model("cottage"))
	var before = AgedBuilding.get_bake_count()
	var copy = model("cottage")
	var time = timed(func(): aged(copy))
	var bakes = AgedBuilding.get_bake_count() - before
	figure("Bakes for a second cottage", bakes, "", "at most 0", "shown in %.1f ms" % time)


func test_atlas_houses_against_another_build():
	if not has_models():
		return
	var other = OS.get_environment("TIMEWORN_OTHER_PROJECT")
	if other.is_empty():
		skipped = "pass --against"
		return
	var runs = [[], []]
	for turn in 5:
		runs[0].append(alone("atlas_bakes", other))
		runs[1].append(alone("atlas_bakes"))
		print("ROUND ", turn)
	for title in runs[0][0]:
		var times = runs.map(func(all): return _median(all.map(func(it): return it[title])))
		var detail = "%d ms there, %d ms here" % times
		figure(
			title + " bake over the other build", times[1] / times[0], "x", "at most 1.5", detail
		)


func test_half_a_million_triangles_against_another_build():
	var other = OS.get_environment("TIMEWORN_OTHER_PROJECT")
	if other.is_empty():
		skipped = "pass --against"
		return
	var runs = [[], []]
	for turn in 3:
		runs[0].append(alone("firsts.half", other))
		runs[1].append(alone("firsts.half"))
		print("ROUND ", turn)
	for row in [[0, "time", "at most 1", "ms", 1.0], [1, "memory", "at most 0.5", "MB", 1e6]]:
		var both = runs.map(
			func(all): return _median(all.map(func(it): return it[row[0]] / row[4]))
		)
		var detail = "%d there, %d here, in %s" % (both + [row[3]])
		figure("500,000 triangles, " + row[1], both[1] / both[0], "x", row[2], detail)


func _median(values):
	values.sort()
	return values[values.size() / 2]


func _unwrap():
	var cottage = model("cottage")
	var total = 0.0
	for node in cottage.find_children("*", "MeshInstance3D", true, false):
		var mesh = node.mesh.duplicate()
		total += timed(func(): mesh.lightmap_unwrap(Transform3D.IDENTITY, 0.2))
	cottage.free()
	return total


func _bake(title, make):
	var building = AgedBuilding.new()
	building.add_child(make.call())
	# A scale of its own keeps each run out of the cache.
	_runs += 1
	building.meters_per_unit = 1.0 + _runs * 1e-5
	add_child(building)
	var before = AgedBuilding.get_bake_count()
	var time = timed(building.rebuild_now)
	equal(AgedBuilding.get_bake_count(), before + 1, "the count of bakes")
	_bytes[title] = building.get_bake_info().bytes
	building.free()
	return time


func _street(count):
	var houses = []
	for index in count:
		houses.append(model("cottage"))
		houses[index].position = Vector3(index % 5, 0, index / 5) * 6.0
	return Shapes.group(houses)


func _dense():
	var cottage = model("cottage")
	var cut = {}
	for node in cottage.find_children("*", "MeshInstance3D", true, false):
		if not cut.has(node.mesh):
			cut[node.mesh] = _cut_in_ten(node.mesh)
		node.mesh = cut[node.mesh]
	return cottage


## Each triangle becomes a fan of ten round its center, its sides cut into three, three and four.
func _cut_in_ten(mesh):
	var weights = []
	for side in 3:
		var steps = 4 if side == 2 else 3
		for step in steps:
			var corner = Vector3.ZERO
			corner[side] = 1.0 - step / float(steps)
			corner[(side + 1) % 3] = step / float(steps)
			weights.append(corner)
	weights.append(Vector3.ONE / 3.0)
	var finer = ArrayMesh.new()
	for surface in mesh.get_surface_count():
		var given = mesh.surface_get_arrays(surface)
		var corners = given[Mesh.ARRAY_INDEX]
		var arrays = []
		arrays.resize(Mesh.ARRAY_MAX)
		for kind in [Mesh.ARRAY_VERTEX, Mesh.ARRAY_NORMAL, Mesh.ARRAY_TEX_UV]:
			var from = given[kind]
			var values = from.slice(0, 0)
			for at in range(0, corners.size(), 3):
				for weight in weights:
					var value = from[corners[at]] * weight.x + from[corners[at + 1]] * weight.y
					values.append(value + from[corners[at + 2]] * weight.z)
			arrays[kind] = values
		var indices = PackedInt32Array()
		for first in range(0, corners.size() / 3 * 11, 11):
			for step in 10:
				indices.append_array([first + step, first + (step + 1) % 10, first + 10])
		arrays[Mesh.ARRAY_INDEX] = indices
		finer.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
		finer.surface_set_material(surface, mesh.surface_get_material(surface))
	return finer
