// Timeworn's aging, for a shader of your own:
//
//     shader_type spatial;
//     #include "res://addons/timeworn/shaders/aging.gdshaderinc"
//
//     void vertex() {
//         TIMEWORN_VERTEX
//     }
//
//     void fragment() {
//         ALBEDO = vec3(0.8, 0.7, 0.6);
//         TIMEWORN_FRAGMENT
//     }
//
// Put both macros last in their function. If vertex() reads VERTEX, start it with TIMEWORN_UNFOLD.
// Define any of these before the include:
//     TIMEWORN_DOUBLE_SIDED       the shader has cull_disabled or cull_front
//     TIMEWORN_ALPHA              the shader writes ALPHA, so dust and lamps may cloud its glass
//     TIMEWORN_FLICKER            lamps flicker; this reads TIME
//     TIMEWORN_NO_INSTANCE_LOOK   it is only used under an AgedBuilding; saves an instance uniform
#ifndef TIMEWORN_AGING_INCLUDED
#define TIMEWORN_AGING_INCLUDED

#include "look.gdshaderinc"
#include "painted_projection.gdshaderinc"
#include "baked.gdshaderinc"
#include "ruin.gdshaderinc"
#include "assembly.gdshaderinc"
#include "noise.gdshaderinc"
#include "slates.gdshaderinc"
#include "wear.gdshaderinc"
#include "core.gdshaderinc"
#include "grime.gdshaderinc"
#include "moss.gdshaderinc"
#include "green.gdshaderinc"
#include "stain.gdshaderinc"
#include "glass.gdshaderinc"
#ifdef TIMEWORN_DEBUG_VIEW
#include "debug_view.gdshaderinc"
#endif

group_uniforms aging;
uniform float timeworn_meters_per_unit = 1.0;
// For things that move: the pattern stays on the mesh.
uniform bool timeworn_local_projection = false;
uniform bool timeworn_has_slates = false;
// What a mesh is made of when no AgedBuilding has baked it.
uniform int timeworn_kind : hint_enum("Plaster", "Masonry", "Wood", "Metal", "Roof", "Glass", "Unaged", "Brick", "Concrete", "Cloth", "Plant", "Paving", "Unknown") = 0;
group_uniforms;

// Where the pattern is projected from, in meters; w is the authored wear threshold.
varying vec4 timeworn_position;
// Its w is the rust that runs over it.
varying vec4 timeworn_normal;
// The same in the building's space, where the bake is; w is the course, and the texture's lightness.
varying vec4 timeworn_built_position;
varying vec4 timeworn_built_normal;
varying vec4 timeworn_edge_across;
varying vec4 timeworn_edge_before;
varying vec4 timeworn_edge_past;
// Wear, grime, vine and stain.
varying vec4 timeworn_amounts;
// Value, glow if it is night, and the seed's shift of the noise.
varying flat vec4 timeworn_accents;
// The hue's cosine and sine, how far the glass has broken, and the least exposure.
varying flat vec4 timeworn_turn;
// A byte each: the kind with its grain, the tile's or window's own number, the finish, and the courses.
varying flat int timeworn_marks;

#ifdef TIMEWORN_DEBUG_VIEW
// The view of parts leaves shattered panes out, since those no longer stand.
#define TIMEWORN_NUMBER_PART \
	timeworn_turn.z = float(tw_marks.part); \
	VERTEX *= timeworn_debug_view == 7 && timeworn_is_glass(tw_marks) && tw_past > 0.0 ? 0.0 : 1.0;
#else
#define TIMEWORN_NUMBER_PART
#endif

#ifdef TIMEWORN_AUTHORED_WEAR
#define TIMEWORN_THRESHOLD UV2.x
#else
#define TIMEWORN_THRESHOLD 0.0
#endif

#ifdef TIMEWORN_BATCHED
// A batch's mesh is in the building's space. A kit's piece has a ruin and a lamp of its own, and
// INSTANCE_CUSTOM.w is how much higher it stands than it was baked.
#define TIMEWORN_TO_BUILDING(part) mat4(1.0)
#define TIMEWORN_SALT INSTANCE_CUSTOM.z
#define TIMEWORN_PLACE_IN_BATCH \
	if (timeworn_is_glass(tw_marks)) { \
		timeworn_marks ^= (int(TIMEWORN_SALT + 0.5) & 255) << 8; \
	} \
	VERTEX.y -= tw_marks.is_rubble ? INSTANCE_CUSTOM.w : 0.0; \
	timeworn_green = timeworn_find_green(tw_look, VERTEX.y + INSTANCE_CUSTOM.w, \
			distance((MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz, MAIN_CAM_INV_VIEW_MATRIX[3].xyz) * timeworn_meters_per_unit);
#else
#define TIMEWORN_TO_BUILDING(part) timeworn_part_matrix(part)
#define TIMEWORN_SALT 0.0
#define TIMEWORN_PLACE_IN_BATCH
#endif

// The faces that a ruin adds are stored as a point, and their true places are in CUSTOM0.
#define TIMEWORN_UNFOLD if (timeworn_baked && timeworn_read_marks(CUSTOM1.zw).finish != TIMEWORN_SKIN) { VERTEX = CUSTOM0.xyz; }

// Only vertex() itself may write a varying, hence a macro. What doesn't show shrinks to a point.
#define TIMEWORN_VERTEX { \
	TimewornLook tw_look = timeworn_unpack(TIMEWORN_PACKED_LOOK); \
	TimewornMarks tw_marks = TimewornMarks(0, 0, TIMEWORN_SKIN, false, false, false, timeworn_kind + 129 * 256, 0.0); \
	float tw_goes_at = timeworn_unbaked_glass(tw_look.seed); \
	float tw_past = -1.0; \
	if (timeworn_baked) { \
		tw_marks = timeworn_read_marks(CUSTOM1.zw); \
		tw_goes_at = timeworn_break_value(tw_marks.part, tw_look.seed + TIMEWORN_SALT); \
		tw_past = tw_look.missing - timeworn_break_value(tw_marks.other, tw_look.seed + TIMEWORN_SALT); \
	} \
	if (timeworn_baked && !timeworn_shows(tw_marks, tw_goes_at, tw_look.missing, tw_past)) { \
		VERTEX = vec3(0.0); \
	} else { \
		TIMEWORN_UNFOLD \
		bool tw_has_edges = timeworn_baked && !tw_marks.has_point; \
		mat4 tw_built = timeworn_baked ? TIMEWORN_TO_BUILDING(tw_marks.part) : mat4(timeworn_meters_per_unit); \
		vec3 tw_position = (tw_built * vec4(tw_marks.has_point ? CUSTOM0.xyz : VERTEX, 1.0)).xyz; \
		vec3 tw_normal = painted_normal(mat3(tw_built), NORMAL); \
		int tw_picture = timeworn_baked ? floatBitsToInt(CUSTOM2.y) : 0; \
		timeworn_built_position = vec4(tw_position, timeworn_baked ? CUSTOM2.x : 0.0); \
		timeworn_built_normal = vec4(tw_normal, float(tw_picture & 255) / 255.0); \
		timeworn_position = vec4(timeworn_local_projection ? tw_position : (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz * timeworn_meters_per_unit, TIMEWORN_THRESHOLD); \
		timeworn_normal = vec4(timeworn_local_projection ? tw_normal : painted_normal(mat3(MODEL_MATRIX), NORMAL), float((tw_picture >> 8) & 255) / 255.0); \
		timeworn_edge_across = tw_has_edges ? timeworn_halves(CUSTOM0.xy) : vec4(1.0); \
		timeworn_edge_before = tw_has_edges ? timeworn_halves(CUSTOM0.zw) : vec4(tw_marks.is_heap ? vec2(CUSTOM0.w, 1.0) : vec2(0.0), 0.0, 0.0); \
		timeworn_edge_past = tw_has_edges ? timeworn_halves(CUSTOM1.xy) : vec4(0.0); \
		timeworn_amounts = timeworn_local_amounts(tw_look, tw_marks, tw_past); \
		timeworn_accents = vec4(tw_look.value, TIMEWORN_IS_NIGHT ? tw_look.glow : 0.0, fract(tw_look.seed * TIMEWORN_SPREAD)); \
		timeworn_turn = vec4(cos(tw_look.hue * TAU), sin(tw_look.hue * TAU), timeworn_breakage(timeworn_baked ? tw_look.missing - tw_past : tw_goes_at, tw_look.missing), timeworn_least_exposure(tw_marks, tw_look.missing)); \
		timeworn_marks = tw_marks.surface | ((tw_picture >> 16) << 24); \
		TIMEWORN_NUMBER_PART \
		if (tw_marks.is_rubble) { \
			VERTEX -= inverse(mat3(tw_built)) * vec3(0.0, CUSTOM0.w * (1.0 - timeworn_heap_growth(tw_past)), 0.0); \
		} \
		TIMEWORN_PLACE_IN_BATCH \
		TIMEWORN_FLY \
	} \
}

// `bits` has the period's step, then whether the courses are upright, and whether their joints are light.
void timeworn_read_courses(inout TimewornSpot spot, int bits, float course, float lightness, vec3 albedo) {
	float share = float(bits & TIMEWORN_PERIOD_STEPS) / float(TIMEWORN_PERIOD_STEPS);
	spot.period = share > 0.0 ? TIMEWORN_LEAST_PERIOD * pow(TIMEWORN_MOST_PERIOD / TIMEWORN_LEAST_PERIOD, share) / timeworn_pattern_size : 0.0;
	spot.course = course;
	spot.is_upright = (bits & 64) != 0;
	spot.lightness = lightness;
	float off = (sqrt(timeworn_luma(albedo)) - lightness) / (lightness + 0.15);
	bool is_light = (bits & 128) != 0;
	spot.joint = lightness > 0.0 ? timeworn_ramp(0.07, 0.3, is_light ? off : -off) : 0.0;
}

// `side` is -1 where the back of a sheet shows.
TimewornSpot timeworn_find_spot(float side, vec3 albedo) {
	TimewornSpot spot;
	int marks = timeworn_marks & 255;
#ifdef TIMEWORN_ONLY_KIND
	spot.kind = TIMEWORN_ONLY_KIND;
#else
	spot.kind = marks & (TIMEWORN_KIND_STEP - 1);
#endif
	spot.broad = (timeworn_marks & 256) != 0;
	spot.own = float((timeworn_marks >> 8) & 255) / 255.0;
	spot.normal = timeworn_normal.xyz * side;
	// Without a bake: a wall in the open, standing on its origin.
	vec4 fields = vec4(0.0, 0.66 + 0.3 * spot.normal.y, 0.0, timeworn_ramp(1.5, 0.0, abs(timeworn_built_position.y)));
	if (timeworn_baked) {
		fields = timeworn_read_fields(timeworn_built_position.xyz, timeworn_built_normal.xyz * side);
	}
	spot.room = ((timeworn_marks >> 16) & 255) < TIMEWORN_CORE ? timeworn_ramp(0.22, 0.08, fields.y) * (1.0 - 0.4 * timeworn_turn.w) : 0.0;
	fields.y = max(fields.y, timeworn_turn.w);
	spot.crevice = fields.x;
	spot.exposure = fields.y;
	spot.outdoors = timeworn_ramp(0.08, 0.22, fields.y);
	spot.drip = fields.z;
	spot.damp = fields.w;
	spot.edge = timeworn_edge(timeworn_edge_across, timeworn_edge_before, timeworn_edge_past);
	vec3 position = timeworn_position.xyz;
	spot.uv = painted_uv(position, painted_face(position, spot.normal)) * (1.0 / timeworn_pattern_size);
	vec2 right = dFdx(spot.uv);
	vec2 below = dFdy(spot.uv);
	vec2 pixel = abs(right) + abs(below);
	spot.pixel = max(pixel.x, pixel.y);
	float area = right.x * below.y - right.y * below.x;
	spot.to_uv = mat2(vec2(below.y, -right.y), vec2(-below.x, right.x)) / (abs(area) > 1e-16 ? area : 1.0);
	timeworn_read_noise(spot, timeworn_accents.zw);
	spot.zone = timeworn_wet_zone(position / timeworn_pattern_size, timeworn_accents.zw, spot.large.g);
	if (timeworn_baked) {
		// A miniature is smaller than a wet zone, and must not be all wet or all dry by chance.
		vec3 scale = timeworn_fields_scale * timeworn_pattern_size;
		spot.zone = mix(0.3, spot.zone, timeworn_ramp(1.9, 2.4, 1.0 / min(scale.x, min(scale.y, scale.z))));
	}
	spot.rust = timeworn_normal.w;
	timeworn_read_courses(spot, timeworn_marks >> 24, timeworn_built_position.w, timeworn_built_normal.w, albedo);
	spot.grain = spot.streaks;
	if (spot.kind == TIMEWORN_WOOD) {
		int grain_step = marks / TIMEWORN_KIND_STEP;
		spot.grain = timeworn_read_grain(timeworn_built_position.xyz / timeworn_pattern_size, timeworn_built_normal.xyz, grain_step, spot.period > 0.0 ? floor(spot.course) * TIMEWORN_SPREAD.x : spot.own);
	}
	return spot;
}

// Turns the hue about the gray axis. `turn` is the angle's cosine and sine.
vec3 timeworn_tint(vec3 color, vec2 turn, float value) {
	float gray = (color.r + color.g + color.b) / 3.0;
	return max(mix(vec3(gray), color, turn.x) + (color.brg - color.gbr) * turn.y * 0.57735, 0.0) * value;
}

void timeworn_age(inout TimewornSurface surface, TimewornSpot spot, float side, vec3 vertex, vec3 view, float time) {
#ifdef TIMEWORN_DEBUG_VIEW
	surface = TimewornSurface(vec3(0.0), 1.0, 1.0, 0.0, 0.0, timeworn_debug_color(spot, int(timeworn_turn.z), timeworn_built_position.xyz), vec2(0.0), 0.0);
#else
	// With MSAA, a sliver is shaded from outside itself.
	vec4 amounts = clamp(timeworn_amounts, 0.0, 1.2);
	if (spot.kind == TIMEWORN_GLASS) {
		TimewornPane pane = timeworn_find_pane(spot, timeworn_edge_across, timeworn_edge_before, timeworn_edge_past.x, timeworn_turn.z);
		spot.joint = timeworn_on_bar(spot, pane);
		timeworn_dim_glass(surface, spot, pane, amounts.x);
		if (pane.breakage > 0.0) {
			timeworn_break_glass(surface, spot, pane, vertex, view);
		}
		// No one lives behind a broken window.
		if (pane.breakage < 1.0 && timeworn_accents.y > 0.0) {
			timeworn_light_glass(surface, spot, pane, timeworn_accents.y, timeworn_accents.zw, time);
		}
	} else if (spot.kind != TIMEWORN_UNAGED) {
		surface.albedo = timeworn_tint(surface.albedo, timeworn_turn.xy, timeworn_accents.x);
		int finish = (timeworn_marks >> 16) & 3;
#ifndef TIMEWORN_NO_SLATES
		if (timeworn_has_slates && spot.kind == TIMEWORN_ROOF && finish == TIMEWORN_SKIN) {
			timeworn_slates(surface, spot, timeworn_built_position.xyz, timeworn_built_normal.xyz * side);
		}
#endif
#ifdef TIMEWORN_METAL_BY_MAP
		// Hinges and nails that are only painted into a metallic map rust too. A map that is all rough metal was never set.
		spot.kind = surface.metallic > 0.7 && surface.roughness < 0.92 ? TIMEWORN_METAL : spot.kind;
#endif
		if (finish >= TIMEWORN_CORE) {
			timeworn_core(surface, spot, finish, amounts.x, timeworn_built_position.xyz / timeworn_pattern_size, timeworn_built_normal.xyz, (timeworn_marks & 255) / TIMEWORN_KIND_STEP, timeworn_edge_before.xy);
		} else {
#ifdef TIMEWORN_AUTHORED_WEAR
			timeworn_wear(surface, spot, amounts.x, timeworn_position.w);
#else
			timeworn_wear(surface, spot, amounts.x, timeworn_base_threshold(spot, amounts.x));
#endif
		}
		timeworn_grime(surface, spot, amounts.y);
		if (spot.kind < TIMEWORN_CLOTH || spot.kind == TIMEWORN_PAVING) {
			timeworn_moss(surface, spot, amounts.z);
		}
		if (amounts.w > 0.0) {
			timeworn_stain(surface, spot, amounts.w);
		}
#ifdef TIMEWORN_BATCHED
		if (timeworn_green.x > 0.0 && finish == TIMEWORN_SKIN) {
			timeworn_paint_green(surface, spot, timeworn_green, timeworn_accents.zw);
		}
#endif
	}
#endif
}

// Bends `normal`, in view space, by the surface's slope. Tiny ledges also catch the sky and shade
// what is under them, so that they show out of the sun too.
vec3 timeworn_bend_normal(inout TimewornSurface surface, TimewornSpot spot, vec3 vertex, vec3 normal, vec3 view) {
	mat3 steps = mat3(dFdx(vertex), dFdy(vertex), vec3(0.0));
	// Breaks and rubble share their corners, which saves two vertices in three.
	if (((timeworn_marks >> 16) & 255) >= TIMEWORN_CORE) {
		normal = normalize(faceforward(cross(steps[0], steps[1]), cross(steps[0], steps[1]), -view));
		surface.relief = 0.0;
	}
	if (surface.slope == vec2(0.0)) {
		return normal;
	}
	vec3 rise = steps * vec3(spot.to_uv * surface.slope * (timeworn_meters_per_unit / timeworn_pattern_size), 0.0);
	surface.albedo *= 1.0 + 0.4 * clamp(surface.slope.y, -1.2, 0.6);
	return normalize(normal - rise * inversesqrt(1.0 + dot(rise, rise)) * 0.9);
}

#ifdef TIMEWORN_DOUBLE_SIDED
// By the triangle's own plane: on a mirrored node FRONT_FACING is wrong, and so the engine hands over
// a normal that points away.
#define TIMEWORN_FIND_SIDE \
	bool timeworn_points_away = dot(painted_face(VERTEX, VIEW), NORMAL) < 0.0; \
	float timeworn_side = timeworn_points_away == FRONT_FACING ? -1.0 : 1.0; \
	if (timeworn_points_away && determinant(mat3(MODEL_MATRIX)) < 0.0) { \
		NORMAL = -NORMAL; \
	}
#else
#define TIMEWORN_FIND_SIDE float timeworn_side = 1.0;
#endif

#ifdef TIMEWORN_ALPHA
#define TIMEWORN_READ_ALPHA ALPHA
#define TIMEWORN_WRITE_ALPHA ALPHA = timeworn_surface.alpha;
#else
#define TIMEWORN_READ_ALPHA 1.0
#define TIMEWORN_WRITE_ALPHA
#endif

#ifdef TIMEWORN_FLICKER
#define TIMEWORN_TIME TIME
#else
#define TIMEWORN_TIME 0.0
#endif

#define TIMEWORN_FRAGMENT \
	TIMEWORN_DISSOLVE \
	TimewornSurface timeworn_surface = TimewornSurface(TIMEWORN_LINEAR(ALBEDO), TIMEWORN_READ_ALPHA, \
			ROUGHNESS, METALLIC, SPECULAR, TIMEWORN_LINEAR(EMISSION), vec2(0.0), 1.0); \
	TIMEWORN_FIND_SIDE \
	TimewornSpot timeworn_spot = timeworn_find_spot(timeworn_side, timeworn_surface.albedo); \
	timeworn_age(timeworn_surface, timeworn_spot, timeworn_side, VERTEX, VIEW, TIMEWORN_TIME); \
	NORMAL = timeworn_bend_normal(timeworn_surface, timeworn_spot, VERTEX, NORMAL, VIEW); \
	ALBEDO = TIMEWORN_OUTPUT(timeworn_surface.albedo); \
	EMISSION = TIMEWORN_OUTPUT(timeworn_surface.emission); \
	ROUGHNESS = timeworn_surface.roughness; \
	METALLIC = timeworn_surface.metallic; \
	SPECULAR = timeworn_surface.specular; \
	TIMEWORN_WRITE_ALPHA

#endif
