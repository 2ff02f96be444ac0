// What a fall leaves: how high the heaps are, where pieces hang or lie, and where the sky comes in.
// The layout is that of rust/core/src/bake/table.rs, and the sums are those of parts/aftermath.
#ifndef TIMEWORN_DEBRIS_INCLUDED
#define TIMEWORN_DEBRIS_INCLUDED

#include "baked.gdshaderinc"
#include "spot.gdshaderinc"

// Heaps have no height at the first of these values of `missing`, and are stored for the others.
const float TIMEWORN_FIRST_STAGE = 0.12;
const vec4 TIMEWORN_STAGES = vec4(0.3, 0.47, 0.65, 1.0);
const float TIMEWORN_HINGE_SPAN = 0.07;
const float TIMEWORN_BEND_LENGTH = 1.3;
const float TIMEWORN_LATEST_SKY = 1.5;
const int TIMEWORN_POSE_TEXELS = 16;
// The bit of a face's marks that rubble has, and what has fallen.
const int TIMEWORN_DUSTED = 262144;

group_uniforms set_by_timeworn;
// Where the pose numbers, the poses and the nodes start, and how many poses an order has room for.
uniform ivec4 timeworn_debris_layout = ivec4(0);
uniform float timeworn_height_step = 0.0;
group_uniforms;

// A rigid motion in the building's space.
struct TimewornPose {
	bool shows;
	// Whether it lies on the ground, and no longer hangs on the building.
	bool lies;
	vec4 rotation;
	vec3 shift;
	float scale;
	// For metal that bends: its pivot, and half of its angle.
	vec4 bend;
};

vec3 timeworn_rotated(vec4 rotation, vec3 vector) {
	return vector + 2.0 * cross(rotation.xyz, cross(rotation.xyz, vector) + rotation.w * vector);
}

// Near its hinge, metal is turned back.
vec3 timeworn_bent(TimewornPose pose, vec3 position) {
	if (pose.bend.w < 1e-4) {
		return position;
	}
	vec3 axis = normalize(pose.rotation.xyz);
	float back = pose.bend.w * (min(length(cross(position - pose.bend.xyz, axis)) / TIMEWORN_BEND_LENGTH, 1.0) - 1.0);
	return pose.bend.xyz + timeworn_rotated(vec4(axis * sin(back), cos(back)), position - pose.bend.xyz);
}

vec4 timeworn_node_texel(int node, int order, int which) {
	return timeworn_record_texel(timeworn_texel_place(timeworn_debris_layout.z + (node * TIMEWORN_ORDERS + order) * 2 + which), 0);
}

// In steps, plus one. It is 0 where no heap is near.
float timeworn_heap_steps(int node, int order, float missing) {
	vec4 steps = timeworn_node_texel(node, order, 0) * 255.0;
	vec4 starts = vec4(TIMEWORN_FIRST_STAGE, TIMEWORN_STAGES.xyz);
	return dot(steps - vec4(0.0, steps.xyz), clamp((missing - starts) / (TIMEWORN_STAGES - starts), 0.0, 1.0));
}

float timeworn_heap_height(int node, int order, float missing) {
	return max(timeworn_heap_steps(node, order, missing) - 1.0, 0.0) * timeworn_height_step;
}

// How much of the sky an added face sees. `node` has a half added if no floor is over the face.
float timeworn_sky(float node, int order, float missing) {
	vec2 times = timeworn_node_texel(int(node), order, 1).xy * TIMEWORN_LATEST_SKY;
	return timeworn_height_step > 0.0 ? timeworn_ramp(-0.55, 0.05, missing - (fract(node) > 0.25 ? times.x : times.y)) : 1.0;
}

// For a part that has gone.
TimewornPose timeworn_find_pose(int part, int order, float missing) {
	vec4 numbers = timeworn_record_texel(timeworn_texel_place(timeworn_debris_layout.x + part * (TIMEWORN_ORDERS / 4) + order / 4), 0);
	int number = int(numbers[order & 3] * 255.0 + 0.5) - 1;
	TimewornPose pose = TimewornPose(number >= 0, false, vec4(0.0, 0.0, 0.0, 1.0), vec3(0.0), 1.0, vec4(0.0));
	if (!pose.shows) {
		return pose;
	}
	int first = timeworn_debris_layout.y + (order * timeworn_debris_layout.w + number) * TIMEWORN_POSE_TEXELS;
	vec4 turn = timeworn_row_at(timeworn_texel_place(first + 4));
	pose.lies = missing > turn.w;
	// Its pivot and when it starts to turn, negative if it bends; or its shift and its node.
	vec4 place = timeworn_row_at(timeworn_texel_place(first + (pose.lies ? 12 : 0)));
	if (pose.lies) {
		pose.shows = place.w >= 0.0;
		pose.rotation = timeworn_row_at(timeworn_texel_place(first + 8));
		pose.shift = place.xyz + vec3(0.0, timeworn_heap_height(int(max(place.w, 0.0)), order, missing), 0.0);
	} else {
		float angle = length(turn.xyz);
		float half_turn = 0.5 * angle * smoothstep(abs(place.w), abs(place.w) + TIMEWORN_HINGE_SPAN, missing);
		pose.bend = vec4(place.xyz, place.w < 0.0 ? half_turn : 0.0);
		pose.rotation = vec4(turn.xyz / max(angle, 1e-6) * sin(half_turn), cos(half_turn));
		pose.shift = place.xyz - timeworn_rotated(pose.rotation, place.xyz);
	}
	return pose;
}

#endif
