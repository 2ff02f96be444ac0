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
