extends "../support/case.gd"

var folder = scratch("cache")


func _enter_tree():
	TimewornCache.set_folder(folder)
	TimewornCache.clear()
	TimewornCache.release_unused()


func _exit_tree():
	TimewornCache.set_folder("")


## Ages a house as a new run would, and tells what it got and how.
func _load(change = func(_house): pass):
	await frames(2)
	TimewornCache.release_unused()
	var before = [AgedBuilding.get_bake_count(), TimewornCache.get_load_count()]
	var house = Shapes.house()
	change.call(house)
	var building = aged(house, {"age": 0.9, "land": BuildingLook.LAND_WET})
	var leaves = vined(building).get_leaves()
	var found = [building.get_bake_info(), building.get_standing_parts(), leaves]
	equal(building.get_last_error(), "", "the building's error")
	building.free()
	TimewornCache.flush()
	return {
		"found": found,
		"baked": AgedBuilding.get_bake_count() - before[0],
		"loaded": TimewornCache.get_load_count() - before[1],
	}


func _files():
	return Array(DirAccess.get_files_at(folder)).map(func(file): return folder.path_join(file))


func test_a_second_load_reads_what_the_first_baked():
	var cold = await _load()
	equal([cold.baked, cold.loaded], [1, 0], "what the first load baked and read")
	check(cold.found[2].size() > 1000, "vines have grown")
	equal(_files().size(), 2, "the files")
	var warm = await _load()
	equal([warm.baked, warm.loaded], [0, 2], "what the second baked and read")
	check(warm.found == cold.found, "the cached building differs")


func test_an_edited_model_is_baked_again():
	var first = await _load()
	var edited = await _load(func(house): house.get_child(0).position.y += 0.3)
	equal([edited.baked, edited.loaded], [1, 0], "what was baked and read")
	check(edited.found != first.found, "the edit changed nothing")


func test_damaged_files_are_made_again():
	var cold = await _load()
	var flip = func(bytes):
		bytes[bytes.size() / 2] ^= 4
		return bytes
	var damages = {
		"empty": func(_bytes): return PackedByteArray(),
		"cut-off": func(bytes): return bytes.slice(0, -9),
		"flipped": flip,
		"foreign": func(_bytes): return "not a bake".repeat(99).to_utf8_buffer(),
	}
	for damage in damages:
		for file in _files():
			var bytes = damages[damage].call(FileAccess.get_file_as_bytes(file))
			FileAccess.open(file, FileAccess.WRITE).store_buffer(bytes)
		var again = await _load()
		equal([again.baked, again.loaded], [1, 0], "what was baked and read for %s files" % damage)
		check(again.found == cold.found, "the building differs after %s files" % damage)
	equal((await _load()).loaded, 2, "the files that were mended")


func test_a_folder_that_cannot_be_written_costs_only_time():
	FileAccess.open(scratch("a file"), FileAccess.WRITE).store_8(1)
	TimewornCache.set_folder(scratch("a file/cache"))
	equal((await _load()).baked, 1, "the bakes")
	check("set another folder" in TimewornCache.get_last_error(), "there is no error")


func test_clearing_spares_other_files():
	await _load()
	FileAccess.open(folder.path_join("notes.txt"), FileAccess.WRITE).store_8(1)
	check(TimewornCache.get_bytes() > 10000, "nothing was written")
	TimewornCache.clear()
	equal(_files(), [folder.path_join("notes.txt")], "the files that are left")
	DirAccess.remove_absolute(_files()[0])


func test_a_canceled_bake_stays_so_until_it_is_asked_for():
	TimewornCache.set_folder("")
	var building = AgedBuilding.new()
	building.add_child(Shapes.house())
	building.meters_per_unit = 3.21
	add_child(building)
	await until(building.is_baking, "it bakes")
	between(building.get_bake_progress(), 0.0, 0.99, "the progress")
	expect_log("The bake was canceled")
	building.cancel_bake()
	await frames(30)
	check(not building.is_baking() and building.get_bake_info().is_empty(), "it went on")
	check("canceled" in building.get_last_error(), "it doesn't say why nothing shows")
	building.rebuild_now()
	equal([building.get_last_error(), building.get_bake_progress()], ["", 1.0], "the state after")
	check(not building.get_bake_info().is_empty(), "it didn't bake again")
