extends "../../support/bench.gd"


## Gives the count of parts, the milliseconds of one change with the next query, and how many parts
## switch.
func test_half_go_and_come_back():
	var hall = Shapes.box(Vector3(40, 12, 30), Vector3(0, 6, 0))
	var building = aged(hall, {}, self, {"use_collision": true, "ruin_detail": 4})
	var space = get_viewport().find_world_3d().direct_space_state
	var ray = PhysicsRayQueryParameters3D.create(Vector3(0, 1, 50), Vector3(0, 1, 0))
	var switch = func():
		building.look.missing = 1.0 - building.look.missing
		check(space.intersect_ray(ray), "the ray meets no wall")
	await frames(2)
	var time = (await race([timed.bind(switch)], 7))[0]
	var count = building.get_part_count()
	answer([count, time, count - building.get_standing_parts().size()])
