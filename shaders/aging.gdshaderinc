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
//     TIMEWORN_CUT_OUT            the shader writes ALPHA, but only to cut holes
//     TIMEWORN_NORMAL_MAP         the shader writes NORMAL_MAP, so its tangents turn with fallen pieces
//     TIMEWORN_FLICKER            lamps flicker and water runs; this reads TIME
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
#include "debris.gdshaderinc"
#include "inside.gdshaderinc"
#include "hits.gdshaderinc"
#include "grime.gdshaderinc"
#include "moss.gdshaderinc"
#include "green.gdshaderinc"
#include "stain.gdshaderinc"
#include "glass.gdshaderinc"
#include "burn.gdshaderinc"
#include "weather.gdshaderinc"
#ifdef TIMEWORN_DEBUG_VIEW
#include "debug_view.gdshaderinc"
#endif
#include "vertex.gdshaderinc"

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
TimewornSpot timeworn_find_spot(TimewornFace face, float side, vec3 albedo) {
	vec2 shift = fract(face.seed * TIMEWORN_SPREAD);
	TimewornSpot spot;
	int marks = face.marks & 255;
#ifdef TIMEWORN_ONLY_KIND
	spot.kind = TIMEWORN_ONLY_KIND;
#else
	spot.kind = marks & (TIMEWORN_KIND_STEP - 1);
#endif
	spot.broad = (face.marks & 256) != 0;
	spot.own = float((face.marks >> 8) & 255) / 255.0;
	spot.normal = timeworn_normal.xyz * side;
	// Without a bake: a wall in the open, standing on its origin.
	vec4 fields = vec4(0.0, 0.66 + 0.3 * spot.normal.y, 0.0, timeworn_ramp(1.5, 0.0, abs(timeworn_built_position.y)));
	if (timeworn_baked) {
		fields = timeworn_read_fields(timeworn_built_position.xyz, timeworn_built_normal.xyz * side);
	}
	bool is_added = ((face.marks >> 16) & 3) != TIMEWORN_SKIN;
	spot.indoors = timeworn_ramp(0.22, 0.08, fields.y);
	spot.sky = timeworn_ramp(0.29, 0.62 + 0.26 * max(spot.normal.y, 0.0), fields.y);
	spot.room = !is_added ? spot.indoors * (1.0 - 0.4 * face.least_exposure) : 0.0;
	fields.y = max(fields.y, is_added ? 0.5 * timeworn_ramp(0.6, 1.0, timeworn_edge_past.w) : face.least_exposure);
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
	timeworn_read_noise(spot, shift);
	spot.zone = timeworn_wet_zone(position / timeworn_pattern_size, shift, spot.large.g);
	if (timeworn_baked) {
		// A miniature is smaller than a wet zone, and must not be all wet or all dry by chance.
		spot.zone = mix(0.3, spot.zone, timeworn_ramp(1.9, 2.4, timeworn_longest_side / timeworn_pattern_size));
	}
	spot.plan = timeworn_built_position.xz;
	spot.rust = timeworn_normal.w;
	timeworn_read_courses(spot, is_added ? 0 : face.marks >> 24, timeworn_built_position.w, timeworn_built_normal.w, albedo);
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

// How far a texel is snow that was painted on timber or stone, which neither peels nor grows moss.
float timeworn_painted_snow(TimewornSpot spot, vec3 albedo) {
	if (spot.kind != TIMEWORN_WOOD && spot.kind != TIMEWORN_MASONRY || spot.lightness <= 0.0 || spot.normal.y < 0.1) {
		return 0.0;
	}
	float lighter = sqrt(timeworn_luma(albedo)) - max(spot.lightness, 0.35);
	return timeworn_ramp(0.05, 0.25, lighter) * timeworn_ramp(0.6, 0.85, albedo.b / (albedo.r + 1e-4)) * timeworn_ramp(0.1, 0.3, spot.normal.y) * timeworn_ramp(0.72, 0.62, spot.lightness);
}

void timeworn_age(inout TimewornSurface surface, TimewornSpot spot, TimewornFace face, float side, vec3 vertex, vec3 view, float time) {
#ifdef TIMEWORN_DEBUG_VIEW
	surface = TimewornSurface(vec3(0.0), 1.0, 1.0, 0.0, 0.0, timeworn_debug_color(spot, int(face.breakage / TIMEWORN_FINE_STEP + 0.5), timeworn_built_position.xyz), vec2(0.0), 0.0);
#else
	vec2 shift = fract(face.seed * TIMEWORN_SPREAD);
	// With MSAA, a sliver is shaded from outside itself.
	vec4 amounts = vec4(clamp(timeworn_amounts.xyz, 0.0, 1.2), float((timeworn_event_bits.y >> 21) & 255) / 255.0);
	if (spot.kind == TIMEWORN_GLASS) {
		TimewornPane pane = timeworn_find_pane(spot, timeworn_edge_across, timeworn_edge_before, timeworn_edge_past.x, face.breakage);
		spot.joint = timeworn_on_bar(spot, pane);
		timeworn_dim_glass(surface, spot, pane, amounts.x);
		if (pane.breakage > 0.0) {
			timeworn_break_glass(surface, spot, pane, vertex, view);
		}
		// No one lives behind a broken window.
		if (pane.breakage < 1.0 && face.glow > 0.0) {
			timeworn_light_glass(surface, spot, pane, face.glow, shift, time);
		}
	} else if (spot.kind != TIMEWORN_UNAGED) {
		int finish = (face.marks >> 16) & 3;
		int stuff = finish == TIMEWORN_SKIN ? 0 : (face.marks >> 24) & 7;
		if (stuff > 0) {
			surface.albedo = TIMEWORN_FROM_SRGB(clamp(timeworn_edge_past.rgb, 0.0, 1.0));
			surface.alpha = 1.0;
			surface.emission = vec3(0.0);
			surface.relief = 0.0;
		}
		surface.albedo = timeworn_tint(surface.albedo, face.turn, face.value);
		vec4 snow = vec4(surface.albedo, timeworn_painted_snow(spot, surface.albedo));
#ifndef TIMEWORN_NO_SLATES
		if (timeworn_has_slates && spot.kind == TIMEWORN_ROOF && finish == TIMEWORN_SKIN) {
			timeworn_slates(surface, spot, timeworn_built_position.xyz, timeworn_built_normal.xyz * side);
		}
#endif
#ifdef TIMEWORN_METAL_BY_MAP
		// Hinges and nails that are only painted into a metallic map rust too. A map that is all rough metal was never set.
		spot.kind = surface.metallic > 0.7 && surface.roughness < 0.92 ? TIMEWORN_METAL : spot.kind;
#endif
		if (stuff > TIMEWORN_BARE) {
			timeworn_inside(surface, spot, stuff, amounts.x, timeworn_built_position.xyz / timeworn_pattern_size, timeworn_built_normal.xyz, (face.marks & 255) / TIMEWORN_KIND_STEP, timeworn_edge_before.x, timeworn_edge_past.w);
			amounts.yz *= stuff == TIMEWORN_HEAP ? vec2(0.2, 0.85) : vec2(0.6, 0.7);
			if (stuff == TIMEWORN_HEAP) {
				// It lies where the bake had open air.
				spot.kind = TIMEWORN_MASONRY;
				spot.damp = 0.95 * timeworn_ramp(0.16, 0.0, timeworn_edge_before.x - 0.3 * (spot.large.g - 0.5));
				spot.crevice = 0.1;
			}
		} else if (finish >= TIMEWORN_CORE) {
			timeworn_core(surface, spot, finish, amounts.x, timeworn_built_position.xyz / timeworn_pattern_size, timeworn_built_normal.xyz, (face.marks & 255) / TIMEWORN_KIND_STEP);
		} else {
#ifdef TIMEWORN_AUTHORED_WEAR
			timeworn_wear(surface, spot, amounts.x, timeworn_position.w);
#else
			timeworn_wear(surface, spot, amounts.x, timeworn_base_threshold(spot, amounts.x));
#endif
		}
		if ((face.marks & TIMEWORN_DUSTED) != 0) {
			surface.albedo = timeworn_dusted(surface.albedo, (spot.kind == TIMEWORN_BRICK ? 0.15 : 0.3) + 0.3 * spot.small.g);
			// The bake's damp and shade are those of where it stood.
			amounts.z *= 0.45 + 0.55 * spot.large.r;
		}
		timeworn_grime(surface, spot, amounts.y);
		if (timeworn_grows_moss(spot.kind)) {
			timeworn_moss(surface, spot, amounts.z);
		}
		if (timeworn_event_bits.x != 0 && finish < TIMEWORN_CORE) {
			timeworn_show_hits(surface, spot, timeworn_event_bits.xy & ivec2(-1, 2097151), timeworn_built_position.xyz, timeworn_built_normal.xyz);
		}
		surface.albedo = mix(surface.albedo, snow.rgb, finish == TIMEWORN_SKIN ? snow.a : 0.0);
		if (amounts.w > 0.0) {
			timeworn_stain(surface, spot, amounts.w);
		}
#ifdef TIMEWORN_HAS_GREEN
		vec4 green = timeworn_find_green(amounts, timeworn_event_bits.y >> 29, timeworn_amounts.w, length(vertex) * timeworn_meters_per_unit);
		if (green.x > 0.0 && finish == TIMEWORN_SKIN) {
			timeworn_paint_green(surface, spot, green, shift);
		}
#endif
	}
#endif
}

// Fire, and then rain and snow. `vertex` and `normal` are in view space. Gives how far snow covers it.
float timeworn_show_events(inout TimewornSurface surface, TimewornSpot spot, int marks, float side, mat4 to_world, vec3 vertex, vec3 normal, vec3 view, float time) {
#ifndef TIMEWORN_DEBUG_VIEW
	int finish = (marks >> 16) & 3;
	float burn = float((timeworn_event_bits.z >> 16) & 255) / 255.0;
	if (burn > 0.0 && spot.kind != TIMEWORN_UNAGED) {
		vec2 soot = timeworn_baked ? timeworn_read_soot(timeworn_built_position.xyz, timeworn_built_normal.xyz * side) : vec2(0.0, 0.6);
		timeworn_burn(surface, spot, burn, soot.x, vec2(soot.y, timeworn_amounts.w), finish, finish == TIMEWORN_SKIN ? 0 : (marks >> 24) & 7);
	}
	if ((timeworn_event_bits.z & 65535) != 0) {
		vec3 flat_normal = cross(dFdx(vertex), dFdy(vertex));
		normal = finish >= TIMEWORN_CORE ? faceforward(flat_normal, flat_normal, -view) : normal;
		float guess = finish != TIMEWORN_SKIN ? timeworn_ramp(0.75, 0.95, timeworn_edge_past.w) : ((marks & TIMEWORN_DUSTED) != 0 ? 1.0 : -1.0);
		mat4 edges = mat4(timeworn_edge_across, timeworn_edge_before, timeworn_edge_past, vec4(0.0));
		return timeworn_weather(surface, spot, timeworn_event_bits.zw, (to_world * vec4(vertex, 1.0)).xyz, normalize(mat3(to_world) * normal), guess, edges, time);
	}
#endif
	return 0.0;
}

// Of an added face. The bake only knows the sky of the top floor and of the ground, so slabs between get some.
float timeworn_sky_share(int marks) {
	bool is_slab = ((marks >> 24) & 7) == TIMEWORN_SLAB && timeworn_built_normal.y > -0.5;
	return clamp(timeworn_edge_past.w, is_slab ? 0.6 : 0.0, 1.0);
}

// Breaks and rubble share their corners, which saves two vertices in three.
bool timeworn_is_faceted() {
	return ((timeworn_face_bits.x >> 16) & 255) >= TIMEWORN_CORE;
}

// Bends `normal`, in view space, by the surface's slope. Tiny ledges also catch the sky and shade
// what is under them, so that they show out of the sun too. `snow` points up, as far as snow rounds the rubble.
vec3 timeworn_bend_normal(inout TimewornSurface surface, TimewornSpot spot, vec3 vertex, vec3 normal, vec3 view, vec3 snow) {
	mat3 steps = mat3(dFdx(vertex), dFdy(vertex), vec3(0.0));
	if (timeworn_is_faceted()) {
		normal = normalize(normalize(faceforward(cross(steps[0], steps[1]), cross(steps[0], steps[1]), -view)) + 1.2 * snow);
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
#elif defined(TIMEWORN_CUT_OUT)
// An added face with no picture of its own is whole, whatever texel it has.
#define TIMEWORN_READ_ALPHA 1.0
#define TIMEWORN_WRITE_ALPHA ALPHA = ((timeworn_face.marks >> 16) & 3) != TIMEWORN_SKIN && ((timeworn_face.marks >> 24) & 7) > 0 ? 1.0 : ALPHA;
#else
#define TIMEWORN_READ_ALPHA 1.0
#define TIMEWORN_WRITE_ALPHA
#endif

#ifdef TIMEWORN_FLICKER
#define TIMEWORN_TIME TIME
#else
#define TIMEWORN_TIME 0.0
#endif

// A next pass or an overlay only goes where its part goes.
#ifdef TIMEWORN_FOLLOWS
#define TIMEWORN_FRAGMENT TIMEWORN_DISSOLVE
#else
// It discards last, since derivatives are undefined after that.
#define TIMEWORN_FRAGMENT \
	TimewornSurface timeworn_surface = TimewornSurface(TIMEWORN_LINEAR(ALBEDO), TIMEWORN_READ_ALPHA, \
			ROUGHNESS, METALLIC, SPECULAR, TIMEWORN_LINEAR(EMISSION), vec2(0.0), 1.0); \
	TIMEWORN_FIND_SIDE \
	TimewornFace timeworn_face = timeworn_unpack_face(timeworn_face_bits); \
	TimewornSpot timeworn_spot = timeworn_find_spot(timeworn_face, timeworn_side, timeworn_surface.albedo); \
	timeworn_age(timeworn_surface, timeworn_spot, timeworn_face, timeworn_side, VERTEX, VIEW, TIMEWORN_TIME); \
	float timeworn_snowed = 0.0; \
	if ((timeworn_event_bits.z & 16777215) != 0) { \
		timeworn_snowed = timeworn_show_events(timeworn_surface, timeworn_spot, timeworn_face.marks, timeworn_side, INV_VIEW_MATRIX, VERTEX, NORMAL, VIEW, TIMEWORN_TIME); \
	} \
	NORMAL = timeworn_bend_normal(timeworn_surface, timeworn_spot, VERTEX, NORMAL, VIEW, VIEW_MATRIX[1].xyz * timeworn_snowed); \
	ALBEDO = TIMEWORN_OUTPUT(timeworn_surface.albedo); \
	EMISSION = TIMEWORN_OUTPUT(timeworn_surface.emission); \
	ROUGHNESS = timeworn_surface.roughness; \
	METALLIC = timeworn_surface.metallic; \
	SPECULAR = timeworn_surface.specular; \
	AO = ((timeworn_face.marks >> 16) & 3) == TIMEWORN_SKIN ? AO : mix(TIMEWORN_DARKEST, 1.0, timeworn_sky_share(timeworn_face.marks)); \
	TIMEWORN_WRITE_ALPHA \
	TIMEWORN_DISSOLVE
#endif

#endif
