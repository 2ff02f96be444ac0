extends "../../support/bench.gd"
## What vines add to a frame, by the renderer's counts, for a house's worst growth.

const Site = preload("../../support/site.gd")
const HOUSES = [
	"textured/house-1",
	"textured/house-3",
	"textured-more/siding-bungalow",
	"textured-more/plank-house",
]


func test_cottage():
	if not has_models():
		return
	var view = stage(Vector2i(480, 270))
	view.sun.shadow_enabled = true
	view.sun.directional_shadow_mode = DirectionalLight3D.SHADOW_ORTHOGONAL
	var building = aged(model("cottage"), {"vine": 1.0}, view)
	var grower = vined(building)
	var worst = {12.0: [0, 0, 0], 50.0: [0, 0, 0]}
	for seed_number in 4:
		building.look.seed = seed_number
		grower.rebuild_now()
		for distance in worst:
			view.look_from(Vector3(0, 4, 0), distance)
			var added = await Ivy.added_to_frame(view, grower)
			for index in added.size():
				worst[distance][index] = maxi(worst[distance][index], added[index])
			print("ROUND")
	grower.pergolas = true
	var with_pergola = 0
	for seed_number in 4:
		building.look.seed = seed_number
		grower.rebuild_now()
		with_pergola = maxi(with_pergola, grower.get_growth_info().triangles)
	var title = "Vines on %s: " % RenderingServer.get_current_rendering_method()
	var detail = "%.1f k with a pergola" % (with_pergola / 1000.0)
	var near = worst[12.0]
	figure(title + "draw calls a pass", maxi(near[0], near[1]), "", "at most 3", "")
	figure(title + "triangles at 12 m", near[2] / 1000.0, " k", "at most 60", detail)
	figure(title + "triangles at 50 m", worst[50.0][2] / 1000.0, " k", "at most 10", "")


func test_textured_houses_from_afar():
	if not has_models():
		return
	var view = stage(Vector2i(480, 270))
	for file in HOUSES:
		var building = AgedBuilding.new()
		building.look = look({"age": 0.8, "vine": 1.0})
		building.add_child(load("res://models/%s.glb" % file).instantiate())
		view.add_child(building)
		building.scale *= building.get_suggested_meters_per_unit()
		building.rebuild_now()
		var grower = vined(building)
		var worst = 0
		for seed_number in 4:
			building.look.seed = seed_number
			grower.rebuild_now()
			view.look_from(Site.new(building).bounds.get_center(), 50.0)
			worst = maxi(worst, (await Ivy.added_to_frame(view, grower))[2])
			print("ROUND")
		building.free()
		var title = "Plants' triangles at 50 m on " + file.get_file()
		figure(title, worst / 1000.0, " k", "at most 10", "")
