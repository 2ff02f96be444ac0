extends SceneTree
## Writes a film's frames as WebP stills, at the best quality that fits. The job is JSON after `--`.

const SEARCH_STEPS := 7


func _initialize() -> void:
	var job: Dictionary = JSON.parse_string(OS.get_cmdline_user_args()[0])
	var frames: Array[Image] = []
	for file in DirAccess.get_files_at(job.frames):
		if file.ends_with(".png"):
			var frame := Image.load_from_file((job.frames as String).path_join(file))
			frame.convert(Image.FORMAT_RGB8)
			frame.resize(job.size[0], job.size[1], Image.INTERPOLATE_LANCZOS)
			frames.append(frame)
	var quality := Vector2(0.0, 0.9)
	for step in SEARCH_STEPS:
		var middle := (quality.x + quality.y) / 2.0
		var bytes := 0
		for frame in frames:
			bytes += frame.save_webp_to_buffer(true, middle).size()
		quality[int(bytes > job.bytes)] = middle
		print("QUALITY %.2f takes %d bytes" % [middle, bytes])
	for index in frames.size():
		frames[index].save_webp((job.out as String).path_join("%06d.webp" % index), true, quality.x)
	quit()
