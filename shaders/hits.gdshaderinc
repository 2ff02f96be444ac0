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
const vec2 TIMEWORN_PIT = vec2(0.045, 0.3);

// `bits` are `timeworn_hit_bits`. `position` and `normal` are in the building's space.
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
	float ragged = spot.small.r + 0.5 * spot.small.g - 0.75;
	float radius = clamp(0.7 * nearest.w, TIMEWORN_PIT.x, TIMEWORN_PIT.y);
	float pit = 1.0 - away / radius + 0.9 * ragged;
	// Round a large hit, the face has come off in flakes.
	float flakes = (near * (0.7 + 1.3 * harm) - 0.4 + 0.5 * ragged + 0.5 * (spot.large.r - 0.5)) * 0.5 - timeworn_ramp(0.4, 0.15, nearest.w);
	float depth = max(pit * radius, 0.3 * flakes);
	float chipped = timeworn_ramp(0.0, 0.003 + spot.pixel, depth);
	float luma = timeworn_luma(surface.albedo);
	vec3 bare = mix(surface.albedo, vec3(1.06, 1.0, 0.88) * (0.1 + 0.55 * luma), spot.kind == TIMEWORN_BRICK ? 0.35 : 0.8);
	bare = spot.kind == TIMEWORN_WOOD ? vec3(0.3, 0.2, 0.11) * (0.4 + spot.grain.g) : bare;
	bare *= (0.65 + 0.7 * spot.small.g) * (1.0 - 0.75 * timeworn_ramp(0.3, 0.8, pit)) * (1.0 - 0.45 * timeworn_ramp(0.012 + spot.pixel, 0.0, depth));
	float turn = (atan(offset.y, offset.x + 1e-6) / TAU + 0.5) * 11.0 + 0.9 * spot.large.g + 0.45 * spot.small.r * min(away * 3.0, 1.0);
	float length_of = 0.75 * timeworn_hash(vec2(mod(floor(turn), 11.0), 3.0));
	float radial = bits.y == 0 ? 1.0 : abs(fract(turn) - 0.5) * away * 0.57;
	float width = 0.016 * min(0.25 + harm, 1.0) * timeworn_ramp(length_of, 1.0, near + 0.35 * harm);
	float cracks = timeworn_ramp(width + spot.pixel, 0.0, radial) * min(2.0 * width / (spot.pixel + 1e-4), 1.0);
	cracks = max(cracks, timeworn_ramp(0.012 + spot.pixel, 0.0, spot.large.b) * timeworn_ramp(0.1, 0.35, near) * min(2.0 * harm, 1.0));
	cracks *= float(spot.kind != TIMEWORN_METAL && spot.kind != TIMEWORN_CLOTH) * min(near * 6.0, 1.0);
	surface.albedo = mix(surface.albedo, vec3(0.25 * (0.5 + luma)), 0.25 * near * near);
	surface.albedo = mix(surface.albedo, bare, chipped) * (1.0 - 0.8 * cracks);
	surface.slope += chipped * ((spot.small.rg - 0.5) * 1.4 + outward * timeworn_ramp(0.0, 0.2, pit));
	surface.roughness = mix(surface.roughness, 1.0, chipped);
	surface.relief *= 1.0 - 0.7 * chipped;
}

#endif
