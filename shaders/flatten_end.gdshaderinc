// The end of a flattened fragment(), which turns what it has worked out into the pass's color.
	}
#undef VIEW
#undef FRONT_FACING
#undef ALPHA
#undef ALPHA_SCISSOR_THRESHOLD
#undef ALPHA_HASH_SCALE
#undef discard
	// Whether it is shaded flat, has two sides, and is cut out or blended.
	vec3 timeworn_flags = vec3(0.0);
#ifdef TIMEWORN_AGING_INCLUDED
	timeworn_flags.x = float(timeworn_is_faceted());
#endif
#ifdef TIMEWORN_DOUBLE_SIDED
	timeworn_flags.y = 1.0;
#endif
#if defined(TIMEWORN_ALPHA)
	timeworn_flags.z = 1.0;
#elif defined(TIMEWORN_CUT_OUT) || defined(TIMEWORN_DISCARDS)
	timeworn_flags.z = 0.5;
#endif
	if (timeworn_pass == TIMEWORN_READOUT_PASS) {
		int timeworn_pixel = int(FRAGCOORD.x) % TIMEWORN_READOUT_ROW;
		vec3 timeworn_digits = timeworn_readout(timeworn_pixel, VERTEX, timeworn_vertex_normal, vec3(UV, timeworn_flat_alpha));
		ALBEDO = timeworn_pixel > 10 ? ALBEDO : timeworn_as_numbers(timeworn_pixel < 10 ? timeworn_digits : timeworn_flags, OUTPUT_IS_SRGB);
	} else if (timeworn_pass == TIMEWORN_MASK_PASS) {
		timeworn_flat_alpha = timeworn_flat_cut > 0.0 ? step(timeworn_flat_cut, timeworn_flat_alpha) : timeworn_flat_alpha;
		ALBEDO = timeworn_as_numbers(vec3(timeworn_flat_discards ? 0.0 : timeworn_flat_alpha, 1.0, float(length(EMISSION) > 0.02)), OUTPUT_IS_SRGB);
	} else if (timeworn_pass == TIMEWORN_NORMAL_PASS) {
#if defined(TIMEWORN_NORMAL_MAP) || defined(STANDARD_NORMAL_MAP)
		vec2 timeworn_lean = NORMAL_MAP.xy * 2.0 - 1.0;
		NORMAL = normalize(mix(NORMAL, mat3(TANGENT, BINORMAL, NORMAL) * vec3(timeworn_lean, sqrt(max(1.0 - dot(timeworn_lean, timeworn_lean), 0.0))), NORMAL_MAP_DEPTH));
#endif
		vec3 timeworn_out = timeworn_flags.x > 0.5 ? timeworn_flat_view : normalize(timeworn_vertex_normal);
		vec3 timeworn_up = normalize(cross(timeworn_out, timeworn_flat_right));
		ALBEDO = timeworn_as_numbers(0.5 + 0.5 * (normalize(NORMAL) * mat3(cross(timeworn_up, timeworn_out), timeworn_up, timeworn_out)), OUTPUT_IS_SRGB);
	} else if (timeworn_pass == TIMEWORN_ORM_PASS) {
		ALBEDO = timeworn_as_numbers(vec3(AO, ROUGHNESS, METALLIC), OUTPUT_IS_SRGB);
	} else if (timeworn_pass == TIMEWORN_EMISSION_PASS) {
		ALBEDO = EMISSION;
	}
	EMISSION = vec3(0.0);
