extends "../support/case.gd"

const NUMBERS = {
	"wear": 0.31,
	"grime": 0.62,
	"missing": 0.13,
	"glow": 0.84,
	"stain": 0.3,
	"vine": 0.9,
	"hue": -0.27,
	"value": 1.73,
	"seed": 2047,
	"land": BuildingLook.LAND_COLD,
}


func test_numbers_are_clamped():
	var high = look({"wear": 9, "hue": 9, "value": INF, "land": 9, "glow": NAN})
	equal([high.wear, high.hue, high.value, high.land, high.glow], [1.0, 0.5, 2.0, 3, 0.0], "high")
	var low = look({"age": -1, "hue": -9, "value": -1, "land": -1})
	equal([low.wear, low.hue, low.value, low.land], [0.0, -0.5, 0.0, 0], "low")


func test_pack_and_json_give_every_number_back():
	var unpacked = BuildingLook.unpack(look(NUMBERS).pack())
	var read = BuildingLook.from_json(look(NUMBERS).to_json())
	for key in NUMBERS:
		near(unpacked.get(key), NUMBERS[key], 1 / 255.0, "unpacked " + key)
		equal(read.get(key), NUMBERS[key], "read " + key)


func test_bad_json_is_null_with_its_cause():
	expect_log('unknown key "waer"')
	equal(BuildingLook.from_json('{"waer": 1}'), null, "the look")


func test_presets_are_the_three_ages():
	for row in [["peak", 0.0], ["declining", 0.5], ["decayed", 1.0]]:
		var preset = load("res://addons/timeworn/presets/%s.tres" % row[0])
		equal(preset.to_json(), look({"age": row[1]}).to_json(), row[0])


func test_a_building_leaves_a_shipped_preset_alone():
	var preset = load("res://addons/timeworn/presets/declining.tres")
	var building = aged(Shapes.box(Vector3.ONE), {}, self, {"look": preset})
	building.age = 1.0
	equal([preset.age, building.look.age], [0.5, 1.0], "the two ages")


func test_saving_keeps_numbers_that_age_would_overwrite():
	var intact = look({"age": 1.0, "missing": 0.0, "seed": -77})
	ResourceSaver.save(intact, scratch("look.tres"))
	var loaded = ResourceLoader.load(scratch("look.tres"), "", ResourceLoader.CACHE_MODE_IGNORE)
	equal(loaded.to_json(), intact.to_json(), "the loaded look")
	equal(intact.duplicate().to_json(), intact.to_json(), "the copy")
	check(not "\nage" in FileAccess.get_file_as_string(scratch("look.tres")), "age was saved")


func test_age_can_be_animated():
	var building = aged(Shapes.box(Vector3.ONE))
	await create_tween().tween_property(building, "look:age", 0.5, 0.05).finished
	near(building.age, 0.5, 1e-6, "the age")


func test_a_headless_multimesh_keeps_the_look():
	var multimesh = MultiMesh.new()
	multimesh.transform_format = MultiMesh.TRANSFORM_3D
	multimesh.use_custom_data = true
	multimesh.instance_count = 2
	look(NUMBERS).apply_to_instance(multimesh, 1)
	var floats = multimesh.buffer.slice(28)
	equal(Color(floats[0], floats[1], floats[2], floats[3]), look(NUMBERS).pack(), "the data")
	expect_log("index 2 is not one of")
	look({}).apply_to_instance(multimesh, 2)


func test_applying_says_what_is_not_set_up():
	expect_log("use_custom_data")
	look({}).apply_to_instance(MultiMesh.new(), 0)
	expect_log("the node is null")
	look({}).apply_to(null)
	expect_log("reads the look")
	var plain = Shapes.box(Vector3.ONE)
	add_child(plain)
	look({}).apply_to(plain)
	await frames(2)
	check(plain.get_instance_shader_parameter("timeworn_look") is Vector4, "nothing was written")
