extends "../support/case.gd"
## What a BuildingAssembler draws.

const STILL = {"drop": 0, "swing": 0, "push": 0, "turn": 0, "warp": 0, "dissolve": 0}
const OWN_SHADER = """
shader_type spatial;
render_mode unshaded;
#include "res://addons/timeworn/shaders/aging.gdshaderinc"
void vertex() {
	TIMEWORN_VERTEX
}
void fragment() {
	TIMEWORN_FRAGMENT
	ALBEDO = vec3(greaterThan(abs(NORMAL), vec3(0.9)));
}
"""

var _view


func _ready():
	_view = stage()


## A wall with one board on it, at (2, 3, 0.25). Only the board is seen. Gives its assembler.
func _board(material = Shapes.material()):
	var board = Shapes.box(Vector3(1, 0.6, 0.1), Vector3(2, 3, 0.25), material)
	var wall = Shapes.box(Vector3(6, 4, 0.4), Vector3(0, 2, 0))
	wall.layers = 2
	_view.camera.cull_mask = 1
	var assembler = assembled(aged(Shapes.group([board, wall]), {}, _view), STILL)
	assembler.flying_share = 1.0
	assembler.progress = 0.5
	return assembler


## The box round what shows, in pixels of 5 cm.
func _outline(toward = Vector3.BACK):
	_view.face(Vector3(0, 2, 0), 8, toward)
	return (await _view.picture()).get_used_rect()


func test_nothing_shows_at_0_and_at_1_it_is_the_plain_building():
	var foreign = foreign_material()
	var flag = Shapes.box(Vector3.ONE * 0.5, Vector3(0, 6.6, 0), foreign)
	var building = aged(Shapes.group([Shapes.house(), flag]), {"age": 0.8}, _view)
	vined(building)
	_view.frame(building)
	var plain = await _view.picture()
	var assembler = assembled(building)
	var counts = []
	for progress in [0.0, 0.3, 0.6]:
		assembler.progress = progress
		counts.append(Pictures.covered(await _view.picture()))
	check(
		counts[0] == 0 and counts[1] > 0 and counts[2] > counts[1], "the pixels are %s" % [counts]
	)
	between(Pictures.compare(plain, await _view.picture()).changed, 0.2, 1, "the control")
	assembler.progress = 1
	# Mobile draws new materials with another pipeline at first, which rounds differently.
	between(Pictures.compare(plain, await _view.picture()).mean, 0, 0.1, "the difference at 1")


func test_a_new_building_does_not_flash_before_its_bake():
	var building = AgedBuilding.new()
	building.add_child(Shapes.box(Vector3(31.7, 9, 9)))
	var assembler = assembled(building, {"progress": 0})
	_view.add_child(building)
	_view.frame(building)
	equal(Pictures.covered(await _view.picture()), 0, "the pixels at 0")
	assembler.progress = 1
	between(Pictures.covered(await _view.picture()), 500, 25600, "the pixels at 1")


func test_each_term_moves_a_part_in_its_own_way():
	var assembler = _board()
	var front = await _outline()
	var side = await _outline(Vector3.RIGHT)
	equal(front.size, Vector2i(20, 12), "the board at rest")
	assembler.drop = 1
	var dropped = await _outline()
	check(dropped.position.y > front.position.y + 10 and dropped.size == front.size, "the drop")
	assembler.warp = 1
	assembler.drop = 0
	equal(await _outline(), front, "a warp of no motion")
	assembler.warp = 0
	assembler.push = 1
	check((await _outline()).position.x > front.position.x + 8, "the push")
	assembler.push = 0
	assembler.swing = 1
	check(front.grow(1).encloses(await _outline()), "the swing from the front")
	check((await _outline(Vector3.RIGHT)).position.x < side.position.x - 8, "the swing")
	var marker = PartMarker.new()
	marker.side = PartMarker.SIDE_BACK
	assembler.get_parent().get_child(0).add_child(marker)
	assembler.get_parent().rebuild_now()
	check((await _outline(Vector3.RIGHT)).position.x > side.position.x + 8, "the swing back")


func test_a_warp_lets_the_middle_lead():
	var assembler = _board()
	var board = assembler.get_parent().get_child(0).get_child(0)
	board.mesh.subdivide_width = 7
	assembler.get_parent().rebuild_now()
	assembler.drop = 2
	assembler.warp = 1
	var outline = await _outline()
	var top = (await _view.picture()).get_region(Rect2i(outline.position, Vector2i(20, 1)))
	between(outline.size.y, 18, 99, "its height")
	check(top.get_pixel(0, 0).a == 0 and top.get_pixel(10, 0).a > 0, "its ends keep up")


func test_normals_turn_with_a_part_in_a_shader_of_the_users_own():
	var assembler = _board(shader_material(OWN_SHADER))
	var middle = Vector3(2, 3, 0.25)
	_view.face(middle, 2)
	equal(_view.color_at(await _view.picture(), middle), Color.BLUE, "the normal at rest")
	# Halfway it has a quarter of its turn left.
	assembler.turn = 360
	var turned = await _view.picture()
	near(turned.get_used_rect().size.y, 8, 1, "its height on edge")
	equal(_view.color_at(turned, middle), Color.BLUE, "the normal of its edge")


func test_only_what_flies_near_the_ground_dissolves():
	var building = aged(Shapes.box(Vector3(6, 4, 0.4), Vector3(0, 2, 0)), {}, _view)
	var assembler = assembled(building, STILL)
	_view.face(Vector3(0, 2, 0), 6.4)
	var lost = func(progress):
		var counts = []
		assembler.progress = progress
		for dissolve in [0, 1]:
			assembler.dissolve = dissolve
			counts.append(Pictures.covered(await _view.picture()))
		return 1.0 - counts[1] / float(counts[0])
	between(await lost.call(0.1), 0.2, 1, "the share lost as the first course flies")
	equal(await lost.call(0.7), 0.0, "the share lost once it is at rest")


func test_a_part_in_flight_is_not_culled():
	var assembler = _board()
	assembler.push = 30
	var way = Vector3(2, 0, 0.15)
	_view.face(Vector3(2, 3, 0) + way / (way.length() + 0.5) * 30 * smoothstep(0, 0.75, 0.5), 4)
	between(Pictures.covered(await _view.picture()), 500, 2000, "its pixels, far from its place")
	assembler.progress = 1
	equal(Pictures.covered(await _view.picture()), 0, "the pixels there at 1")
