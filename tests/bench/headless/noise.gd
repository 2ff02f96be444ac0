extends "../../support/bench.gd"


func test_seamless_image():
	var noise = FastNoiseLite.new()
	var godot = func(): return timed(func(): noise.get_seamless_image(1024, 1024))
	var ours = func(): return timed(func(): TimewornNoise.seamless_image(noise, 1024))
	var times = await race([godot, ours], 9)
	var detail = "Godot %d ms, Timeworn %d ms" % times
	figure("1024² seamless image, speed-up", times[0] / times[1], "x", "at least 3", detail)
