// The noise that breaks the aging up. rust/core/src/noise/patterns.rs makes the image.
#ifndef TIMEWORN_NOISE_INCLUDED
#define TIMEWORN_NOISE_INCLUDED

#include "spot.gdshaderinc"

// One repeat of the image at each size, in meters. No one is a multiple of another.
const float TIMEWORN_LARGE_SIZE = 6.1;
const float TIMEWORN_SMALL_SIZE = 1.27;
const vec2 TIMEWORN_STREAK_SIZE = vec2(1.9, 43.0);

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

#endif
