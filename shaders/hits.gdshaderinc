// The marks of hits on a part that has held: pits, chips and cracks.
#ifndef TIMEWORN_HITS_INCLUDED
#define TIMEWORN_HITS_INCLUDED

#include "baked.gdshaderinc"
#include "damage.gdshaderinc"
#include "noise.gdshaderinc"
#include "spot.gdshaderinc"

// Cracks run this many meters past a hit, at most.
const float TIMEWORN_CRACK_REACH = 0.9;
// A pit is at least and at most this many meters from its middle to its rim.
const vec2 TIMEWORN_PIT = vec2(0.07, 0.24);

// `bits` are the first two of `timeworn_event_bits`. `position` and `normal` are in the building's space.
void timeworn_show_hits(inout TimewornSurface surface, TimewornSpot spot, ivec2 bits, vec3 position, vec3 normal) {
	float harm = float(bits.x & 127) / 127.0;
	// An old hit is no longer known, and has cracked all of the part.
	vec4 nearest = vec4(0.0, 0.0, 0.0, 1.0);
	float least = 9.0;
	for (int numbers = bits.y; numbers != 0; numbers >>= 7) {
		vec4 hit = timeworn_damage_row((bits.x >> 7) + 4 * (max(numbers & 127, 1) - 1));
		float own = distance(position, hit.xyz) / (hit.w + min(0.12 + hit.w, TIMEWORN_CRACK_REACH));
		nearest = own < least ? vec4(position - hit.xyz, hit.w) : nearest;
		least = min(least, own);
	}
	float near = bits.y == 0 ? 0.3 * harm : timeworn_ramp(1.0, 0.0, least);
	float away = bits.y == 0 ? 9.0 : length(nearest.xyz);
	vec2 offset = painted_uv(nearest.xyz, painted_face(position, normal));
	vec2 outward = offset / (length(offset) + 1e-5);
	bool is_wood = spot.kind == TIMEWORN_WOOD;
	float ragged = is_wood ? 1.3 * (spot.grain.r - 0.5) : 0.7 * spot.large.r + 0.3 * spot.small.r - 0.5;
	float radius = clamp(0.9 * nearest.w, TIMEWORN_PIT.x, TIMEWORN_PIT.y) * (0.5 + 0.5 * min(4.0 * harm + timeworn_ramp(0.3, 0.1, nearest.w), 1.0));
	float pit = 1.0 - away / radius + 0.7 * (spot.small.r - 0.5) + 0.6 * ragged;
	// Round a large hit, the face has come off in a few flakes.
	float flakes = near * (0.8 + 0.8 * harm) - 0.55 + 0.9 * ragged - timeworn_ramp(0.6, 0.25, nearest.w);
	float depth = max(pit * radius, 0.25 * flakes);
	float chipped = timeworn_ramp(0.0, 0.002 + 0.5 * spot.pixel, depth);
	float luma = timeworn_luma(surface.albedo);
	vec3 bare = mix(surface.albedo * 1.2, vec3(1.08, 1.0, 0.86) * (0.14 + 0.35 * luma), spot.kind == TIMEWORN_BRICK ? 0.3 : 0.85);
	bare = is_wood ? vec3(0.25, 0.19, 0.125) * (0.55 + 0.7 * spot.grain.g) : bare * (0.85 + 0.3 * spot.small.g);
	bare *= (1.0 - 0.85 * timeworn_ramp(0.35, 0.65, pit)) * (1.0 - 0.4 * timeworn_ramp(0.01 + spot.pixel, 0.0, depth));
	float turn = (atan(offset.y, offset.x + 1e-6) / TAU + 0.5) * 9.0 + 1.2 * spot.large.g + 0.3 * spot.small.r * min(away * 3.0, 1.0);
	float ends_at = 0.6 * timeworn_hash(vec2(mod(floor(turn), 9.0), 3.0));
	float radial = bits.y == 0 || is_wood ? 1.0 : abs(fract(turn) - 0.5) * away * 0.7;
	float width = 0.02 * min(0.3 + 1.5 * harm, 1.0) * timeworn_ramp(ends_at, ends_at + 0.5, near + 0.25 * harm * min(near * 6.0, 1.0));
	float cracks = timeworn_ramp(width + 0.6 * spot.pixel, 0.0, radial) * min(3.0 * width / (spot.pixel + 1e-4), 1.0);
	float split = is_wood ? spot.grain.b * 0.25 : spot.large.b;
	cracks = max(cracks, timeworn_ramp(0.012 + spot.pixel, 0.0, split) * timeworn_ramp(0.08, 0.3, near) * min(2.0 * harm, 1.0));
	cracks *= float(spot.kind != TIMEWORN_METAL && spot.kind != TIMEWORN_CLOTH);
	// The dust that it has thrown over the wall.
	surface.albedo = mix(surface.albedo, vec3(1.06, 1.0, 0.9) * (0.12 + 0.45 * luma), 0.55 * near * (0.4 + 0.6 * spot.large.g));
	surface.albedo = mix(surface.albedo, bare, chipped) * (1.0 - 0.85 * cracks);
	surface.slope += chipped * ((spot.small.rg - 0.5) * 0.5 + 0.8 * outward * timeworn_ramp(0.0, 0.2, pit));
	surface.roughness = mix(surface.roughness, 1.0, chipped);
	surface.relief *= 1.0 - 0.7 * chipped;
}

#endif
