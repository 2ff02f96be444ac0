extends "../support/case.gd"
## The collision that a model brings follows its ruin, with no setting.

const SPOT = Vector3(2, 3.6, 2)
const FOOT = Vector3(2, 0.1, 2)


func _hit(point):
	await get_tree().physics_frame
	var ray = PhysicsRayQueryParameters3D.create(
		point + Vector3.BACK, point + Vector3.FORWARD * 0.01
	)
	ray.collision_mask = 4
	var hit = get_viewport().find_world_3d().direct_space_state.intersect_ray(ray)
	return [hit.collider, hit.shape] if hit else []


func _box(body, size, place):
	var shape = CollisionShape3D.new()
	shape.shape = BoxShape3D.new()
	shape.shape.size = size
	shape.position = place
	body.add_child(shape)
	body.collision_layer = 4
	return shape


## Checks the wall at SPOT while it stands, once it has gone, and when it is back.
func _check_follows(building, hit):
	var missing = doom(building, SPOT)
	equal(await _hit(SPOT), hit, "the hit on the whole wall")
	building.look.missing = missing + 0.01
	building.rebuild_now()
	equal([await _hit(SPOT), await _hit(FOOT)], [[], hit], "the hits on the gap and below it")
	building.look.missing = 0
	equal(await _hit(SPOT), hit, "the hit once it is whole")
	building.look.missing = missing + 0.01
	await until(func(): return not building.is_baking(), "it has caught up")
	equal(await _hit(SPOT), [], "the hit on the gap with no rebuild_now()")


func test_an_imports_collision():
	var hut = Shapes.hut()
	hut.get_child(0).create_trimesh_collision()
	var body = hut.get_child(0).get_child(0)
	body.collision_layer = 4
	var building = aged(hut)
	await _check_follows(building, [body, 0])
	building.save_plain_scene(scratch("own_collision.scn"), true)
	var copy = ResourceLoader.load(scratch("own_collision.scn"), "", 0).instantiate()
	copy.position.x = 20
	add_child(copy)
	equal(await _hit(SPOT + copy.position), [], "the hit on a plain scene's gap")
	check(await _hit(FOOT + copy.position), "the plain scene has no wall")
	hut.reparent(self)
	building.free()
	equal(await _hit(SPOT), [body, 0], "the hit once the node has gone")


func test_a_body_above_it_keeps_its_other_shapes():
	var body = StaticBody3D.new()
	_box(body, Vector3(100, 1, 100), Vector3.DOWN * 0.5)
	var walls = _box(body, Vector3(5, 4, 4), Vector3.UP * 2)
	add_child(body)
	var building = aged(Shapes.hut(), {}, body)
	await _check_follows(building, [body, 1])
	equal(await _hit(Vector3(0, -0.5, 50)), [body, 0], "the hit on the ground")
	walls.disabled = true
	building.look.missing += 0.05
	building.rebuild_now()
	equal(await _hit(FOOT), [], "the hit on a disabled shape")
	walls.disabled = false
	body.position.x = 10
	building.rebuild_now()
	equal(await _hit(FOOT + body.position), [body, 1], "the hit after a move")
	walls.free()
	building.rebuild_now()
	equal(PhysicsServer3D.body_get_shape_count(body.get_rid()), 1, "the shapes once it is freed")


func test_csg():
	var block = CSGBox3D.new()
	block.size = Vector3(5, 4, 4)
	block.position.y = 2
	block.use_collision = true
	block.collision_layer = 4
	await _check_follows(aged(block, {}, self, {"rubble": false}), [block, 0])
