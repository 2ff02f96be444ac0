// The body of building.gdshader's fragment(): what a BaseMaterial3D does there, round the aging.
#ifndef STANDARD_CAST_1
	vec2 standard_uv_1 = UV;
#endif
#ifdef STANDARD_UV2
	vec2 standard_uv_2 = UV2;
#endif
#ifdef STANDARD_HEIGHT
	mat3 tangents = mat3(TANGENT * STANDARD_HEIGHT.x, -BINORMAL * STANDARD_HEIGHT.y, NORMAL);
	standard_uv_1 = standard_parallax(UV, normalize(normalize(EYE_OFFSET - VERTEX) * tangents));
#ifdef STANDARD_HEIGHT_MOVES_UV2
	standard_uv_2 -= standard_uv_1;
#endif
#endif

	vec4 standard_color = vec4(1.0);
#ifdef STANDARD_ALBEDO_MAP
	standard_color = STANDARD_ALBEDO_MAP;
#endif
#ifdef STANDARD_FORCED_SRGB
	standard_color.rgb = timeworn_to_linear(standard_color.rgb);
#endif
#ifdef STANDARD_VERTEX_COLOR
	standard_color *= COLOR;
#endif
	standard_color *= albedo_color;
	ALBEDO = standard_color.rgb;
#ifdef TIMEWORN_PAINTED
	// The textures keep their size in a miniature, as they do in painted_surface.gdshader.
	ALBEDO *= painted_color(timeworn_position.xyz / timeworn_meters_per_unit, timeworn_normal.xyz);
#endif

#ifdef STANDARD_ORM
	vec4 orm = STANDARD_ORM_MAP;
	ROUGHNESS = orm.g;
	METALLIC = orm.b;
#else
	SPECULAR = metallic_specular;
	ROUGHNESS = roughness;
	METALLIC = metallic;
#endif
#ifdef STANDARD_ROUGHNESS_MAP
	ROUGHNESS *= STANDARD_ROUGHNESS_MAP;
	METALLIC *= STANDARD_METALLIC_MAP;
#endif
#ifdef STANDARD_AO
#ifdef STANDARD_ORM
	AO = orm.r;
#else
	AO = STANDARD_AO_MAP;
#endif
	AO_LIGHT_AFFECT = ao_light_affect;
#endif
#ifdef STANDARD_NORMAL_SCALE
	NORMAL_MAP = STANDARD_NORMAL_MAP.rgb;
	NORMAL_MAP_DEPTH = normal_scale;
#endif
#ifdef STANDARD_BENT_NORMAL_MAP
	BENT_NORMAL_MAP = STANDARD_BENT_NORMAL_MAP.rgb;
#endif

#ifdef STANDARD_EMISSION
#ifdef STANDARD_EMISSION_MULTIPLIES
	EMISSION = emission.rgb * STANDARD_EMISSION_MAP.rgb * emission_energy_multiplier;
#else
	EMISSION = (emission.rgb + STANDARD_EMISSION_MAP.rgb) * emission_energy_multiplier;
#endif
#ifdef STANDARD_EMISSION_IN_NITS
	EMISSION *= emission_intensity;
#endif
#endif

#ifdef STANDARD_REFRACTION
	vec3 bent = NORMAL;
#ifdef STANDARD_NORMAL_SCALE
	vec2 lean = NORMAL_MAP.xy * 2.0 - 1.0;
	bent = normalize(mix(NORMAL, mat3(TANGENT, BINORMAL, NORMAL) * vec3(lean, sqrt(max(1.0 - dot(lean, lean), 0.0))), normal_scale));
#endif
	vec2 shift = bent.xy * STANDARD_REFRACTION_MAP * refraction_scale;
	// What is in front of the surface isn't seen through it.
	float seen = standard_behind(SCREEN_UV, textureLod(standard_depths, SCREEN_UV - shift, 0.0).r, INV_PROJECTION_MATRIX, OUTPUT_IS_SRGB);
	vec3 through = textureLod(standard_screen, SCREEN_UV - shift * smoothstep(0.0, 1.0, VERTEX.z - seen), ROUGHNESS * 8.0).rgb;
	EMISSION += through * (1.0 - standard_color.a) * EXPOSURE;
	ALBEDO *= standard_color.a;
	ALPHA = 1.0;
#endif
#ifdef STANDARD_ALPHA
	ALPHA *= standard_color.a;
#endif
#ifdef STANDARD_SCISSOR
	ALPHA_SCISSOR_THRESHOLD = alpha_scissor_threshold;
#endif
#ifdef STANDARD_HASH
	ALPHA_HASH_SCALE = alpha_hash_scale;
#endif
#ifdef STANDARD_SMOOTH_EDGES
	ALPHA_ANTIALIASING_EDGE = alpha_antialiasing_edge;
	ALPHA_TEXTURE_COORDINATE = UV * STANDARD_ALBEDO_SIZE;
#endif

#ifdef STANDARD_RIM
	RIM = rim * STANDARD_RIM_MAP.r;
	RIM_TINT = rim_tint * STANDARD_RIM_MAP.g;
#endif
#ifdef STANDARD_CLEARCOAT
	CLEARCOAT = clearcoat * STANDARD_CLEARCOAT_MAP.r;
	CLEARCOAT_ROUGHNESS = clearcoat_roughness * STANDARD_CLEARCOAT_MAP.g;
#endif
#ifdef STANDARD_ANISOTROPY
	ANISOTROPY = anisotropy * STANDARD_FLOW_MAP.a;
	ANISOTROPY_FLOW = STANDARD_FLOW_MAP.rg * 2.0 - 1.0;
#endif
#ifdef STANDARD_SCATTERING
	SSS_STRENGTH = subsurf_scatter_strength * STANDARD_SCATTERING_MAP.r;
#endif
#ifdef STANDARD_TRANSMITTANCE
	SSS_TRANSMITTANCE_COLOR = subsurf_scatter_transmittance_color * STANDARD_TRANSMITTANCE_MAP;
	SSS_TRANSMITTANCE_DEPTH = subsurf_scatter_transmittance_depth;
	SSS_TRANSMITTANCE_BOOST = subsurf_scatter_transmittance_boost;
#endif
#ifdef STANDARD_BACKLIGHT
	BACKLIGHT = backlight.rgb + STANDARD_BACKLIGHT_MAP.rgb;
#endif
#ifdef STANDARD_DETAIL_MAP
	vec4 detail = STANDARD_DETAIL_MAP;
	float detail_share = detail.a * STANDARD_DETAIL_MASK_MAP.r;
	ALBEDO = mix(ALBEDO, STANDARD_DETAIL(detail.rgb), detail_share);
	NORMAL_MAP = mix(NORMAL_MAP, STANDARD_DETAIL_NORMAL_MAP.rgb, detail_share);
#endif

	TIMEWORN_FRAGMENT

#if defined(STANDARD_NORMALS) && !defined(TIMEWORN_FOLLOWS)
	NORMAL_MAP_DEPTH *= timeworn_surface.relief;
#endif
#ifdef STANDARD_PROXIMITY_FADE
	float behind = standard_behind(SCREEN_UV, textureLod(standard_depths, SCREEN_UV, 0.0).r, INV_PROJECTION_MATRIX, OUTPUT_IS_SRGB);
	ALPHA *= smoothstep(0.0, 1.0, (VERTEX.z - behind) / proximity_fade_distance);
#endif
#if defined(STANDARD_DISTANCE_FADE) || defined(STANDARD_DITHER)
#ifdef STANDARD_DITHER_BY_ORIGIN
	float away = length(VIEW_MATRIX * MODEL_MATRIX[3]);
#else
	float away = length(VERTEX);
#endif
	// The first distance may be the greater, for which smoothstep() is undefined.
	float faded_in = smoothstep(0.0, 1.0, (away - distance_fade_min_distance) / (distance_fade_max_distance - distance_fade_min_distance));
#ifdef STANDARD_DITHER
	// Jimenez's interleaved gradient noise.
	if (faded_in < max(fract(52.9829189 * fract(dot(FRAGCOORD.xy, vec2(0.06711056, 0.00583715)))), 0.001)) {
		discard;
	}
#else
	ALPHA *= faded_in;
#endif
#endif
