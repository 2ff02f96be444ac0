extends "../support/case.gd"


func _same(noise, size):
	var ours = TimewornNoise.seamless_image(noise, size)
	var theirs = noise.get_seamless_image(size, size)
	return ours.get_format() == theirs.get_format() and ours.get_data() == theirs.get_data()


func test_every_size_equals_the_engines():
	var noise = FastNoiseLite.new()
	for size in range(1, 42) + [99, 256, 333]:
		check(_same(noise, size), "size %d differs" % size)
	var control = TimewornNoise.seamless_image(noise, 32)
	noise.seed = 1
	check(control.get_data() != noise.get_seamless_image(32, 32).get_data(), "seeds are alike")


func test_any_settings_equal_the_engines():
	var dice = RandomNumberGenerator.new()
	dice.seed = 5
	for turn in 400:
		var noise = FastNoiseLite.new()
		noise.noise_type = turn % 6
		noise.seed = dice.randi() - (1 << 31)
		noise.frequency = dice.randf_range(0.002, 0.3)
		noise.offset = Vector3(dice.randf_range(-900, 900), dice.randf_range(-900, 900), 4)
		noise.fractal_type = dice.randi_range(0, 3)
		noise.fractal_octaves = dice.randi_range(1, 6)
		noise.fractal_lacunarity = dice.randf_range(1, 3)
		noise.fractal_gain = dice.randf_range(-0.3, 1)
		noise.fractal_weighted_strength = dice.randf()
		noise.fractal_ping_pong_strength = dice.randf_range(0, 4)
		noise.cellular_distance_function = dice.randi_range(0, 3)
		noise.cellular_return_type = dice.randi_range(0, 6)
		noise.cellular_jitter = dice.randf_range(0, 1.5)
		noise.domain_warp_enabled = dice.randf() < 0.6
		noise.domain_warp_type = dice.randi_range(0, 2)
		noise.domain_warp_amplitude = dice.randf_range(0, 60)
		noise.domain_warp_frequency = dice.randf_range(0.005, 0.2)
		noise.domain_warp_fractal_type = dice.randi_range(0, 2)
		noise.domain_warp_fractal_octaves = dice.randi_range(1, 5)
		noise.domain_warp_fractal_lacunarity = dice.randf_range(1, 6)
		noise.domain_warp_fractal_gain = dice.randf()
		var warp = noise.domain_warp_type if noise.domain_warp_enabled else -1
		check(
			_same(noise, dice.randi_range(8, 40)), "%d (type %d, warp %d)" % [turn, turn % 6, warp]
		)


func test_flat_noise_and_bad_input():
	var noise = FastNoiseLite.new()
	noise.frequency = 0
	check(_same(noise, 16), "flat noise differs")
	expect_log("Pass a size from 1")
	equal(TimewornNoise.seamless_image(noise, 1 << 40), null, "a huge image")
	expect_log("the noise is null")
	equal(TimewornNoise.seamless_image(null, 8), null, "an image of nothing")
