@tool
extends RefCounted
## Small models and textures for tests.

const PLASTER = Color(0.85, 0.8, 0.7)
const TURF = Color(0.4, 0.52, 0.25)
## The centers of the windows in the front wall of `house()`, which is at z = 2.
const WINDOWS = [-2.5, -1.5, -0.5, 0.5, 1.5, 2.5]


static func material(title = "Plaster", color = PLASTER, settings = {}):
	var made = StandardMaterial3D.new()
	made.resource_name = title
	made.albedo_color = color
	for key in settings:
		made.set(key, settings[key])
	return made


static func node(mesh, center = Vector3.ZERO):
	var made = MeshInstance3D.new()
	made.mesh = mesh
	made.position = center
	return made


static func box(size, center = Vector3.ZERO, with_material = material()):
	var mesh = BoxMesh.new()
	mesh.size = size
	mesh.material = with_material
	return node(mesh, center)


static func plane(side, with_material = material("Turf", TURF)):
	var mesh = PlaneMesh.new()
	mesh.size = Vector2(side, side)
	mesh.material = with_material
	return node(mesh)


## Rolling ground of 128 × 128 squares.
static func hills(side):
	var mesh = PlaneMesh.new()
	mesh.size = Vector2(side, side)
	mesh.subdivide_width = 127
	mesh.subdivide_depth = 127
	var arrays = mesh.get_mesh_arrays()
	var points = arrays[Mesh.ARRAY_VERTEX]
	for at in points.size():
		points[at].y = sin(points[at].x / 23.0) * sin(points[at].z / 31.0)
	return from_arrays(arrays, material("Turf", TURF))


static func group(nodes):
	var made = Node3D.new()
	for child in nodes:
		made.add_child(child, true)
	return made


## A box's arrays, for tests to spoil.
static func box_arrays(size = Vector3(3, 3, 3)):
	var mesh = BoxMesh.new()
	mesh.size = size
	return mesh.get_mesh_arrays()


static func from_arrays(arrays, with_material = material(), primitive = Mesh.PRIMITIVE_TRIANGLES):
	var mesh = ArrayMesh.new()
	mesh.add_surface_from_arrays(primitive, arrays)
	mesh.surface_set_material(0, with_material)
	return node(mesh)


## 7 m wide and 4 m deep, with walls 4 m high, a gable roof and six framed windows at y = 2.8.
static func house():
	var wood = material("Wood", Color(0.45, 0.3, 0.17))
	var glass = material("Glass", Color(0.6, 0.75, 0.85))
	var roof = PrismMesh.new()
	roof.size = Vector3(7.6, 2.4, 4.6)
	roof.material = material("Roof", Color(0.6, 0.25, 0.2))
	var pieces = [box(Vector3(7, 4, 4), Vector3(0, 2, 0)), node(roof, Vector3(0, 5.2, 0))]
	for x in WINDOWS:
		pieces.append(box(Vector3(0.7, 1.0, 0.06), Vector3(x, 2.8, 2), wood))
		pieces.append(box(Vector3(0.4, 0.7, 0.08), Vector3(x, 2.8, 2), glass))
		pieces.append(box(Vector3(0.74, 0.06, 0.3), Vector3(x, 2.27, 2), wood))
	return group(pieces)


## A block 5 m wide and 4 m high, with a closed door in the middle of its front wall, at z = 2.
static func hut():
	var wood = material("Wood", Color(0.45, 0.3, 0.17))
	var door = box(Vector3(1.0, 2.1, 0.06), Vector3(0, 1.05, 2), wood)
	return group([box(Vector3(5, 4, 4), Vector3(0, 2, 0)), door])


## Seeded blocks of color between `low` and `high`.
static func texture(seed_number, low = Color.BLACK, high = Color.WHITE, side = 8):
	var dice = RandomNumberGenerator.new()
	dice.seed = seed_number
	var image = Image.create(side, side, false, Image.FORMAT_RGBA8)
	for at in side * side:
		var roll = Color(dice.randf(), dice.randf(), dice.randf(), dice.randf())
		image.set_pixel(at % side, at / side, low + (high - low) * roll)
	image.generate_mipmaps()
	return ImageTexture.create_from_image(image)


## Of 500,000 triangles.
static func dense_ball():
	var ball = SphereMesh.new()
	ball.radius = 10
	ball.height = 20
	ball.radial_segments = 500
	ball.rings = 499
	return node(ball)
