extends "../support/case.gd"
## A look's burn, as a script sees it.


func test_it_is_saved_and_leaves_the_layouts_alone():
	var burnt = look({"wear": 0.4, "glow": 0.5, "burn": 0.75})
	var unburnt = look({"wear": 0.4, "glow": 0.5})
	equal([burnt.pack(), burnt.to_numbers()], [unburnt.pack(), unburnt.to_numbers()], "the layouts")
	equal(BuildingLook.from_json(burnt.to_json()).burn, 0.75, "the burn from JSON")
	equal([look({"burn": 9}).burn, look({"burn": NAN}).burn], [1.0, 0.0], "bad numbers")
	check(load("res://addons/timeworn/presets/burnt.tres").burn > 0.5, "the preset burns")


func test_it_takes_glass_and_roof_and_leaves_the_walls():
	var building = aged(Shapes.house())
	var bakes = AgedBuilding.get_bake_count()
	var last = building.get_standing_parts()
	for burn in [0.25, 0.6, 1.0]:
		building.look.burn = burn
		var now = building.get_standing_parts()
		check(Array(now).all(func(part): return part in last), "it nests at %s" % burn)
		equal(now.size() < last.size(), burn > 0.3, "whether parts go at %s" % burn)
		last = now
	var left = {}
	for part in building.get_part_count():
		left.get_or_add(building.get_part_info(part).role, []).append(part in last)
	var share = func(role): return left[role].count(true) / float(left[role].size())
	between(share.call("wall"), 0.7, 1, "the share of the walls that stands")
	between(share.call("roof"), 0, 0.45, "that of the roof")
	between(share.call("pane"), 0, 0.34, "that of the glass")
	equal([building.look.missing, AgedBuilding.get_bake_count()], [0.0, bakes], "what it leaves")
	building.max_missing = 0.0
	equal(building.get_standing_parts().size(), building.get_part_count(), "the parts with a cap")


func test_a_batch_carries_it():
	var batch = batched(self, {"default_look": look({"burn": 0.125})})
	var model = Towns.scene(Shapes.hut())
	var ids = PackedInt64Array([batch.add(model, Towns.at(0), look({"burn": 0.5}))])
	ids.append_array(batch.add_many(model, Towns.square(1), []))
	var burns = func():
		return Array(ids).map(func(id): return roundi(batch.get_look(id).burn * 1000))
	equal(burns.call(), [500, 125], "the burns as added")
	batch.set_looks(ids, look({"wear": 0.5}).to_numbers())
	batch.set_look(ids[1], look({"burn": 0.25}))
	equal(burns.call(), [500, 250], "the burns after new looks")
	check(batch.set_burns(ids, [1.0, NAN]), "it takes one for each")
	equal(burns.call(), [1000, 0], "the burns from the bulk call")
	check(batch.set_burns(ids, [0.75]), "it takes one for all")
	expect_log("burns")
	equal([batch.set_burns(ids, [0, 0, 0]), burns.call()], [false, [750, 750]], "a wrong count")
