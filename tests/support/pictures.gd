@tool
extends RefCounted
## Measures RGBA8 pictures, in levels of 0 to 255. Clear pixels are background and don't count.

## A pixel has changed when one of its channels differs by more than this.
const CHANGED = 8


## `mean` is the mean difference of a channel, and `changed` the share of changed pixels. With a
## `mask`, only pixels that are bright in it count.
static func compare(first, second, mask = null):
	var a = first.get_data()
	var b = second.get_data()
	var wanted = mask.get_data() if mask else null
	var count = 0
	var total = 0
	var changed = 0
	for at in range(0, a.size(), 4):
		if (a[at + 3] == 0 and b[at + 3] == 0) or (wanted and wanted[at] < 128):
			continue
		var red = absi(a[at] - b[at])
		var green = absi(a[at + 1] - b[at + 1])
		var blue = absi(a[at + 2] - b[at + 2])
		count += 1
		total += red + green + blue
		changed += int(maxi(red, maxi(green, blue)) > CHANGED)
	# Two empty pictures give NaN, which passes no check.
	return {"mean": total / (3.0 * count), "changed": changed / float(count), "pixels": count}


static func mean_color(image):
	var bytes = image.get_data()
	var sum = Vector3.ZERO
	for at in range(0, bytes.size(), 4):
		if bytes[at + 3] > 0:
			sum += Vector3(bytes[at], bytes[at + 1], bytes[at + 2])
	return sum / covered(image)


static func brightness(image):
	return mean_color(image).dot(Vector3(0.2126, 0.7152, 0.0722))


## The mean color's distance from another picture's, as CIE76 ΔE.
static func color_distance(first, second):
	return _lab(mean_color(first)).distance_to(_lab(mean_color(second)))


static func _lab(levels):
	var color = Color(levels.x / 255.0, levels.y / 255.0, levels.z / 255.0).srgb_to_linear()
	var rows = [[0.4339, 0.3762, 0.1899], [0.2126, 0.7152, 0.0722], [0.0177, 0.1095, 0.8728]]
	var curved = rows.map(
		func(row):
			var share = row[0] * color.r + row[1] * color.g + row[2] * color.b
			return pow(share, 1.0 / 3.0) if share > 0.008856 else 7.787 * share + 16.0 / 116.0
	)
	return Vector3(
		116 * curved[1] - 16, 500 * (curved[0] - curved[1]), 200 * (curved[1] - curved[2])
	)


static func covered(image):
	var bytes = image.get_data()
	var count = 0
	for at in range(3, bytes.size(), 4):
		count += int(bytes[at] > 0)
	return count


## How many pixels are not joined, through others, to one in the lowest `rows` that have any.
static func afloat(image, rows):
	var width = image.get_width()
	var bytes = image.get_data()
	var foot = image.get_used_rect().end.y - rows
	var waiting = range(foot * width, (foot + rows) * width)
	var count = covered(image)
	while not waiting.is_empty():
		var at = waiting.pop_back()
		if at >= 0 and at * 4 < bytes.size() and bytes[at * 4 + 3] > 0:
			bytes[at * 4 + 3] = 0
			count -= 1
			for step in [1, width - 1, width, width + 1]:
				waiting.append_array([at + step, at - step])
	return count
