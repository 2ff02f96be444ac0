extends "../support/case.gd"
## What a building is taken to be made of, the rules that correct it, and its scale.

const Painted = preload("../support/painted.gd")
const KINDS = [SurfaceRule.KIND_BRICK, SurfaceRule.KIND_WOOD, SurfaceRule.KIND_GLASS]
const METAL = SurfaceRule.KIND_METAL


func _kinds(building):
	var points = [Painted.BRICK, Painted.SIDING, Painted.WINDOWS[0]]
	return points.map(func(it): return building.get_kind_at(building.get_child(0).to_global(it)))


func _rule(settings):
	var rule = SurfaceRule.new()
	for key in settings:
		rule.set(key, settings[key])
	return rule


func _ruled(building, rules):
	var typed: Array[SurfaceRule] = []
	typed.assign(rules)
	building.surface_rules = typed
	building.rebuild_now()
	return _kinds(building)


func test_one_atlas_gives_several_kinds_wherever_the_building_stands():
	var building = AgedBuilding.new()
	building.add_child(Painted.house())
	add_child(building)
	equal(building.get_kind_at(Painted.BRICK), -1, "the kind before a bake")
	building.rebuild_now()
	equal(_kinds(building), KINDS, "the kinds")
	building.transform = Transform3D(Basis(Vector3.UP, 1.0), Vector3(300, 5, -40))
	equal(_kinds(building), KINDS, "the kinds after a move")
	equal(building.get_kind_at(Vector3(300, 900, -40)), SurfaceRule.KIND_ROOF, "from far above")
	equal(building.get_kind_at(Vector3(NAN, 0, 0)), -1, "the kind nowhere")
	equal(building.get_bake_info().windows, 20, "the windows")
	var lines = Array(building.found_surfaces.split("\n")).map(
		func(it): return it.get_slice(",", 0)
	)
	for kind in ["brick", "wood", "glass", "roof"]:
		equal(lines.count(kind), 1, "the lines for " + kind)
	for finding in building.get_surface_report():
		between(finding.confidence, 0.2, 1, "a confidence")


func test_a_region_rule_is_saved_and_survives_a_new_mesh():
	var building = aged(Painted.house())
	var settings = {"kind": METAL, "match_region": true, "region_point": Painted.WINDOWS[0]}
	var wanted = [KINDS[0], KINDS[1], METAL]
	equal(_ruled(building, [_rule(settings)]), wanted, "the kinds")
	equal(building.get_kind_at(Painted.WINDOWS[1]), KINDS[2], "the next window")
	var opened = load(save_scene(building, "ruled.tscn")).instantiate()
	add_child(opened)
	var smaller = Painted.atlas()
	smaller.resize(400, 600)
	var again = Painted.house(smaller)
	opened.get_child(0).mesh = again.mesh
	again.free()
	opened.meters_per_unit = 1.1
	opened.rebuild_now()
	equal(_kinds(opened), wanted, "the kinds with another mesh, texture and scale")
	opened.surface_rules[0].match_similar = true
	opened.rebuild_now()
	equal(opened.get_kind_at(Painted.WINDOWS[1]), METAL, "the next window, as a similar one")


func test_a_color_rule_takes_its_own_part_of_an_atlas():
	var rule = _rule({"kind": METAL, "match_color": true, "color": Painted.SIDING_COLOR})
	equal(_ruled(aged(Painted.house()), [rule]), [KINDS[0], METAL, KINDS[2]], "the kinds")


func test_a_new_rule_does_nothing_and_a_saved_empty_one_still_means_everything():
	var building = aged(Painted.house())
	equal(_ruled(building, [SurfaceRule.new()]), KINDS, "the kinds with a new rule")
	equal(_ruled(building, [_rule({"kind": METAL})]), [METAL, METAL, METAL], "with a script's")
	var file = FileAccess.open(scratch("plaster.tres"), FileAccess.WRITE)
	file.store_string('[gd_resource type="SurfaceRule" format=3]\n\n[resource]\n')
	file.close()
	equal(_ruled(building, [load(scratch("plaster.tres"))]), [0, 0, 0], "with a saved one")


func test_a_compressed_texture_gives_the_same_kinds():
	for has_mipmaps in [false, true]:
		var image = Painted.atlas()
		if has_mipmaps:
			image.generate_mipmaps()
		equal(image.compress(Image.COMPRESS_S3TC), OK, "compressing")
		equal(_kinds(aged(Painted.house(image))), KINDS, "the kinds")


func test_a_huge_texture_gives_the_same_kinds_in_bounded_memory():
	var image = Painted.atlas()
	image.resize(16384, 1536, Image.INTERPOLATE_NEAREST)
	var house = Painted.house(image)
	var before = resident_bytes()
	equal(_kinds(aged(house)), KINDS, "the kinds")
	between(resident_bytes() - before, -INF, 60e6, "the bytes that stay in use")


func test_a_missing_or_tiny_texture_gives_plain_walls():
	var dot = Image.create(1, 1, false, Image.FORMAT_RGB8)
	dot.fill(Shapes.PLASTER)
	for texture in [dot, null, PlaceholderTexture2D.new(), ImageTexture.new()]:
		var building = aged(Painted.house(texture))
		equal([building.get_last_error(), _kinds(building)], ["", [0, 0, 0]], "with %s" % texture)


func test_an_absurd_size_is_warned_of_with_the_scale_that_mends_it():
	equal(aged(Painted.house()).get_suggested_meters_per_unit(), 1.0, "the scale in meters")
	var house = Painted.house()
	house.scale *= 100
	var building = aged(house, {}, self, {"meters_per_unit": 0.01})
	equal(building.get_suggested_meters_per_unit(), 0.01, "the scale in centimeters")
	equal([building.get_last_error(), _kinds(building)], ["", KINDS], "at that")
	for row in [[4.0, "3.6 km tall"], [0.0002, "18.0 cm tall"]]:
		expect_log(row[1])
		building.meters_per_unit = row[0]
		building.rebuild_now()
		var text = building.get_last_error()
		check(row[1] in text and "meters_per_unit to 0.01," in text, "the warning is " + text)


## The shipped weights were fitted to these points, so this only shows that the engine's models
## reach the classifier as the fit's did. `cargo xtask kinds` gives the fair score.
func test_real_models_get_their_labelled_kinds_and_scales():
	if not has_models():
		return
	var names = Array(ClassDB.class_get_integer_constant_list("SurfaceRule", true))
	var scales = {"town-hall": 0.01, "stone-watchtower": 0.1}
	for title in ["house-1", "fire-station", "water-tower", "town-building"] + scales.keys():
		var labels = load("res://tests/labels/%s.json" % title).data
		var content = load("res://models/" + labels.file).instantiate()
		var building = aged(content, {}, self, {"meters_per_unit": labels.meters_per_unit})
		var right = labels.random.filter(
			func(it):
				var kind = building.get_kind_at(Vector3(it[1][0], it[1][1], it[1][2]))
				return names[kind] == "KIND_" + it[0].to_upper()
		)
		between(right.size(), 48, 60, "the right points of %s's 60" % title)
		equal(building.get_suggested_meters_per_unit(), scales.get(title, 1.0), title + "'s scale")
		building.free()
