extends "job.gd"
## Ages the model of `job.json` and writes it as glTF, for `cargo xtask export`.


func _initialize() -> void:
	_export.call_deferred()


func _export() -> void:
	var world := TimewornWorld.new()
	world.wind_strength = 0.0
	world.snow = job.snow
	root.add_child(world)
	var building := AgedBuilding.new()
	building.name = (job.path as String).get_file().get_basename()
	building.look = BuildingLook.from_json(JSON.stringify(job.look))
	building.age = job.age
	if job.density != null:
		building.export_density = job.density
	root.add_child(building)
	if bake(building, job):
		if job.vines:
			building.add_child(VineGrower.new())
		if building.export_gltf(job.out, job.overwrite) == OK:
			var megabytes := FileAccess.open(job.out, FileAccess.READ).get_length() / 1e6
			print("NOTE Wrote %s, of %.1f MB" % [job.out, megabytes])
			print("WROTE ", job.out)
	building.free()
	finish()
