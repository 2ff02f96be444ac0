extends "../support/case.gd"

const PLAN = """{"version": 1, "buildings": [
{"model": "plan_hut.tscn", "position": [1, 0, 3], "rotation": 90,
"look": {"wear": 0.5, "land": "wet"}},
{"pieces": [{"model": "plan_wall.tres"}, {"model": "plan_wall.tres", "position": [0, 3, 0]}]}
]}"""


func _write(text):
	if not ResourceLoader.exists(scratch("plan_hut.tscn")):
		ResourceSaver.save(Towns.scene(Shapes.hut()), scratch("plan_hut.tscn"))
		ResourceSaver.save(Towns.piece("wall", Vector3(2, 3, 0.3)), scratch("plan_wall.tres"))
	FileAccess.open(scratch("plan.json"), FileAccess.WRITE).store_string(text)
	return scratch("plan.json")


func _town(batch):
	var facts = func(id): return [batch.get_building_transform(id), batch.get_look(id).to_json()]
	return Array(batch.get_plan_ids()).map(facts) + [batch.get_count(), batch.get_info().pieces]


func test_a_plan_reads_the_same_however_it_is_typed():
	var batch = batched(self, {"position": Vector3(10, 0, 0), "default_look": look({"seed": 4})})
	check(batch.load_plan(_write(PLAN)), batch.get_last_error())
	var town = _town(batch)
	equal(town.slice(2), [2, 3], "the buildings and pieces")
	check(
		town[0][0].is_equal_approx(Transform3D(Basis(Vector3.UP, PI / 2), Vector3(11, 0, 3))),
		"place"
	)
	var looks = Array(batch.get_plan_ids()).map(batch.get_look)
	equal([looks[0].land, looks[1].seed], [BuildingLook.LAND_WET, 5], "the looks")
	var typed = PLAN.replace("\n", "\r\n").replace("wear", "WEAR").replace('"wet', '"Wet')
	check(batch.load_plan(_write("\ufeff" + typed.replace("90", '"90"'))), batch.get_last_error())
	equal(_town(batch), town, "the town")


func test_a_plan_takes_imported_scenes_and_meshes():
	if has_models():
		var files = ["kaykit-dungeon/wall_doorway.glb", "kaykit-halloween/arch.obj"]
		var buildings = files.map(func(file): return {"model": "../models/" + file})
		var batch = batched()
		batch.load_plan(_write(JSON.stringify({"buildings": buildings})))
		equal([batch.get_count(), batch.get_last_error()], [2, ""], "the town")


func test_a_faulty_plan_is_reported_and_the_town_stays():
	var batch = batched()
	batch.load_plan(_write(PLAN))
	var ids = batch.get_ids()
	for row in [
		["]}\n]}", "]}\n", "line 5"],
		["rotation", "turn", 'line 2, buildings[0]: unknown key "turn"'],
		["plan_wall", "no_wall", 'line 4, buildings[1]: the model "no_wall.tres" is missing'],
		["plan_hut.tscn", "../tests/support/plugin.gd", "no scene or mesh file"],
		["plan_hut.tscn", "res://addons/timeworn/presets/peak.tres", "is a BuildingLook"],
		['"version": 1', '"version": 3', "version 3"],
		["90", "[".repeat(5000), "more than 16 deep"],
	]:
		expect_log(row[2])
		check(not batch.load_plan(_write(PLAN.replace(row[0], row[1]))), row[1] + " was read")
		check(row[2] in batch.get_last_error(), batch.get_last_error())
	var huge = FileAccess.open(scratch("plan.json"), FileAccess.WRITE)
	huge.resize(65 << 20)
	huge.close()
	for row in [[scratch("plan.json"), "the limit is 67108864"], ["res://none", "can't be opened"]]:
		expect_log(row[1])
		check(not batch.load_plan(row[0]), row[0] + " was read")
	DirAccess.remove_absolute(scratch("plan.json"))
	equal(batch.get_ids(), ids, "the ids")


func test_plan_file_is_read_by_itself_and_spares_other_buildings():
	var batch = batched(self, {"plan_file": _write(PLAN)})
	var own = batch.add(load(scratch("plan_wall.tres")), Towns.at(30), null)
	await batch.rebuilt
	equal([batch.get_count(), batch.get_last_error()], [3, ""], "the town")
	var ids = batch.get_plan_ids()
	batch.default_look = look({"grime": 1.0})
	batch.rebuild_now()
	equal([batch.get_look(ids[0]).grime, batch.get_look(ids[1]).grime], [0.0, 1.0], "the grime")
	_write(PLAN.replace("0.5", "1.0"))
	batch.rebuild_now()
	equal(batch.get_look(batch.get_plan_ids()[0]).wear, 1.0, "the wear after the file has changed")
	expect_log("can't be opened")
	batch.plan_file = "res://none.json"
	batch.rebuild_now()
	check(batch.get_count() == 3 and "none.json" in batch.get_last_error(), "a missing file")
	batch.plan_file = ""
	await batch.rebuilt
	equal([Array(batch.get_ids()), batch.get_last_error()], [[own], ""], "with no plan")


func test_a_plan_and_its_models_by_their_uids():
	var hut = Shapes.hut()
	add_child(hut)
	var paths = [save_scene(hut, "by_uid.tscn"), scratch("by_uid.json")]
	var ids = [ResourceUID.create_id(), ResourceUID.create_id()]
	for at in 2:
		ResourceUID.add_id(ids[at], paths[at])
	var entries = [{"model": ResourceUID.id_to_text(ids[0])}, {"model": "by_uid.tscn"}]
	FileAccess.open(paths[1], FileAccess.WRITE).store_string(JSON.stringify({"buildings": entries}))
	var batch = batched(self, {"plan_file": ResourceUID.id_to_text(ids[1])})
	batch.rebuild_now()
	equal([batch.get_count(), batch.get_last_error()], [2, ""], "the town")
