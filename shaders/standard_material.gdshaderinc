// What a StandardMaterial3D or an ORMMaterial3D draws, feature by feature.
// rust/extension/src/scene/standard_material.rs sets the defines and the uniforms.
#ifndef TIMEWORN_STANDARD_MATERIAL_INCLUDED
#define TIMEWORN_STANDARD_MATERIAL_INCLUDED

uniform vec4 albedo_color : source_color = vec4(1.0);
uniform float roughness : hint_range(0.0, 1.0) = 1.0;
uniform float metallic : hint_range(0.0, 1.0) = 0.0;
uniform float metallic_specular : hint_range(0.0, 1.0) = 0.5;
uniform vec3 uv1_scale = vec3(1.0);
uniform vec3 uv1_offset = vec3(0.0);

#ifdef TIMEWORN_TRIPLANAR
uniform float uv1_triplanar_sharpness = 1.0;
varying vec3 triplanar_position;
varying vec3 triplanar_weights;

vec4 triplanar_read(sampler2D map) {
	vec3 at = triplanar_position;
	return texture(map, at.xy) * triplanar_weights.z + texture(map, at.xz) * triplanar_weights.y
			+ texture(map, vec2(-at.z, at.y)) * triplanar_weights.x;
}

#define STANDARD_READ(map) triplanar_read(map)
#ifdef TIMEWORN_WORLD_TRIPLANAR
#define TRIPLANAR_SPACE vec3 at = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz; vec3 facing = MODEL_NORMAL_MATRIX * NORMAL; mat3 back = inverse(MODEL_NORMAL_MATRIX);
#elif defined(TIMEWORN_BATCHED)
// A batch has joined the model's meshes, and the part's matrix leads back to the user's own.
#define TRIPLANAR_SPACE mat4 joined = timeworn_part_matrix(timeworn_read_marks(CUSTOM1.zw).part); mat3 back = mat3(joined); vec3 at = inverse(back) * (VERTEX - joined[3].xyz); vec3 facing = normalize(NORMAL * back);
#else
#define TRIPLANAR_SPACE vec3 at = VERTEX; vec3 facing = NORMAL; mat3 back = mat3(1.0);
#endif
#define STANDARD_UV { \
	TRIPLANAR_SPACE \
	facing = abs(facing); \
	TANGENT = back * normalize(vec3(facing.y + facing.z, 0.0, -facing.x)); \
	BINORMAL = back * normalize(vec3(0.0, facing.x + facing.z, -facing.y)); \
	facing = pow(facing, vec3(uv1_triplanar_sharpness)); \
	triplanar_weights = facing / (facing.x + facing.y + facing.z); \
	triplanar_position = (at * uv1_scale + uv1_offset) * vec3(1.0, -1.0, 1.0); \
}
#else
#define STANDARD_READ(map) texture(map, UV)
#define STANDARD_UV UV = UV * uv1_scale.xy + uv1_offset.xy;
#endif

#if defined(TIMEWORN_AO_ON_UV2) || defined(TIMEWORN_EMISSION_ON_UV2)
uniform vec3 uv2_scale = vec3(1.0);
uniform vec3 uv2_offset = vec3(0.0);
#define STANDARD_READ_UV2(map) texture(map, UV2 * uv2_scale.xy + uv2_offset.xy)
#endif

#ifdef TIMEWORN_SRGB_VERTEX_COLOR
#define STANDARD_COLOR_SPACE if (!OUTPUT_IS_SRGB) { COLOR.rgb = timeworn_to_linear(COLOR.rgb); }
#else
#define STANDARD_COLOR_SPACE
#endif

#ifdef TIMEWORN_ALBEDO_MAP
uniform sampler2D albedo_texture : source_color, hint_default_white, TIMEWORN_FILTER;
#define STANDARD_ALBEDO_MAP standard_color *= STANDARD_READ(albedo_texture);
#else
#define STANDARD_ALBEDO_MAP
#endif

#ifdef TIMEWORN_VERTEX_COLOR
#define STANDARD_VERTEX_COLOR standard_color *= COLOR;
#else
#define STANDARD_VERTEX_COLOR
#endif

// Roughness, metallic and occlusion are often channels of one texture, which is then read once.
// Each is the dot product of a map with a channel mask.
#ifdef TIMEWORN_DATA_MAP_0
uniform sampler2D data_map_0 : hint_default_white, TIMEWORN_FILTER;
#define STANDARD_DATA_0 vec4 data_0 = STANDARD_READ(data_map_0);
#else
#define STANDARD_DATA_0
#endif
#ifdef TIMEWORN_DATA_MAP_1
uniform sampler2D data_map_1 : hint_default_white, TIMEWORN_FILTER;
#define STANDARD_DATA_1 vec4 data_1 = STANDARD_READ(data_map_1);
#else
#define STANDARD_DATA_1
#endif
#ifdef TIMEWORN_DATA_MAP_2
uniform sampler2D data_map_2 : hint_default_white, TIMEWORN_FILTER;
#ifdef TIMEWORN_AO_ON_UV2
#define STANDARD_DATA_2 vec4 data_2 = STANDARD_READ_UV2(data_map_2);
#else
#define STANDARD_DATA_2 vec4 data_2 = STANDARD_READ(data_map_2);
#endif
#else
#define STANDARD_DATA_2
#endif

#ifdef TIMEWORN_ROUGHNESS_FROM
uniform vec4 roughness_channel;
#define STANDARD_ROUGHNESS ROUGHNESS = roughness * dot(TIMEWORN_ROUGHNESS_FROM, roughness_channel);
#else
#define STANDARD_ROUGHNESS ROUGHNESS = roughness;
#endif

#ifdef TIMEWORN_METALLIC_FROM
uniform vec4 metallic_channel;
#define STANDARD_METALLIC METALLIC = metallic * dot(TIMEWORN_METALLIC_FROM, metallic_channel);
#else
#define STANDARD_METALLIC METALLIC = metallic;
#endif

#ifdef TIMEWORN_AO_FROM
uniform vec4 ao_channel;
uniform float ao_light_affect;
#define STANDARD_AO AO = dot(TIMEWORN_AO_FROM, ao_channel); AO_LIGHT_AFFECT = ao_light_affect;
#else
#define STANDARD_AO
#endif

#ifdef TIMEWORN_NORMAL_MAP
uniform sampler2D normal_texture : hint_normal, TIMEWORN_FILTER;
uniform float normal_scale = 1.0;
#define STANDARD_NORMAL NORMAL_MAP = STANDARD_READ(normal_texture).rgb;
#else
#define STANDARD_NORMAL
#endif

#ifdef TIMEWORN_EMISSION
uniform vec4 emission : source_color;
uniform float emission_energy_multiplier = 1.0;
#ifdef TIMEWORN_EMISSION_OPERATOR
uniform sampler2D emission_texture : source_color, hint_default_black, TIMEWORN_FILTER;
#ifdef TIMEWORN_EMISSION_ON_UV2
#define STANDARD_EMISSION_MAP TIMEWORN_EMISSION_OPERATOR STANDARD_READ_UV2(emission_texture).rgb
#else
#define STANDARD_EMISSION_MAP TIMEWORN_EMISSION_OPERATOR STANDARD_READ(emission_texture).rgb
#endif
#else
#define STANDARD_EMISSION_MAP
#endif
#define STANDARD_EMISSION EMISSION = (emission.rgb STANDARD_EMISSION_MAP) * emission_energy_multiplier;
#else
#define STANDARD_EMISSION
#endif

#if defined(TIMEWORN_ALPHA_SCISSOR)
uniform float alpha_scissor_threshold = 0.5;
#define STANDARD_ALPHA ALPHA *= standard_color.a; ALPHA_SCISSOR_THRESHOLD = alpha_scissor_threshold;
#elif defined(TIMEWORN_ALPHA_HASH)
uniform float alpha_hash_scale = 1.0;
#define STANDARD_ALPHA ALPHA *= standard_color.a; ALPHA_HASH_SCALE = alpha_hash_scale;
#elif defined(TIMEWORN_ALPHA)
#define STANDARD_ALPHA ALPHA *= standard_color.a;
#else
#define STANDARD_ALPHA
#endif

#ifdef TIMEWORN_RIM
uniform float rim;
uniform float rim_tint;
#define STANDARD_RIM RIM = rim; RIM_TINT = rim_tint;
#else
#define STANDARD_RIM
#endif

#ifdef TIMEWORN_CLEARCOAT
uniform float clearcoat;
uniform float clearcoat_roughness;
#define STANDARD_CLEARCOAT CLEARCOAT = clearcoat; CLEARCOAT_ROUGHNESS = clearcoat_roughness;
#else
#define STANDARD_CLEARCOAT
#endif

#ifdef TIMEWORN_BACKLIGHT
uniform vec4 backlight : source_color;
#define STANDARD_BACKLIGHT BACKLIGHT = backlight.rgb;
#else
#define STANDARD_BACKLIGHT
#endif

#define STANDARD_VERTEX STANDARD_COLOR_SPACE STANDARD_UV

#define STANDARD_FRAGMENT \
	vec4 standard_color = albedo_color; \
	STANDARD_ALBEDO_MAP STANDARD_VERTEX_COLOR \
	ALBEDO = standard_color.rgb; \
	SPECULAR = metallic_specular; \
	STANDARD_DATA_0 STANDARD_DATA_1 STANDARD_DATA_2 \
	STANDARD_ROUGHNESS STANDARD_METALLIC STANDARD_AO STANDARD_NORMAL STANDARD_EMISSION \
	STANDARD_ALPHA STANDARD_RIM STANDARD_CLEARCOAT STANDARD_BACKLIGHT

#endif
