// The noise that breaks the aging up. rust/core/src/noise/patterns.rs makes the image.
#ifndef TIMEWORN_NOISE_INCLUDED
#define TIMEWORN_NOISE_INCLUDED

#include "baked.gdshaderinc"
#include "painted_projection.gdshaderinc"
#include "spot.gdshaderinc"

// One repeat of the image at each size, in meters. No one is a multiple of another.
const float TIMEWORN_LARGE_SIZE = 8.3;
const float TIMEWORN_SMALL_SIZE = 1.27;
const vec2 TIMEWORN_STREAK_SIZE = vec2(3.1, 47.0);
const vec2 TIMEWORN_GRAIN_SIZE = vec2(17.0, 0.83);

group_uniforms set_by_timeworn;
uniform sampler2D timeworn_noise : hint_default_white, filter_linear_mipmap, repeat_enable;
group_uniforms;

void timeworn_read_noise(inout TimewornSpot spot, float seed) {
	vec2 shift = fract(seed * vec2(0.7549, 0.5698));
	spot.large = texture(timeworn_noise, spot.uv / TIMEWORN_LARGE_SIZE + shift);
	vec2 turned = vec2(0.8 * spot.uv.x + 0.6 * spot.uv.y, 0.8 * spot.uv.y - 0.6 * spot.uv.x);
	spot.small = texture(timeworn_noise, turned / TIMEWORN_SMALL_SIZE + shift);
	spot.streaks = texture(timeworn_noise, spot.uv / TIMEWORN_STREAK_SIZE + shift);
}

// `position` and `normal` are in the building's space, in which the bake measured the grain's step.
vec4 timeworn_read_grain(vec3 position, vec3 normal, int grain_step, float own) {
	float angle = float(grain_step) * PI / float(TIMEWORN_GRAIN_STEPS);
	vec2 along = vec2(cos(angle), sin(angle));
	vec2 uv = painted_uv(position, painted_face(position, normal));
	return texture(timeworn_noise, vec2(dot(uv, along), uv.y * along.x - uv.x * along.y) / TIMEWORN_GRAIN_SIZE + own);
}

#endif
