extends "../support/case.gd"
## A batch's collision, on Godot Physics and on Jolt.

const SPOT = Vector3(2, 3.6, 2)
const FAR = Vector3(600, 0, 600)

var _hut = Towns.scene(Shapes.hut())


func _hit_now(point):
	var ray = PhysicsRayQueryParameters3D.create(
		point + Vector3.BACK, point + Vector3.FORWARD * 0.02
	)
	return get_viewport().find_world_3d().direct_space_state.intersect_ray(ray)


func _hit(point):
	await get_tree().physics_frame
	await get_tree().physics_frame
	return _hit_now(point)


## 10,000 huts 15 m apart, with one at the origin and one at FAR.
func _large_town():
	var batch = batched(self, {"use_collision": true})
	batch.add_many(_hut, Towns.square(10000), [])
	batch.rebuild_now()
	return batch


func _ball(place):
	var ball = RigidBody3D.new()
	ball.add_child(CollisionShape3D.new())
	ball.get_child(0).shape = SphereShape3D.new()
	ball.gravity_scale = 0
	ball.position = place
	add_child(ball)
	return ball


func test_a_village_is_solid_as_its_buildings_would_be():
	var building = aged(Shapes.hut())
	var missing = doom(building, SPOT)
	var batch = batched(self, {"rubble": false})
	batch.add(_hut, Towns.at(30), null)
	var id = batch.add(_hut, Towns.at(0), building.look)
	batch.rebuild_now()
	equal(await _hit(SPOT), {}, "a hit with collision off")
	batch.use_collision = true
	batch.rebuild_now()
	var hit = await _hit(SPOT)
	equal([hit.get("collider"), hit.get("shape")], [batch, building.find_part(SPOT)], "the hit")
	equal(
		[batch.get_id_of_body(hit.get("rid", RID())), batch.get_id_of_body(RID())], [id, -1], "ids"
	)
	var edits = [
		[
			"a lost part",
			false,
			batch.set_look.bind(id, look({"missing": missing + 0.01, "seed": building.look.seed}))
		],
		["a new look", true, batch.set_look.bind(id, look({}))],
		["progress 0", false, batch.set_progress.bind(id, 0)],
		["progress 1", true, batch.set_progress.bind(id, 1)],
		["a move", false, batch.move.bind(id, Towns.at(-20))],
		["the batch's move", true, batch.set_position.bind(Vector3(20, 0, 0))],
		["layer 0", false, batch.set_collision_layer.bind(0)],
		["layer 4", true, batch.set_collision_layer.bind(4)],
		["a removal", false, batch.remove.bind(id)],
	]
	for edit in edits:
		edit[2].call()
		batch.rebuild_now()
		equal(not (await _hit(SPOT)).is_empty(), edit[1], "a hit after " + edit[0])
	remove_child(batch)
	equal(await _hit(SPOT + Vector3.RIGHT * 50), {}, "a hit after it left")
	batch.free()


func test_a_large_town_is_solid_only_near_bodies():
	var batch = _large_town()
	equal([await _hit(SPOT), batch.get_info().solid], [{}, 0], "a hit with no body near")
	var ball = _ball(Vector3(0, 1, 5))
	check(await _hit(SPOT), "the nearest hut isn't solid at once")
	between(batch.get_info().solid, 9, 50, "the solid huts")
	ball.position += FAR
	check(await _hit(FAR + SPOT), "collision didn't follow the body")
	await until(func(): return _hit_now(SPOT).is_empty(), "the first hut is let go")


func test_a_fast_body_meets_a_far_wall():
	_large_town()
	var ball = _ball(Vector3(0, 46, 0))
	ball.continuous_cd = true
	ball.linear_velocity = Vector3.DOWN * 50
	for step in 70:
		await get_tree().physics_frame
	between(ball.position.y, 4, 46, "its height")


func test_collision_on_request_is_there_at_once_and_then_expires():
	var batch = _large_town()
	equal(batch.request_collision(AABB(FAR, Vector3.ONE), 0.05), 1, "the huts in the box")
	equal(batch.request_collision(AABB(Vector3.ZERO, Vector3.ONE), INF), 1, "the huts kept")
	equal(_hit_now(FAR + SPOT).get("collider"), batch, "the hit")
	await until(func(): return _hit_now(FAR + SPOT).is_empty(), "it has expired")
	check(_hit_now(SPOT), "the kept hut was let go")
	expect_log("the box is NaN or infinite")
	expect_log("use_collision is off")
	equal(batch.request_collision(AABB(Vector3.INF, Vector3.ONE)), -1, "a bad box")
	batch.use_collision = false
	equal([batch.request_collision(AABB()), _hit_now(SPOT)], [-1, {}], "with collision off")


func test_its_pergolas_are_a_growers_and_their_posts_collide():
	var grower = vined(aged(Shapes.hut()), {"pergolas": true, "post_collision_layer": 0})
	var batch = batched(self, {"pergolas": true, "use_collision": true})
	var id = batch.add(_hut, Transform3D.IDENTITY, null)
	var posts = []
	for seed_number in 12:
		grower.get_parent().look.seed = seed_number
		grower.rebuild_now()
		batch.set_look(id, grower.get_parent().look)
		batch.rebuild_now()
		equal(batch.get_pergola_posts(id), grower.get_pergola_posts(), "the posts")
		posts = batch.get_pergola_posts(id)
		if posts and seed_number > 4:
			break
	equal(posts.size(), 4, "the posts of the last seed")
	equal((await _hit(posts[0].origin)).get("collider"), batch, "the hit on a post")
	batch.age = 1
	batch.max_missing = 0
	batch.rebuild_now()
	equal([batch.get_pergola_posts(id), await _hit(posts[0].origin)], [[], {}], "when neglected")
