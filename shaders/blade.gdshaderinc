// One blade of grass: where it is, how large, and how much of it shows from here.
#ifndef TIMEWORN_BLADE_INCLUDED
#define TIMEWORN_BLADE_INCLUDED

#include "spot.gdshaderinc"

const int TIMEWORN_MAX_EYES = 4;
// In detail distances, where the meshes of 4, 2 and 1 segments may take over.
const float TIMEWORN_FOUR_SEGMENTS = 0.5;
const float TIMEWORN_TWO_SEGMENTS = 1.5;
const float TIMEWORN_ONE_SEGMENT = 3.5;
const float TIMEWORN_ROOT_SHADE = 3.0;
// What each land does to the length.
const float TIMEWORN_LAND_LENGTHS[4] = { 1.0, 1.15, 0.85, 0.68 };

group_uniforms set_by_timeworn;
// Each camera's global position, and its pixel's size at a distance of 1.
uniform vec4 timeworn_eyes[TIMEWORN_MAX_EYES];
// The detail and the view distance, and a blade's width and length, in meters.
uniform vec2 timeworn_distances = vec2(6.0, 96.0);
uniform vec2 timeworn_blade = vec2(0.016, 0.36);
// From one blade to the next near the camera.
uniform float timeworn_spacing = 0.08;
uniform float timeworn_meters_per_unit = 1.0;
uniform float timeworn_neglect_height = 1.0;
uniform float timeworn_flowers = 0.0;
uniform int timeworn_land = 0;
// For each slot: how neglected its building is, and how far that has cleared the ground.
uniform sampler2D timeworn_buildings : filter_nearest, hint_default_black;
group_uniforms;

struct TimewornBlade {
	// Global, as are the directions.
	vec3 root;
	vec3 ground_normal;
	vec3 lean;
	vec3 to_eye;
	// In meters.
	float height;
	float width;
	// The vertex's share of the length.
	float along;
	// Numbers of its own, from 0 to 1.
	vec3 own;
	// From lush (-1) to parched (1), by its clump.
	float tone;
	// How rank it has grown by a neglected wall, and how little of its own shape can be seen.
	float rank;
	float farness;
	// How much of the wind a wall keeps off it.
	float shelter;
	// How much of a stalk's head it has, and whether it is one of the short blades at another's root.
	float head;
	float companion;
	// How far a companion stands from the root, in meters.
	float spread;
	// For the triangle that shades the ground: its radius. For the others, -1.
	float root_shade;
};

// Rows slide onto their neighbors with distance, so that a coarser mesh takes over unseen.
float timeworn_merge_rows(float along, float away) {
	along = mix(along, floor(along * 4.0 + 0.01) / 4.0, timeworn_ramp(0.7, 1.0, away / TIMEWORN_FOUR_SEGMENTS));
	along = mix(along, floor(along * 2.0 + 0.01) / 2.0, timeworn_ramp(0.7, 1.0, away / TIMEWORN_TWO_SEGMENTS));
	return mix(along, floor(along + 0.01), timeworn_ramp(0.7, 1.0, away / TIMEWORN_ONE_SEGMENT));
}

// `custom` is its reach, its nearness to a wall or -1 under a building, that one's slot, and its tone.
TimewornBlade timeworn_find_blade(mat4 model, float own, vec4 custom, vec3 vertex) {
	TimewornBlade blade;
	blade.root = model[3].xyz;
	vec4 eye = timeworn_eyes[0];
	for (int index = 1; index < TIMEWORN_MAX_EYES; index++) {
		vec4 other = timeworn_eyes[index];
		eye = distance(other.xyz, blade.root) < distance(eye.xyz, blade.root) ? other : eye;
	}
	float meters = distance(eye.xyz, blade.root) * timeworn_meters_per_unit;
	float away = meters / timeworn_distances.x;
	blade.to_eye = (eye.xyz - blade.root) * timeworn_meters_per_unit;
	blade.ground_normal = normalize(model[1].xyz);
	blade.own = fract(own * vec3(1.0, 16.0, 93.0) + vertex.z * vec3(0.37, 0.61, 0.29) + vec3(0.0, 0.0, custom.x * 7.0));
	float turn = vertex.z * (1.7 + 0.8 * own);
	blade.lean = normalize(model[2].xyz) * cos(turn) + normalize(model[0].xyz) * sin(turn);
	blade.tone = custom.w;
	blade.companion = min(vertex.z, 1.0);
	blade.farness = timeworn_ramp(0.8, 7.0, away);
	blade.along = timeworn_merge_rows(vertex.y, away);

	vec2 building = texelFetch(timeworn_buildings, ivec2(int(custom.z + 0.5), 0), 0).rg;
	blade.shelter = 0.75 * timeworn_ramp(0.45, 0.9, custom.y);
	blade.rank = building.r * smoothstep(0.0, 0.85, custom.y);
	float shown = timeworn_ramp(custom.x, custom.x * 0.75, away) * (custom.y < 0.0 ? 1.0 - building.g : 1.0);
	float sunk = 1.0 - smoothstep(0.65, 1.0, meters / timeworn_distances.y);
	// Stalks come in drifts, of the clumps of one tone.
	bool is_stalk = vertex.z < 0.5 && blade.own.z < timeworn_flowers * (0.02 + 0.6 * timeworn_ridge(blade.tone - 0.3, 0.07) + 0.2 * blade.rank);
	blade.head = is_stalk ? timeworn_ramp(TIMEWORN_TWO_SEGMENTS * 0.8, TIMEWORN_TWO_SEGMENTS * 0.55, away) : 0.0;
	blade.height = timeworn_blade.y * length(model[1].xyz) * timeworn_meters_per_unit * TIMEWORN_LAND_LENGTHS[timeworn_land];
	blade.height *= mix(1.0, timeworn_neglect_height, blade.rank * (0.55 + 0.45 * blade.own.y)) * (is_stalk ? 1.3 : 1.0);
	blade.height *= 1.0 + 0.25 * blade.farness;
	blade.height *= mix(1.0, mix(0.5, 1.0, timeworn_ramp(1.0, 3.5, away)), blade.companion) * sqrt(shown) * sunk;
	blade.height = min(blade.height, length(model[2].xyz) * timeworn_meters_per_unit);
	// Those that are left cover as much as all did, from above too, and none gets too thin for a pixel.
	float steepness = abs(dot(blade.to_eye, blade.ground_normal)) / max(meters, 1e-3);
	float widening = 1.0 + max(away - 1.0, 0.0) * (0.55 + 2.0 * steepness);
	blade.width = timeworn_blade.x * (0.7 + 0.6 * blade.own.y + 0.5 * blade.rank) * widening;
	blade.width = min(max(blade.width, 1.3 * eye.w * meters), 3.0 * blade.width) * shown * min(sunk * 4.0, 1.0);
	// At an edge nothing may reach out over the bare ground.
	float inner = timeworn_ramp(0.6, 1.0, length(model[0].xyz) / length(model[1].xyz));
	float spacing = min(timeworn_spacing, 0.1) * inner;
	blade.spread = 0.45 * spacing * away * blade.companion;
	float root_shade = 1.45 * spacing * max(away, 1.0) * shown * sunk * timeworn_ramp(0.2, 0.12, timeworn_spacing);
	blade.root_shade = vertex.z > TIMEWORN_ROOT_SHADE - 0.5 ? root_shade * timeworn_ramp(1.0, 0.7, away / TIMEWORN_ONE_SEGMENT) : -1.0;
	return blade;
}

#endif
