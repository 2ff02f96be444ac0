// Parts in flight. It is compiled in only while a building's progress is under 1.
#ifndef TIMEWORN_ASSEMBLY_INCLUDED
#define TIMEWORN_ASSEMBLY_INCLUDED

#ifdef TIMEWORN_ASSEMBLING
#include "baked.gdshaderinc"
#include "noise.gdshaderinc"
#include "spot.gdshaderinc"

// A piece in flight dissolves between these heights over the ground, in meters.
const vec2 TIMEWORN_DISSOLVE_HEIGHTS = vec2(0.9, -0.05);
// One repeat of the dissolve's noise, in meters.
const float TIMEWORN_DISSOLVE_SIZE = 3.0;

group_uniforms set_by_timeworn;
uniform float timeworn_progress = 0.0;
// The share of the progress for which each part flies.
uniform float timeworn_flying_share = 0.2;
// Drop, swing and push in meters, and the turn in radians.
uniform vec4 timeworn_motion = vec4(0.0);
// Warp and dissolve.
uniform vec2 timeworn_tearing = vec2(0.0);
uniform vec3 timeworn_middle = vec3(0.0);
group_uniforms;

// How far it has dissolved: not at all under 0, and wholly from 1.
varying float timeworn_dissolved;

struct TimewornFlight {
	// False until the part sets out.
	bool shows;
	// The rest is for one vertex, in the building's space.
	mat3 turn;
	vec3 shift;
	float dissolved;
};

mat3 timeworn_rotation(vec3 axis, float angle) {
	mat3 across = mat3(vec3(0.0, axis.z, -axis.y), vec3(-axis.z, 0.0, axis.x), vec3(axis.y, -axis.x, 0.0));
	return mat3(1.0) + across * sin(angle) + across * across * (1.0 - cos(angle));
}

TimewornFlight timeworn_flight(int part, vec3 position, float progress) {
	vec4 pivot = timeworn_record_row(part, TIMEWORN_FLIGHT_ROW);
	vec4 axis = timeworn_record_row(part, TIMEWORN_FLIGHT_ROW + 1);
	vec4 place = timeworn_record_row(part, TIMEWORN_FLIGHT_ROW + 2);
	float time = (progress - pivot.w * (1.0 - timeworn_flying_share)) / timeworn_flying_share;
	vec3 arm = position - pivot.xyz;
	// The middle leads, and the far corners land as the part's time ends.
	float lag = 0.5 * timeworn_tearing.x;
	float away = 1.0 - clamp(time * (1.0 + lag) - lag * min(length(arm) / place.z, 1.0), 0.0, 1.0);
	// It rises clear of the wall first, and then slides in.
	float outside = smoothstep(0.0, 0.75, away);
	vec3 outward = vec3(pivot.x - timeworn_middle.x, 0.0, pivot.z - timeworn_middle.z);
	vec3 level = vec3(place.x, 0.0, place.y) * axis.w * timeworn_motion.y + outward / (length(outward) + 0.5) * timeworn_motion.z;
	float fall = timeworn_motion.x * max(pivot.y - place.w + 0.5 * place.z, 0.0) * away * away;
	mat3 turn = timeworn_rotation(axis.xyz, timeworn_motion.w * axis.w * away * away);
	vec3 shift = turn * arm - arm + level * outside - vec3(0.0, fall, 0.0);
	vec2 heights = TIMEWORN_DISSOLVE_HEIGHTS;
	float low = (position.y + shift.y - place.w - heights.x) / (heights.y - heights.x);
	return TimewornFlight(time > 0.0, turn, shift, low * timeworn_tearing.y * timeworn_ramp(0.1, 0.6, away));
}

bool timeworn_is_dissolved(vec3 position, vec3 normal) {
	vec2 uv = painted_uv(position, normal) / TIMEWORN_DISSOLVE_SIZE;
	return timeworn_dissolved > 0.001 + 0.999 * timeworn_noise(uv, 1.0).r;
}

// `built` takes the mesh to the building's space.
vec3 timeworn_flown(TimewornFlight flight, mat3 built, vec3 vertex) {
	return flight.shows ? vertex + (flight.shift == vec3(0.0) ? vec3(0.0) : inverse(built) * flight.shift) : vec3(0.0);
}

#ifdef TIMEWORN_BATCHED
#define TIMEWORN_PROGRESS INSTANCE_CUSTOM.w
#else
#define TIMEWORN_PROGRESS timeworn_progress
#endif
#define TIMEWORN_IS_ASSEMBLING true
#define TIMEWORN_FLY { \
	TimewornFlight tw_flight = timeworn_flight(tw_fate.marks.part, tw_built.position.xyz, TIMEWORN_PROGRESS); \
	mat3 tw_basis = mat3(tw_built.matrix); \
	mat3 tw_turn = inverse(tw_basis) * tw_flight.turn * tw_basis; \
	VERTEX = timeworn_flown(tw_flight, tw_basis, VERTEX); \
	NORMAL = normalize((tw_flight.turn * tw_built.normal.xyz) * tw_basis); \
	TANGENT = tw_turn * TANGENT; \
	BINORMAL = tw_turn * BINORMAL; \
	timeworn_dissolved = tw_flight.dissolved; \
	timeworn_is_shown = tw_flight.shows; \
}
#define TIMEWORN_DISSOLVE if (timeworn_is_dissolved(timeworn_built_position.xyz, timeworn_built_normal.xyz)) { discard; }
#else
#define TIMEWORN_IS_ASSEMBLING false
#define TIMEWORN_FLY
#define TIMEWORN_DISSOLVE
#endif

#endif
