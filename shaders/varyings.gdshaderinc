// What TIMEWORN_VERTEX hands to the fragment. The TIMEWORN_PASS macros are the parts of it that differ in a plain scene.
#ifndef TIMEWORN_VARYINGS_INCLUDED
#define TIMEWORN_VARYINGS_INCLUDED

#ifndef TIMEWORN_PLAIN
// Where the pattern is projected from, in meters; w is the authored wear threshold.
varying vec4 timeworn_position;
// Its w is the rust that runs over it.
varying vec4 timeworn_normal;
// Its w is the texture's lightness.
varying vec4 timeworn_built_normal;
// Wear, grime and vine, and the height above the ground.
varying vec4 timeworn_amounts;

#define TIMEWORN_PASS_PLACE \
	mat4 tw_pattern = timeworn_pattern_matrix(tw_built, MODEL_MATRIX); \
	timeworn_position = vec4((tw_pattern * vec4(VERTEX, 1.0)).xyz, TIMEWORN_THRESHOLD); \
	timeworn_normal = vec4(painted_normal(mat3(tw_pattern), NORMAL), tw_built.rust); \
	timeworn_built_normal = tw_built.normal;
#define TIMEWORN_PASS_AMOUNTS(amounts) timeworn_amounts = vec4(amounts, tw_built.position.y + TIMEWORN_RISE - timeworn_ground_level);
#else
// WebGL 2 and phones may have only 15 rows of four, and the engine takes up to 9. So the fragment works those four
// out, from numbers that fit in the gaps beside the engine's. Grime and vine are in the unused last word of the weather.
varying vec2 timeworn_normal_xy;
varying float timeworn_normal_z;
varying float timeworn_lightness;
varying float timeworn_rust;
varying float timeworn_worn;
#ifdef TIMEWORN_AUTHORED_WEAR
varying float timeworn_threshold;
#define TIMEWORN_PASS_THRESHOLD timeworn_threshold = UV2.x;
#else
const float timeworn_threshold = 0.0;
#define TIMEWORN_PASS_THRESHOLD
#endif

#define TIMEWORN_PASS_PLACE \
	timeworn_normal_xy = tw_built.normal.xy; \
	timeworn_normal_z = tw_built.normal.z; \
	timeworn_lightness = tw_built.normal.w; \
	timeworn_rust = tw_built.rust; \
	TIMEWORN_PASS_THRESHOLD
#define TIMEWORN_PASS_AMOUNTS(amounts) timeworn_worn = amounts.x;

#define TIMEWORN_TO_PATTERN (timeworn_local_projection ? mat4(1.0) : timeworn_anchor * timeworn_meters_per_unit)
#define timeworn_built_normal vec4(timeworn_normal_xy, timeworn_normal_z, timeworn_lightness)
#define timeworn_position vec4((TIMEWORN_TO_PATTERN * vec4(timeworn_built_position.xyz, 1.0)).xyz, timeworn_threshold)
#define timeworn_normal vec4(painted_normal(mat3(TIMEWORN_TO_PATTERN), timeworn_built_normal.xyz), timeworn_rust)
#define timeworn_amounts vec4(timeworn_worn, unpackUnorm2x16(uint(timeworn_event_bits.w)), timeworn_built_position.y - timeworn_ground_level)
#endif

// In the building's space, where the bake is; w is the course.
varying vec4 timeworn_built_position;
varying vec4 timeworn_edge_across;
varying vec4 timeworn_edge_before;
varying vec4 timeworn_edge_past;
// A TimewornFace, packed.
varying flat ivec4 timeworn_face_bits;
// Where the building's hits are, times 128, plus its part's cracks; the numbers of that part's hits, with the
// stain and the land above them; and the weather, with the burn in its free byte.
varying flat ivec4 timeworn_event_bits;

#endif
