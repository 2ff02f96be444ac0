// Glass dims with age, and lights up at night.
#ifndef TIMEWORN_GLASS_INCLUDED
#define TIMEWORN_GLASS_INCLUDED

#include "spot.gdshaderinc"
#include "style.gdshaderinc"

const float TIMEWORN_LIT_SHARE = 0.76;
// In meters.
const vec2 TIMEWORN_PANE_SIZE = vec2(0.41, 0.47);
const vec3 TIMEWORN_DUST = vec3(0.05, 0.049, 0.042);

// `place` runs from -1 to 1 across and up the window.
void timeworn_dim_glass(inout TimewornSurface surface, TimewornSpot spot, vec2 place, float wear) {
	float near_frame = timeworn_ramp(0.4, 1.0, max(abs(place.x), -place.y));
	float dust = min(wear * (0.7 + 0.35 * spot.streaks.g + 0.2 * spot.small.g + 0.3 * near_frame), 1.0);
	// Dust is opaque, so clear glass keeps no more of its own color than it showed before.
	float alpha = mix(surface.alpha, 1.0, 0.75 * dust);
	float kept = (1.0 - dust) * (1.0 - dust);
	vec3 dusty = min(TIMEWORN_DUST, surface.albedo) * (0.4 + dust * (0.3 + 0.4 * spot.streaks.g + 0.7 * near_frame));
	surface.albedo = mix(min(dusty, surface.albedo), surface.albedo, kept * surface.alpha / max(alpha, 1e-4));
	surface.alpha = alpha;
	surface.roughness = mix(surface.roughness, max(surface.roughness, 0.6), dust);
	surface.specular *= 1.0 - 0.5 * dust;
}

// How far `at` is outside a triangle round the origin whose first side faces `turn`.
float timeworn_shard(vec2 at, float turn) {
	vec3 angles = turn * TAU + vec3(0.0, 2.4, 4.1);
	vec3 sides = at.x * cos(angles) + at.y * sin(angles);
	return max(sides.x, max(sides.y, sides.z));
}

// The value of `missing` at which the glass of a mesh with no bake has all broken.
float timeworn_unbaked_glass(float seed) {
	return 0.3 + 0.7 * fract(seed * TIMEWORN_SPREAD.x + 0.3);
}

// How far a window has broken, 0 to 1. It cracks over the second half of its life.
float timeworn_breakage(float broken_at, float missing) {
	return timeworn_ramp(max(0.5 * broken_at, broken_at - 0.25), broken_at, missing);
}

// Pane by pane, a jagged hole opens and leaves shards in the corners.
void timeworn_break_glass(inout TimewornSurface surface, TimewornSpot spot, float breakage) {
	vec2 cell = spot.uv / TIMEWORN_PANE_SIZE;
	float dice = timeworn_hash(floor(cell));
	float size = min(0.9 * (breakage - dice * 1.3), 0.26 + 0.3 * dice);
	vec2 at = fract(cell) - 0.3 - 0.4 * fract(dice * vec2(7.0, 13.0));
	float outside = min(timeworn_shard(at, dice * 5.0), timeworn_shard(at, dice * 5.0 + 0.13) * 1.4) - size;
	float blur = spot.pixel / TIMEWORN_PANE_SIZE.x;
	float shows = clamp(size * 30.0, 0.0, 1.0);
	float hole = timeworn_ramp(blur, 0.0, outside) * shows;
	// The broken edge catches the light.
	surface.albedo += 0.06 * shows * timeworn_ridge(outside - blur, 0.02 + blur) * 0.02 / (0.02 + blur);
	surface.albedo *= 1.0 - 0.92 * hole;
	surface.alpha *= 1.0 - hole;
	surface.specular *= 1.0 - hole;
	surface.metallic *= 1.0 - hole;
}

void timeworn_light_glass(inout TimewornSurface surface, TimewornSpot spot, vec2 place, float glow, vec2 shift, float time) {
	// Steps of the golden ratio spread the dark windows evenly, however few there are.
	float window = floor(spot.own * 255.0 + 0.5);
	if (fract(window * 0.618 + shift.x + shift.y + 0.2) > TIMEWORN_LIT_SHARE) {
		return;
	}
	vec2 dice = fract(window * TIMEWORN_SPREAD + shift + 0.4);
	vec3 lamp = TIMEWORN_LINEAR(timeworn_glow_color) * mix(vec3(1.0, 0.66, 0.42), vec3(1.0, 1.2, 1.6), dice.x);
	float beat = time * (0.8 + 0.7 * dice.y) + 40.0 * dice.x;
	float flicker = 1.0 + 0.07 * sin(beat * 5.3) + 0.05 * sin(beat * 12.7) + 0.06 * sin(beat * 1.9);
	// The lamp stands low in the room and to one side, and its light reddens away from it.
	float near = timeworn_ramp(1.9, 0.0, distance(place, vec2(dice.y - 0.5, -0.55)));
	lamp *= mix(vec3(0.3, 0.2, 0.12), vec3(1.0), near * near) * (0.88 + 0.24 * spot.streaks.g);
	float alpha = mix(surface.alpha, 1.0, 0.9 * min(glow * 3.0, 1.0));
	surface.albedo *= surface.alpha / max(alpha, 1e-4);
	surface.alpha = alpha;
	surface.emission += lamp * flicker * glow * timeworn_glow_energy * (0.65 + 0.6 * dice.y);
}

#endif
