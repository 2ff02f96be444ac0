@tool
extends Node3D
## Flat, mottled ground, with grass.

## What it must not grow through, besides the buildings.
@export var paving: Node3D

@onready var grass := GrassGrower.new()


func _ready() -> void:
	var noise := FastNoiseLite.new()
	noise.fractal_octaves = 7
	noise.fractal_gain = 0.8
	var image := TimewornNoise.seamless_image(noise, 512)
	image.convert(Image.FORMAT_RGB8)
	image.adjust_bcs(1.0, 0.3, 1.0)
	image.generate_mipmaps()
	var material := StandardMaterial3D.new()
	material.albedo_texture = ImageTexture.create_from_image(image)
	material.albedo_color = Color(0.7, 0.86, 0.44)
	material.metallic_specular = 0.1
	material.uv1_scale = Vector3.ONE * 40.0
	var plane := PlaneMesh.new()
	plane.size = Vector2.ONE * 400.0
	plane.material = material
	var instance := MeshInstance3D.new()
	instance.mesh = plane
	add_child(instance)
	grass.blade_height = 0.24
	instance.add_child(grass)
	if paving:
		grass.obstacles = [grass.get_path_to(paving)]
