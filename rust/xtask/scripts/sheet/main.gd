extends "job.gd"
## Draws each model of `job.json` into a PNG, for `cargo xtask sheet`.

const Cameras := preload("cameras.gd")
const Layout := preload("layout.gd")
const Stage := preload("stage.gd")
const Survey := preload("survey.gd")
## In meters.
const OVER_HEAP := 0.7
const HIGHEST_HEAP := 14.0

var _stage := Stage.new()


func _initialize() -> void:
	_draw_all.call_deferred()


func _draw_all() -> void:
	root.add_child(_stage)
	_stage.set_weather(job.rain, job.snow)
	for model: Dictionary in job.models:
		var start := Time.get_ticks_msec()
		print("NOTE ", model.title, ":")
		var building := AgedBuilding.new()
		_stage.add_child(building)
		building.slates = job.slates
		building.look = BuildingLook.from_json(JSON.stringify({"land": job.land, "burn": job.burn}))
		if job.surfaces:
			building.debug_view = AgedBuilding.DEBUG_VIEW_SURFACES
		if bake(building, model):
			var sheet := await _draw(building)
			if sheet.save_png(model.out) == OK:
				var seconds := (Time.get_ticks_msec() - start) / 1000.0
				print("NOTE Wrote %s in %.1f s" % [model.out, seconds])
				print("WROTE ", model.out)
		building.free()
	finish()


func _draw(building: AgedBuilding) -> Image:
	# It finds the doors, so it also grows unseen: the cameras are the same with and without vines.
	var grower := VineGrower.new()
	grower.visible = job.vines
	building.add_child(grower)
	grower.rebuild_now()
	var survey := Survey.new(building, grower.get_doors())
	_stage.add_child(survey)
	# Rays find a new body only after a step of the physics.
	await physics_frame
	await physics_frame
	var cameras := Cameras.new(survey, Stage.SIZE.aspect(), job.turn)
	_stage.surround(survey.bounds, cameras.turn, building.meters_per_unit)
	survey.free()

	var layout := Layout.new(job.ages)
	var size := layout.size * Stage.SIZE
	var sheet := Image.create(size.x, size.y, false, Image.FORMAT_RGB8)
	for cell: Layout.Cell in layout.cells:
		if building.age != cell.age:
			building.age = cell.age
			grower.rebuild_now()
		var shot: Cameras.Shot = cameras.shots[cell.view]
		if cell.view == Cameras.View.INSIDE:
			shot = await _on_the_heap(shot, building)
		var caption := "%s, age %s" % [shot.title, String.num(cell.age, 3).trim_suffix(".0")]
		var picture := await _stage.picture(shot, caption)
		sheet.blit_rect(picture, Rect2i(Vector2i.ZERO, Stage.SIZE), cell.place * Stage.SIZE)
	return sheet


## The same shot, from higher up if rubble would bury the camera.
func _on_the_heap(shot: Cameras.Shot, building: AgedBuilding) -> Cameras.Shot:
	building.use_collision = true
	building.rebuild_now()
	await physics_frame
	await physics_frame
	var eye := shot.place.origin
	var lowest := _first_debris(building, eye - Vector3.UP * HIGHEST_HEAP, 2.0 * HIGHEST_HEAP)
	eye.y = maxf(eye.y, lowest + OVER_HEAP)
	building.use_collision = false
	return Cameras.Shot.new(shot.title, shot.fov, eye, shot.place.basis)


## The height in meters at which a ray up first meets what has fallen, or -INF.
func _first_debris(building: AgedBuilding, from: Vector3, reach: float) -> float:
	var meters := building.meters_per_unit
	var ray := PhysicsRayQueryParameters3D.create(
		from / meters, (from + Vector3.UP * reach) / meters
	)
	var space := building.get_world_3d().direct_space_state
	var hit := space.intersect_ray(ray)
	while hit and hit.shape != building.get_part_count():
		ray.from = hit.position + Vector3.UP * 0.01 / meters
		hit = space.intersect_ray(ray)
	return hit.position.y * meters if hit else -INF
