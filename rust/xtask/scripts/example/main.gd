extends SceneTree
## Writes the example's farmhouse to the path after `--`. Like a download, it is one mesh with one
## atlas, and its names say nothing. Lengths are meters.

const Atlas := preload("atlas.gd")
const Builder := preload("builder.gd")
## Width, height of the eaves and depth.
const HOUSE := Vector3(9.0, 5.9, 6.4)
const WING := Vector3(4.6, 2.9, 4.8)
const PITCH := 0.7
const OVERHANG := 0.35
const RECESS := 0.13
const PLINTH := 0.58
const WINDOW := Vector2(1.05, 1.55)
const DOOR := Vector2(1.1, 2.25)
const SILLS: Array[float] = [1.05, 3.75]

var _builder := Builder.new()


func _initialize() -> void:
	_add_house()
	_add_wing()
	var image := Atlas.new().paint()
	image.generate_mipmaps()
	# A game that is exported with the example gets the file as it is, so it must be small.
	var texture := PortableCompressedTexture2D.new()
	texture.keep_compressed_buffer = true
	texture.create_from_image(image, PortableCompressedTexture2D.COMPRESSION_MODE_LOSSY, false, 0.7)
	var material := StandardMaterial3D.new()
	material.resource_name = "Material.001"
	material.albedo_texture = texture
	material.texture_filter = BaseMaterial3D.TEXTURE_FILTER_LINEAR_WITH_MIPMAPS_ANISOTROPIC
	material.roughness = 0.85
	_builder.tool.set_material(material)
	_builder.tool.index()
	var model := MeshInstance3D.new()
	model.name = "Object_2"
	model.mesh = _builder.tool.commit()
	var scene := PackedScene.new()
	scene.pack(model)
	model.free()
	quit(ResourceSaver.save(scene, OS.get_cmdline_user_args()[0], ResourceSaver.FLAG_COMPRESS))


func _add_house() -> void:
	var middle := Vector3(-1.8, 0, 0)
	for side in 4:
		var size := _turn_to(side, HOUSE, middle)
		var places: Array = [[1.8, 4.5, 7.2], [], [1.8, 4.5, 7.2], [1.8, 4.6]][side]
		var windows: Array[Rect2] = []
		for x: float in places:
			for sill in SILLS:
				windows.append(Rect2(Vector2(x - WINDOW.x / 2, sill), WINDOW))
		var door := Rect2()
		if side == 0:
			windows.remove_at(2)
			door = Rect2(Vector2(4.5 - DOOR.x / 2, 0.3), DOOR)
			_add_porch(door)
		_add_side(side, size, [Atlas.Stuff.BRICK, Atlas.Stuff.SLATE], windows, door)
		for course in 17:
			var length := 0.48 if (course + side) % 2 else 0.27
			for x: float in [-0.02, size.x + 0.02 - length]:
				var block := Rect2(x, PLINTH + course * 0.31, length, 0.285)
				_builder.box(Atlas.Stuff.STONE, block, -0.02, 0.025)
		if side % 2:
			_add_chimney(size)


func _add_wing() -> void:
	for side in 3:
		var size := _turn_to(side, WING, Vector3(5.0, 0, -0.2))
		var windows: Array[Rect2] = [Rect2(1.9 if side == 1 else 2.8, 1.15, 1.0, 1.15)]
		var door := Rect2(0.7, 0.08, 1.2, 2.15) if side == 0 else Rect2()
		_add_side(side, size, [Atlas.Stuff.PLASTER, Atlas.Stuff.TILE], windows, door)


## Puts the builder at the left foot of a block's side, and gives its size as seen from there.
func _turn_to(side: int, block: Vector3, middle: Vector3) -> Vector3:
	var size := Vector3(block.z, block.y, block.x) if side % 2 else block
	var turned := Transform3D(Basis(Vector3.UP, side * PI / 2), middle)
	_builder.place = turned.translated_local(Vector3(-size.x / 2, 0, size.z / 2))
	return size


## Even sides have the eaves. `stuffs` are those of the wall and of the roof.
func _add_side(
	side: int, size: Vector3, stuffs: Array[Atlas.Stuff], windows: Array[Rect2], door: Rect2
) -> void:
	var openings := windows.duplicate()
	var stretches: Array[Vector2] = [Vector2(-0.04, size.x + 0.04)]
	if door.has_area():
		openings.append(door)
		stretches = [Vector2(-0.04, door.position.x), Vector2(door.end.x, size.x + 0.04)]
		_add_door(door)
	_builder.wall(stuffs[0], Vector2(size.x, size.y), openings)
	for stretch in stretches:
		_builder.box(
			Atlas.Stuff.STONE, Rect2(stretch.x, 0, stretch.y - stretch.x, PLINTH), -0.02, 0.05
		)
	for window in windows:
		_add_window(window, stuffs[0])
	if side % 2 == 0:
		_add_slope(size, stuffs[1])
		return
	var peak := Vector3(size.x / 2, size.y + PITCH * size.x / 2, 0)
	_builder.face(
		stuffs[0], [Vector3(0, size.y, 0), Vector3(size.x, size.y, 0), peak], Vector3.ZERO
	)


func _add_window(area: Rect2, wall: Atlas.Stuff) -> void:
	_builder.box(wall, area, 0.0, -RECESS)
	_builder.panel(Atlas.Stuff.GLASS, area, -RECESS)
	var bars: Array[Rect2] = []
	for share: float in [0.0, 0.5, 1.0]:
		var width := 0.035 if share == 0.5 else 0.075
		var corner := area.position + share * (area.size - Vector2(width, 0.07))
		bars.append(Rect2(corner.x, area.position.y, width, area.size.y))
		bars.append(Rect2(area.position.x, corner.y, area.size.x, 0.07))
	for index in bars.size():
		_builder.box(
			Atlas.Stuff.PAINT, bars[index], -RECESS, -RECESS + (0.05 if index % 2 else 0.04)
		)
	var sill := Rect2(area.position - Vector2(0.08, 0.1), Vector2(area.size.x + 0.16, 0.11))
	_builder.box(Atlas.Stuff.STONE, sill, -RECESS, 0.08)
	_add_lintel(area)


func _add_lintel(area: Rect2) -> void:
	var lintel := Rect2(area.position.x - 0.14, area.end.y - 0.005, area.size.x + 0.28, 0.24)
	_builder.box(Atlas.Stuff.STONE, lintel, -0.02, 0.02)


func _add_door(area: Rect2) -> void:
	_builder.box(Atlas.Stuff.PAINT, area, 0.0, -RECESS)
	_builder.panel(Atlas.Stuff.BOARDS, area, -RECESS)
	for height: float in [0.35, 1.7]:
		var hinge := Rect2(area.position + Vector2(0, height), Vector2(0.6, 0.05))
		_builder.box(Atlas.Stuff.IRON, hinge, -RECESS, 0.015 - RECESS)
	_add_lintel(area)
	for step in ceili(area.position.y / 0.16):
		var tread := Rect2(
			area.position.x - 0.2, 0, area.size.x + 0.4, area.position.y - 0.15 * step
		)
		_builder.box(Atlas.Stuff.STONE, tread, 0.02 + 0.4 * step, 0.42 + 0.4 * step)


func _add_porch(door: Rect2) -> void:
	var place := _builder.place
	var width := door.size.x + 1.1
	for x: float in [door.position.x - 0.47, door.end.x + 0.35]:
		_builder.box(Atlas.Stuff.PAINT, Rect2(x, 0, 0.12, 2.8), 0.9, 1.02)
		_builder.box(Atlas.Stuff.PAINT, Rect2(x, 2.68, 0.12, 0.12), 0.0, 0.9)
	var eave := Vector3(door.get_center().x - width / 2, 2.76, 1.2)
	_builder.place *= Transform3D(Basis(Vector3.RIGHT, -1.12), eave)
	_builder.box(Atlas.Stuff.PAINT, Rect2(0, 0, width, 1.36), -0.07, 0.0)
	_builder.box(Atlas.Stuff.SLATE, Rect2(-0.03, -0.04, width + 0.06, 1.4), 0.0, 0.03)
	_builder.place = place


## Half of a roof, with its gutter and its pipe.
func _add_slope(size: Vector3, stuff: Atlas.Stuff) -> void:
	var place := _builder.place
	var eave := Vector3(-OVERHANG, size.y - PITCH * OVERHANG + 0.12, OVERHANG)
	var area := Rect2(0, 0, size.x + 2 * OVERHANG, (size.z / 2 + OVERHANG) / cos(atan(PITCH)))
	_builder.box(
		Atlas.Stuff.IRON,
		Rect2(eave.x, eave.y - 0.14, area.size.x, 0.1),
		eave.z - 0.03,
		eave.z + 0.1
	)
	_builder.box(Atlas.Stuff.IRON, Rect2(0.62, 0, 0.08, eave.y - 0.1), 0.055, 0.135)
	_builder.box(Atlas.Stuff.IRON, Rect2(0.62, eave.y - 0.2, 0.08, 0.08), 0.135, eave.z + 0.05)
	_builder.place *= Transform3D(Basis(Vector3.RIGHT, atan(PITCH) - PI / 2), eave)
	_builder.box(stuff, area, -0.08, 0.0)
	_builder.box(Atlas.Stuff.TILE, Rect2(0, area.end.y - 0.16, area.size.x, 0.19), 0.0, 0.04)
	for x: float in [0.02, area.end.x - 0.06]:
		_builder.box(Atlas.Stuff.PAINT, Rect2(x, 0.02, 0.04, area.size.y), -0.26, -0.08)
	_builder.place = place


func _add_chimney(size: Vector3) -> void:
	var stack := Rect2(size.x / 2 - 0.5, size.y + PITCH * (size.x / 2 - 0.6), 1.0, 1.6)
	_builder.box(Atlas.Stuff.BRICK, stack, -0.72, -0.06)
	_builder.box(
		Atlas.Stuff.STONE, Rect2(stack.position.x - 0.06, stack.end.y, 1.12, 0.12), -0.78, 0.0
	)
	for x: float in [0.16, 0.6]:
		var pot := Rect2(stack.position.x + x, stack.end.y + 0.12, 0.22, 0.28)
		_builder.box(Atlas.Stuff.TILE, pot, -0.5, -0.28)
