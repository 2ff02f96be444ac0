@tool
extends MeshInstance3D
## Water: the open sea, or with a mesh, the shallows round an island.

const SHADER := preload("sea.gdshader")


func _init(shallows: Mesh = null) -> void:
	mesh = shallows
	if not shallows:
		var plane := PlaneMesh.new()
		plane.size = Vector2.ONE * 5000.0
		var arrays := plane.get_mesh_arrays()
		arrays[Mesh.ARRAY_TEX_UV] = null
		mesh = ArrayMesh.new()
		(mesh as ArrayMesh).add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
		position.y = -0.06
	var noise := FastNoiseLite.new()
	noise.frequency = 0.03
	noise.fractal_octaves = 3
	var ripples := TimewornNoise.seamless_image(noise, 256)
	ripples.bump_map_to_normal_map(6.0)
	ripples.generate_mipmaps()
	var material := ShaderMaterial.new()
	material.shader = SHADER
	material.set_shader_parameter("ripples", ImageTexture.create_from_image(ripples))
	material_override = material
	cast_shadow = SHADOW_CASTING_SETTING_OFF
