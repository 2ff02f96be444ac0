@tool
extends Node
## What a test asserts, and how it went.

var checks = 0
var failures = []
var skipped = ""


func check(holds, what):
	checks += 1
	if not holds:
		failures.append(what)


func equal(got, wanted, what):
	check(got == wanted, "%s is %s, not %s" % [what, str(got).left(300), str(wanted).left(300)])


func between(got, low, high, what):
	check(got >= low and got <= high, "%s is %s, not %s to %s" % [what, got, low, high])


func near(got, wanted, tolerance, what):
	between(got, wanted - tolerance, wanted + tolerance, what)


## The log must show an error or a warning with this text before the test ends, unless it
## depends on timing.
func expect_log(text, is_certain = true):
	print("EXPECT: " if is_certain else "ALLOW: ", text)


func has_models():
	if not DirAccess.dir_exists_absolute("res://models"):
		skipped = "TIMEWORN_MODELS is not set"
	return has_time()


## For a test with many shaders, which Forward+ and Mobile take minutes to compile in software.
func has_time():
	if OS.has_environment("TIMEWORN_SLOW_RENDERER"):
		skipped = "it runs on Compatibility, or with --thorough"
	return skipped.is_empty()


## For a test that is slow and rarely breaks.
func is_thorough():
	if not OS.has_environment("TIMEWORN_THOROUGH"):
		skipped = "it runs with --thorough"
	return skipped.is_empty()


## A Godot that links the system's Embree crashes on AVX-512 as it culls, also without any addon.
func can_cull_by_occlusion():
	var has = func(path, word):
		var file = FileAccess.open(path, FileAccess.READ)
		return file and word in file.get_buffer(1 << 20).get_string_from_ascii()
	return not (has.call("/proc/cpuinfo", "avx512") and has.call("/proc/self/maps", "libembree"))
