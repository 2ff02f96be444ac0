// What TIMEWORN_VERTEX works out: whether a vertex shows, where it is, and what the fragment needs.
#ifndef TIMEWORN_VERTEX_INCLUDED
#define TIMEWORN_VERTEX_INCLUDED

#include "look.gdshaderinc"
#include "baked.gdshaderinc"
#include "ruin.gdshaderinc"
#include "assembly.gdshaderinc"
#include "damage.gdshaderinc"
#include "debris.gdshaderinc"
#include "green.gdshaderinc"
#include "glass.gdshaderinc"
#include "shelter.gdshaderinc"

group_uniforms aging;
uniform float timeworn_meters_per_unit = 1.0;
// The pattern is projected in the mesh's own space, and not in the world.
uniform bool timeworn_local_projection = false;
uniform bool timeworn_has_slates = false;
// What a mesh is made of when no AgedBuilding has baked it.
uniform int timeworn_kind : hint_enum("Plaster", "Masonry", "Wood", "Metal", "Roof", "Glass", "Unaged", "Brick", "Concrete", "Cloth", "Plant", "Paving", "Unknown") = 0;
group_uniforms;

group_uniforms set_by_timeworn;
// To where the building stood at first, so that the pattern stays on it as it moves: from the world in a
// batch, and otherwise from the building's space.
uniform mat4 timeworn_anchor = mat4(1.0);
group_uniforms;

#include "varyings.gdshaderinc"

// The numbers that are the same all over a triangle.
struct TimewornFace {
	// A byte each: the kind with its grain, the tile's or window's own number, the finish, and the courses.
	int marks;
	// The hue's cosine and sine.
	vec2 turn;
	float value;
	// How far the glass has broken. In a debug view, the part's number in steps of TIMEWORN_FINE_STEP.
	float breakage;
	float seed;
	// 0 by day.
	float glow;
	float least_exposure;
};

// What becomes of a vertex's part at the look's `missing`.
struct TimewornFate {
	TimewornLook look;
	TimewornMarks marks;
	float goes_at;
	// How far `missing` is past the value of the marks' other record.
	float past;
	bool shows;
	int order;
	// It shows only if the part has gone, and is still to be seen.
	TimewornPose pose;
	TimewornDamage damage;
	// Whether a hit has taken it from its place, and what its fragments need of that.
	bool is_knocked_out;
	ivec2 hit_bits;
};

// A vertex in the building's space, with the varyings that follow from that.
struct TimewornBuilt {
	mat4 matrix;
	vec4 position;
	vec4 normal;
	// The texture's courses in the top byte, and the rust that runs over it.
	int courses;
	float rust;
};

// Fractions are packed in these steps, with which 1 stays exact.
const float TIMEWORN_FINE_STEP = 1.0 / 16384.0;

ivec4 timeworn_pack_face(TimewornFace face) {
	ivec4 fine = ivec4(vec4(face.turn + 1.0, face.value, face.breakage) / TIMEWORN_FINE_STEP + 0.5);
	ivec2 coarse = ivec2(vec2(face.glow, face.least_exposure) * 1000.0 + 0.5);
	return ivec4(face.marks, fine.xz | (fine.yw << 16), int(face.seed + 0.5) | (coarse.x << 11) | (coarse.y << 21));
}

TimewornFace timeworn_unpack_face(ivec4 bits) {
	vec4 fine = vec4(ivec4(bits.y, bits.y >> 16, bits.z, bits.z >> 16) & ivec4(65535)) * TIMEWORN_FINE_STEP;
	vec2 coarse = vec2(ivec2(bits.w >> 11, bits.w >> 21) & ivec2(1023)) * 0.001;
	return TimewornFace(bits.x, fine.xy - 1.0, fine.z, fine.w, float(bits.w & 2047), coarse.x, coarse.y);
}

// What hits have done to its part, on top of its age.
void timeworn_harm(inout TimewornFate fate) {
	ivec2 harm = timeworn_find_harm(fate.damage, fate.marks.part);
	if (harm.x == 0) {
		return;
	}
	int more = timeworn_damage_word(harm.x + fate.damage.count);
	bool is_at_rest = (harm.y & TIMEWORN_LANDED) != 0;
	fate.is_knocked_out = (harm.y & TIMEWORN_GONE) != 0;
	if (fate.marks.is_rubble) {
		fate.shows = fate.shows || is_at_rest && timeworn_keeps_debris();
		return;
	}
	fate.hit_bits = fate.is_knocked_out ? ivec2(0) : ivec2((fate.damage.hits << 7) | (harm.y >> 9), (more >> 11) & 2097151);
	fate.past = (harm.y & TIMEWORN_SHATTERED) != 0 ? max(fate.past, 0.01) : fate.past;
	if (fate.look.missing > fate.goes_at) {
		fate.shows = fate.shows && (harm.y & TIMEWORN_UNHINGED) == 0;
	} else if ((more & 2047) > 0) {
		int first = fate.damage.motions + 8 * ((more & 2047) - 1);
		vec4 place = timeworn_damage_row(first + 4);
		fate.pose = TimewornPose(true, false, timeworn_damage_row(first), place.xyz, place.w, vec4(0.0));
		fate.shows = fate.shows && (!is_at_rest || timeworn_keeps_debris());
		fate.marks.surface |= is_at_rest ? TIMEWORN_DUSTED : 0;
	} else {
		fate.shows = fate.shows && !fate.is_knocked_out;
	}
}

// `salt` is what a kit's piece adds to the seed, so that it has a ruin and a lamp of its own.
TimewornFate timeworn_find_fate(vec4 floats, vec4 custom, float salt, int damage_address) {
	TimewornLook look = timeworn_unpack(floats);
	TimewornPose pose = TimewornPose(false, false, vec4(0.0, 0.0, 0.0, 1.0), vec3(0.0), 1.0, vec4(0.0));
	TimewornDamage damage = timeworn_find_damage(damage_address);
	if (!timeworn_baked) {
		TimewornMarks plain = TimewornMarks(0, 0, TIMEWORN_SKIN, false, false, false, timeworn_kind + 129 * 256, 0.0);
		return TimewornFate(look, plain, timeworn_unbaked_glass(look.seed), -1.0, true, 0, pose, damage, false, ivec2(0));
	}
	TimewornMarks marks = timeworn_read_marks(custom.zw);
	marks.surface ^= timeworn_is_glass(marks) ? (int(salt + 0.5) & 255) << 8 : 0;
	float goes_at = timeworn_break_value(marks.part, look.seed + salt);
	float past = look.missing - timeworn_break_value(marks.is_heap ? 0 : marks.other, look.seed + salt);
	bool shows = timeworn_shows(marks, goes_at, look.missing, damage.is_open ? 1.0 : past);
	int order = int(look.seed + salt) % TIMEWORN_ORDERS;
	if (marks.is_heap) {
		shows = timeworn_keeps_debris() && timeworn_heap_steps(marks.other, order, look.missing) + float(timeworn_node_damage(damage, marks.other) & 255) > 0.0;
	} else if (look.missing > goes_at && !marks.is_rubble && timeworn_keeps_debris()) {
		pose = timeworn_find_pose(marks.part, order, look.missing);
		shows = pose.shows;
		marks.surface |= pose.bend.w > 0.0 ? 0 : TIMEWORN_DUSTED;
	}
	TimewornFate fate = TimewornFate(look, marks, goes_at, past, shows, order, pose, damage, false, ivec2(0));
	if (damage.count > 0 && !marks.is_heap) {
		timeworn_harm(fate);
	}
#ifdef TIMEWORN_DEBUG_VIEW
	// The view of parts leaves shattered panes out, since those no longer stand.
	fate.shows = fate.shows && !(timeworn_debug_view == 7 && timeworn_is_glass(marks) && fate.past > 0.0);
#endif
	return fate;
}

TimewornBuilt timeworn_find_built(TimewornMarks marks, vec3 vertex, vec3 normal, vec4 point, vec2 picture) {
	mat4 matrix = mat4(timeworn_meters_per_unit);
	if (timeworn_baked) {
#ifdef TIMEWORN_BATCHED
		// A batch's mesh is in the building's space already.
		matrix = mat4(1.0);
#else
		matrix = timeworn_part_matrix(marks.part);
#endif
	}
	int bits = timeworn_baked ? floatBitsToInt(picture.y) : 0;
	vec4 position = vec4((matrix * vec4(marks.has_point ? point.xyz : vertex, 1.0)).xyz, timeworn_baked && marks.finish == TIMEWORN_SKIN ? picture.x : 0.0);
	vec4 facing = vec4(painted_normal(mat3(matrix), normal), float(bits & 255) / 255.0);
	return TimewornBuilt(matrix, position, facing, (bits >> 16) << 24, float((bits >> 8) & 255) / 255.0);
}

// From the mesh to the space of the pattern, in meters.
mat4 timeworn_pattern_matrix(TimewornBuilt built, mat4 to_world) {
	if (timeworn_local_projection) {
		return built.matrix;
	}
#ifdef TIMEWORN_BATCHED
	return timeworn_anchor * to_world * timeworn_meters_per_unit;
#else
	return (timeworn_baked ? timeworn_anchor * built.matrix : to_world) * timeworn_meters_per_unit;
#endif
}

// Its first three columns are the distances across, before and past four edges. An added face has none:
// the second is its heap's height, and the third its sRGB color and its share of the sky.
mat4 timeworn_read_edges(TimewornFate fate, vec4 first, vec4 second, float color) {
	if (timeworn_baked && !fate.marks.has_point) {
		return mat4(timeworn_halves(first.xy), timeworn_halves(first.zw), timeworn_halves(second.xy), vec4(0.0));
	}
	mat4 edges = mat4(vec4(1.0), vec4(0.0), vec4(0.0), vec4(0.0));
	if (fate.marks.finish != TIMEWORN_SKIN) {
		int added = timeworn_node_damage(fate.damage, int(first.w));
		float heap = float(max((added & 255) - 1, 0)) * timeworn_height_step;
		float sky = max(timeworn_sky(first.w, fate.order, fate.look.missing), float((added >> (fract(first.w) > 0.25 ? 8 : 12)) & 15) / 15.0);
		edges[1].x = fate.marks.is_rubble ? timeworn_heap_height(int(first.w), fate.order, fate.look.missing) + heap : 0.0;
		edges[2] = vec4(unpackUnorm4x8(floatBitsToUint(color)).rgb, fate.pose.lies || fate.is_knocked_out ? 1.0 : sky);
	}
	return edges;
}

ivec4 timeworn_find_face(TimewornFate fate, TimewornBuilt built, bool is_night) {
	TimewornLook look = fate.look;
#ifdef TIMEWORN_DEBUG_VIEW
	float breakage = float(fate.marks.part) * TIMEWORN_FINE_STEP;
#else
	float breakage = timeworn_breakage(timeworn_baked ? look.missing - fate.past : fate.goes_at, look.missing);
#endif
	return timeworn_pack_face(TimewornFace(fate.marks.surface | built.courses, vec2(cos(look.hue * TAU), sin(look.hue * TAU)),
			look.value, breakage, look.seed, is_night ? look.glow : 0.0, timeworn_least_exposure(fate.marks, look.missing)));
}

ivec4 timeworn_find_events(TimewornFate fate) {
	ivec3 bytes = ivec3(vec3(fate.look.stain * 255.0, fate.look.land, fate.look.burn * 255.0) + 0.5);
#ifdef TIMEWORN_PLAIN
	int amounts = int(packUnorm2x16(timeworn_local_amounts(fate.look, fate.marks, fate.past).yz));
#else
	int amounts = 0;
#endif
	return ivec4(fate.hit_bits, timeworn_find_weather()) | ivec4(0, (bytes.x << 21) | (bytes.y << 29), bytes.z << 16, amounts);
}

// How far a vertex has moved, in the building's space. Rubble is lifted by its `heap`, and what has fallen
// lies on the ground though its piece of a kit stands `rise` higher than it was baked.
vec3 timeworn_fallen(TimewornFate fate, vec3 position, float heap, float rise) {
	vec3 shift = timeworn_rotated(fate.pose.rotation, timeworn_bent(fate.pose, position)) * fate.pose.scale + fate.pose.shift - position;
	return shift + vec3(0.0, (fate.marks.is_rubble ? heap : 0.0) - (fate.marks.is_rubble || fate.pose.lies ? rise : 0.0), 0.0);
}

#ifdef TIMEWORN_AUTHORED_WEAR
#define TIMEWORN_THRESHOLD UV2.x
#else
#define TIMEWORN_THRESHOLD 0.0
#endif

// In a batch, INSTANCE_CUSTOM.z is the salt, and w is the rise, or the progress while it assembles.
#ifdef TIMEWORN_BATCHED
#define TIMEWORN_SALT INSTANCE_CUSTOM.z
#else
#define TIMEWORN_SALT 0.0
#endif
#if defined(TIMEWORN_BATCHED) && !defined(TIMEWORN_ASSEMBLING)
#define TIMEWORN_RISE INSTANCE_CUSTOM.w
#else
#define TIMEWORN_RISE 0.0
#endif

// The faces that a ruin adds are stored as a point, and their true places are in CUSTOM0.
#define TIMEWORN_UNFOLD if (timeworn_baked && timeworn_read_marks(CUSTOM1.zw).finish != TIMEWORN_SKIN) { VERTEX = CUSTOM0.xyz; }

// The engine warns of each mesh without tangents whose shader names them.
#if defined(TIMEWORN_NORMAL_MAP) || defined(STANDARD_NORMAL_MAP)
#define TIMEWORN_TURN_TANGENTS \
	TANGENT = tw_from_built * timeworn_rotated(tw_fate.pose.rotation, tw_to_built * TANGENT); \
	BINORMAL = tw_from_built * timeworn_rotated(tw_fate.pose.rotation, tw_to_built * BINORMAL);
#else
#define TIMEWORN_TURN_TANGENTS
#endif

// Mesa 26's software driver drops a batch's triangles on AVX-512 if the places come last in this.
// Only vertex() itself may write a varying, hence a macro. What doesn't show shrinks to a point.
#define TIMEWORN_VERTEX bool timeworn_is_shown; { \
	TimewornFate tw_fate = timeworn_find_fate(TIMEWORN_PACKED_LOOK, CUSTOM1, TIMEWORN_SALT, TIMEWORN_DAMAGE_ADDRESS); \
	timeworn_is_shown = tw_fate.shows; \
	if (tw_fate.shows) { \
		TIMEWORN_UNFOLD \
		TimewornBuilt tw_built = timeworn_find_built(tw_fate.marks, VERTEX, NORMAL, CUSTOM0, CUSTOM2.xy); \
		mat4 tw_edges = timeworn_read_edges(tw_fate, CUSTOM0, CUSTOM1, CUSTOM2.x); \
		TIMEWORN_PASS_PLACE \
		timeworn_built_position = tw_built.position; \
		timeworn_edge_across = tw_edges[0]; \
		timeworn_edge_before = tw_edges[1]; \
		timeworn_edge_past = tw_edges[2]; \
		TIMEWORN_PASS_AMOUNTS(timeworn_local_amounts(tw_fate.look, tw_fate.marks, tw_fate.past)) \
		timeworn_face_bits = timeworn_find_face(tw_fate, tw_built, TIMEWORN_IS_NIGHT); \
		timeworn_event_bits = timeworn_find_events(tw_fate); \
		if (tw_fate.marks.is_rubble || tw_fate.pose.shows) { \
			mat3 tw_to_built = mat3(tw_built.matrix); \
			mat3 tw_from_built = inverse(tw_to_built); \
			VERTEX += tw_from_built * timeworn_fallen(tw_fate, (tw_built.matrix * vec4(VERTEX, 1.0)).xyz, tw_edges[1].x, TIMEWORN_RISE); \
			NORMAL = normalize(timeworn_rotated(tw_fate.pose.rotation, tw_built.normal.xyz) * tw_to_built); \
			TIMEWORN_TURN_TANGENTS \
		} \
		TIMEWORN_FLY \
	} else { \
		VERTEX = vec3(0.0); \
	} \
}

#endif
