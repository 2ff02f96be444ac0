// The noise that breaks the aging up. rust/core/src/noise/patterns.rs makes the image.
#ifndef TIMEWORN_NOISE_INCLUDED
#define TIMEWORN_NOISE_INCLUDED

#include "baked.gdshaderinc"
#include "painted_projection.gdshaderinc"
#include "shared.gdshaderinc"
#include "spot.gdshaderinc"

// One repeat of the image at each size, in meters. No one is a multiple of another.
const float TIMEWORN_LARGE_SIZE = 8.3;
const float TIMEWORN_SMALL_SIZE = 1.27;
const vec2 TIMEWORN_STREAK_SIZE = vec2(3.1, 47.0);
const vec2 TIMEWORN_GRAIN_SIZE = vec2(17.0, 0.83);

// The nearest mip level for a read in which a pixel covers `share` of the image. Blending two levels
// would double the cost, and the noise is smooth enough that the switch doesn't show.
float timeworn_level(float share) {
	return float((floatBitsToInt(max(share * TIMEWORN_SHARED_PIXELS, 1.0)) >> 23) - 127);
}

void timeworn_read_noise(inout TimewornSpot spot, vec2 shift) {
	vec2 turned = vec2(0.8 * spot.uv.x + 0.6 * spot.uv.y, 0.8 * spot.uv.y - 0.6 * spot.uv.x);
	vec2 small = turned / TIMEWORN_SMALL_SIZE + shift;
	vec2 large = spot.uv / TIMEWORN_LARGE_SIZE + shift;
	vec2 streaks = spot.uv / TIMEWORN_STREAK_SIZE + shift;
	float level = timeworn_level(spot.pixel / TIMEWORN_STREAK_SIZE.x);
	// Near walls fill the screen, and software renderers read a fixed level much faster.
	if (level == 0.0) {
		spot.large = timeworn_noise(large, 0.0);
		spot.small = timeworn_noise(small, 1.0);
		spot.streaks = timeworn_noise(streaks, 0.0);
	} else {
		spot.large = timeworn_noise(large, timeworn_level(spot.pixel / TIMEWORN_LARGE_SIZE));
		spot.small = timeworn_noise(small, level + 1.0);
		spot.streaks = timeworn_noise(streaks, level);
	}
}

// `position` and `normal` are in the building's space, in which the bake measured the grain's step.
vec4 timeworn_read_grain(vec3 position, vec3 normal, int grain_step, float own) {
	float angle = float(grain_step) * PI / float(TIMEWORN_GRAIN_STEPS);
	vec2 along = vec2(cos(angle), sin(angle));
	vec2 uv = painted_uv(position, painted_face(position, normal));
	uv = vec2(dot(uv, along), uv.y * along.x - uv.x * along.y) / TIMEWORN_GRAIN_SIZE + own;
	return texture(timeworn_shared, TIMEWORN_NOISE_AT(uv));
}

#endif
