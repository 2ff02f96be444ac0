// The body of building.gdshader's vertex(): what a BaseMaterial3D does there, round the aging.
#ifdef STANDARD_SRGB_COLOR
	if (!OUTPUT_IS_SRGB) {
		COLOR.rgb = timeworn_to_linear(COLOR.rgb);
	}
#endif
#ifdef STANDARD_VERTEX_LIGHTING
	ROUGHNESS = roughness;
#endif
#ifndef STANDARD_CAST_1
	UV = UV * uv1_scale.xy + uv1_offset.xy;
#endif

#ifdef STANDARD_TANGENT_SPACE
	TIMEWORN_UNFOLD
	StandardSpace standard_world = StandardSpace((MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz, MODEL_NORMAL_MATRIX * NORMAL, inverse(MODEL_NORMAL_MATRIX));
#ifdef TIMEWORN_BATCHED
	// A batch has joined the model's meshes, and the part's matrix leads back to the user's own.
	mat4 joined = timeworn_part_matrix(timeworn_read_marks(CUSTOM1.zw).part);
	StandardSpace standard_own = StandardSpace(inverse(mat3(joined)) * (VERTEX - joined[3].xyz), normalize(NORMAL * mat3(joined)), mat3(joined));
#else
	StandardSpace standard_own = StandardSpace(VERTEX, NORMAL, mat3(1.0));
#endif
	vec3 facing = abs(STANDARD_TANGENT_SPACE.facing);
	TANGENT = STANDARD_TANGENT_SPACE.back * normalize(vec3(facing.y + facing.z, 0.0, -facing.x));
	BINORMAL = STANDARD_TANGENT_SPACE.back * normalize(vec3(0.0, facing.x + facing.z, -facing.y));
#endif
#ifdef STANDARD_CAST_1
	standard_weights_1 = standard_shares(STANDARD_CAST_1.facing, uv1_triplanar_sharpness);
	standard_place_1 = (STANDARD_CAST_1.place * uv1_scale + uv1_offset) * vec3(1.0, -1.0, 1.0);
#endif
#ifdef STANDARD_CAST_2
	standard_weights_2 = standard_shares(STANDARD_CAST_2.facing, uv2_triplanar_sharpness);
	standard_place_2 = (STANDARD_CAST_2.place * uv2_scale + uv2_offset) * vec3(1.0, -1.0, 1.0);
#endif

	TIMEWORN_VERTEX

#ifdef STANDARD_SCALED_UV2
	UV2 = UV2 * uv2_scale.xy + uv2_offset.xy;
#endif
#ifdef STANDARD_GROW
	VERTEX += NORMAL * (timeworn_is_shown ? grow_amount : 0.0);
#endif
#ifdef STANDARD_Z_CLIP
	Z_CLIP_SCALE = z_clip_scale;
#endif
#ifdef STANDARD_FOV
	if (!IN_SHADOW_PASS) {
		float zoom = 1.0 / abs(PROJECTION_MATRIX[1][1] * tan(radians(fov_override) / 2.0));
		PROJECTION_MATRIX[0][0] *= zoom;
		PROJECTION_MATRIX[1][1] *= zoom;
	}
#endif
