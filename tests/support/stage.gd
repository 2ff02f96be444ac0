@tool
extends SubViewport
## A lit 3D world of its own with a clear background, to take pictures in.

var camera = Camera3D.new()
var sun = DirectionalLight3D.new()


func _init(picture_size = Vector2i(160, 160)):
	size = picture_size
	own_world_3d = true
	transparent_bg = true
	render_target_update_mode = SubViewport.UPDATE_DISABLED
	positional_shadow_atlas_size = 0
	# Pictures are compared with those of plain meshes, whose LODs are others.
	mesh_lod_threshold = 0.0
	camera.environment = Environment.new()
	camera.environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	camera.environment.ambient_light_color = Color(0.65, 0.65, 0.65)
	camera.fov = 40.0
	add_child(camera)
	sun.rotation_degrees = Vector3(-40, -15, 0)
	sun.light_energy = 0.8
	add_child(sun)


## Looks straight at `target` from the side that `toward` points to, `height` meters filling the
## picture.
func face(target, height, toward = Vector3.BACK):
	camera.set_orthogonal(height, 0.1, 200.0)
	var up = Vector3.FORWARD if toward == Vector3.UP else Vector3.UP
	camera.look_at_from_position(target + toward * 50.0, target, up)


## Shows all of `node` from a corner.
func frame(node, toward = Vector3(0.5, 0.15, 0.85)):
	var bounds = AABB()
	for child in node.find_children("*", "GeometryInstance3D", true, false):
		var own = child.global_transform * child.get_aabb()
		bounds = own if bounds == AABB() else bounds.merge(own)
	var reach = bounds.size.length()
	camera.set_perspective(40.0, reach * 0.05, reach * 10.0)
	camera.look_at_from_position(bounds.get_center() + toward * reach * 1.35, bounds.get_center())


## Looks at `target` from `distance` meters, with `height` meters there filling the picture.
func look_from(target, distance, height = 10.0, toward = Vector3.BACK):
	camera.set_perspective(rad_to_deg(2.0 * atan(height / 2.0 / distance)), 0.5, 200.0)
	camera.look_at_from_position(target + toward * distance, target)


func picture():
	await get_tree().process_frame
	render_target_update_mode = SubViewport.UPDATE_ONCE
	await RenderingServer.frame_post_draw
	var image = get_texture().get_image()
	image.convert(Image.FORMAT_RGBA8)
	return image


## The color that `image` has where the camera sees `point`.
func color_at(image, point):
	return image.get_pixelv(Vector2i(camera.unproject_position(point)))


## The pixels round two points that the camera sees.
func crop(image, from, to):
	var corner = Rect2(camera.unproject_position(from), Vector2.ZERO)
	return image.get_region(Rect2i(corner.expand(camera.unproject_position(to))))
