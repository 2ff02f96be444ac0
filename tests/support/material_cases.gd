extends RefCounted
## Materials that between them set every property of BaseMaterial3D that an aged copy keeps.

const Shapes = preload("shapes.gd")
## The properties that no case sets, and why.
const NOT_COMPARED = {
	"it is refused, since it turns to the camera or is lettering":
	["billboard_mode", "fixed_size", "albedo_texture_msdf"],
	"it matters only with one of those":
	[
		"billboard_keep_scale",
		"particles_anim_h_frames",
		"particles_anim_v_frames",
		"particles_anim_loop",
		"msdf_pixel_range",
		"msdf_outline_size"
	],
	"it matters only on points or particles":
	["use_point_size", "point_size", "use_particle_trails"],
}


static func all():
	return _maps().merged(_lobes()).merged(_alphas()).merged(_passes())


static func _bumps(seed_number):
	return Shapes.texture(seed_number, Color(0.1, 0.1, 1), Color(0.9, 0.9, 1))


static func _maps():
	return {
		"every map":
		{
			"albedo_texture": Shapes.texture(1),
			"albedo_color": Color(0.9, 0.7, 0.6),
			"uv1_scale": Vector3(3, 2, 1),
			"uv1_offset": Vector3(0.3, 0.1, 0),
			"texture_filter": 0,
			"normal_enabled": true,
			"normal_texture": _bumps(2),
			"normal_scale": 0.7,
			"roughness": 0.8,
			"roughness_texture": Shapes.texture(3),
			"roughness_texture_channel": 3,
			"metallic": 0.8,
			"metallic_specular": 0.9,
			"metallic_texture": Shapes.texture(4),
			"metallic_texture_channel": 1,
			"ao_enabled": true,
			"ao_texture": Shapes.texture(5),
			"ao_texture_channel": 4,
			"ao_on_uv2": true,
			"ao_light_affect": 0.5,
			"uv2_scale": Vector3(2, 3, 1),
			"emission_enabled": true,
			"emission": Color(0.1, 0, 0.2),
			"emission_texture": Shapes.texture(6),
			"emission_energy_multiplier": 0.3,
		},
		"ORM":
		{
			"orm_texture": Shapes.texture(7),
			"ao_enabled": true,
			"vertex_color_use_as_albedo": true,
			"vertex_color_is_srgb": true,
			"cull_mode": 1
		},
		"triplanar":
		{
			"albedo_texture": Shapes.texture(1),
			"uv1_triplanar": true,
			"uv1_world_triplanar": true,
			"uv1_triplanar_sharpness": 4.0,
			"normal_enabled": true,
			"normal_texture": _bumps(2),
			"emission_enabled": true,
			"emission": Color.GRAY,
			"emission_operator": 1,
			"emission_on_uv2": true,
			"emission_texture": Shapes.texture(6),
			"uv2_triplanar": true,
			"uv2_world_triplanar": true,
			"uv2_triplanar_sharpness": 2.0,
			"uv2_scale": Vector3.ONE * 0.4,
		},
		"height":
		{
			"albedo_texture": Shapes.texture(1),
			"albedo_texture_force_srgb": true,
			"texture_repeat": false,
			"heightmap_enabled": true,
			"heightmap_texture": Shapes.texture(2),
			"heightmap_scale": 12.0,
			"heightmap_flip_tangent": true,
			"detail_enabled": true,
			"detail_albedo": Shapes.texture(3),
			"detail_normal": _bumps(4),
			"detail_mask": Shapes.texture(5),
			"detail_blend_mode": 1,
			"detail_uv_layer": 1,
			"uv2_scale": Vector3(2, 3, 1),
			"uv2_offset": Vector3(0.2, 0.1, 0),
		},
		"deep height":
		{
			"albedo_texture": Shapes.texture(1),
			"heightmap_enabled": true,
			"heightmap_texture": Shapes.texture(2),
			"heightmap_scale": 12.0,
			"heightmap_deep_parallax": true,
			"heightmap_min_layers": 3,
			"heightmap_max_layers": 9,
			"heightmap_flip_binormal": true,
			"heightmap_flip_texture": true,
			"detail_enabled": true,
			"detail_albedo": Shapes.texture(3),
			"detail_blend_mode": 3,
		},
	}


static func _lobes():
	return {
		"lobes":
		{
			"albedo_color": Color(0.5, 0.3, 0.2),
			"roughness": 0.5,
			"diffuse_mode": 2,
			"rim_enabled": true,
			"rim": 0.9,
			"rim_tint": 0.3,
			"rim_texture": Shapes.texture(1),
			"clearcoat_enabled": true,
			"clearcoat": 0.9,
			"clearcoat_roughness": 0.7,
			"clearcoat_texture": Shapes.texture(2),
			"anisotropy_enabled": true,
			"anisotropy": 0.8,
			"anisotropy_flowmap": Shapes.texture(3),
			"backlight_enabled": true,
			"backlight": Color(0.2, 0.4, 0.1),
			"backlight_texture": Shapes.texture(4),
			"bent_normal_enabled": true,
			"bent_normal_texture": _bumps(5),
			"disable_specular_occlusion": true,
		},
		"scattering":
		{
			"albedo_color": Color.PINK,
			"specular_mode": 1,
			"disable_receive_shadows": true,
			"disable_fog": true,
			"subsurf_scatter_enabled": true,
			"subsurf_scatter_strength": 0.8,
			"subsurf_scatter_skin_mode": true,
			"subsurf_scatter_texture": Shapes.texture(1),
			"subsurf_scatter_transmittance_enabled": true,
			"subsurf_scatter_transmittance_color": Color.RED,
			"subsurf_scatter_transmittance_texture": Shapes.texture(2),
			"subsurf_scatter_transmittance_depth": 4.0,
			"subsurf_scatter_transmittance_boost": 0.5,
		},
		"per vertex":
		{
			"shading_mode": 2,
			"diffuse_mode": 1,
			"specular_mode": 2,
			"disable_ambient_light": true,
			"use_fov_override": true,
			"fov_override": 55.0,
			"use_z_clip_scale": true,
			"z_clip_scale": 0.5,
		},
		"physical":
		{
			"emission_enabled": true,
			"emission": Color.TEAL,
			"emission_intensity": 0.3,
			"grow": true,
			"grow_amount": 0.2
		},
	}


static func _alphas():
	var cut = {"albedo_texture": Shapes.texture(8), "cull_mode": 2}
	return {
		"scissor":
		cut.merged(
			{
				"transparency": 2,
				"alpha_scissor_threshold": 0.4,
				"alpha_antialiasing_mode": 2,
				"alpha_antialiasing_edge": 0.2
			}
		),
		"hash":
		cut.merged(
			{
				"transparency": 3,
				"alpha_hash_scale": 0.6,
				"distance_fade_mode": 2,
				"distance_fade_min_distance": 20.0,
				"distance_fade_max_distance": 1.0
			}
		),
		"blend":
		{
			"transparency": 1,
			"albedo_color": Color(1, 0.5, 0, 0.8),
			"shading_mode": 0,
			"blend_mode": 1,
			"depth_draw_mode": 2,
			"no_depth_test": true,
			"distance_fade_mode": 1,
			"proximity_fade_enabled": true,
			"proximity_fade_distance": 2.0,
		},
		"refraction":
		{
			"albedo_color": Color(1, 1, 1, 0.3),
			"roughness": 0.0,
			"refraction_enabled": true,
			"refraction_scale": 0.2,
			"refraction_texture": Shapes.texture(1),
			"refraction_texture_channel": 2
		},
		"behind": {"albedo_color": Color.RED, "depth_test": 1, "shadow_to_opacity": true},
	}


static func _passes():
	return {
		"outline":
		{
			"albedo_texture": Shapes.texture(1),
			"stencil_mode": 1,
			"stencil_color": Color.GREEN,
			"stencil_outline_thickness": 0.2
		},
		"x-ray":
		{
			"albedo_texture": Shapes.texture(1),
			"stencil_mode": 2,
			"stencil_color": Color.GREEN,
			"stencil_reference": 3
		},
		"stencil":
		{
			"albedo_color": Color.BLUE,
			"transparency": 1,
			"stencil_mode": 3,
			"stencil_flags": 1,
			"stencil_compare": 5
		},
	}
