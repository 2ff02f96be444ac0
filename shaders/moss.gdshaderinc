// Moss, outdoors, on damp, shaded and upward faces.
#ifndef TIMEWORN_MOSS_INCLUDED
#define TIMEWORN_MOSS_INCLUDED

#include "baked.gdshaderinc"
#include "spot.gdshaderinc"
#include "style.gdshaderinc"

// In meters.
const float TIMEWORN_MOSS_THICKNESS = 0.012;

void timeworn_moss(inout TimewornSurface surface, TimewornSpot spot, float vine) {
	float upward = timeworn_ramp(0.15, 0.8, spot.normal.y);
	// The north is -Z.
	float shade = 0.5 * (1.0 - spot.exposure) + 0.25 - 0.25 * spot.normal.z;
	float suits = 0.62 * spot.damp + upward * (0.2 + 0.3 * spot.crevice) + 0.12 * spot.crevice
			+ 0.16 * shade + 0.12 * spot.drip * spot.streaks.g - 0.12 * spot.edge;
	float clumps = 0.42 * spot.large.g + 0.2 * spot.small.g - 0.1 * spot.small.a;
	float depth = suits + clumps - (1.36 - 0.72 * vine) - (spot.kind == TIMEWORN_METAL ? 0.25 : 0.0);
	float allowed = spot.outdoors * min(vine * 8.0, 1.0) * timeworn_ramp(-0.6, -0.2, spot.normal.y);
	vec3 moss = TIMEWORN_LINEAR(timeworn_moss_color);
	// A green film of algae goes ahead of the cushions, and is all that a wall can hold at first.
	float film = 0.5 * timeworn_ramp(-0.14, 0.06, depth) * allowed;
	surface.albedo = mix(surface.albedo, moss * (0.35 + 2.0 * timeworn_luma(surface.albedo)), film);
	float cover = timeworn_ramp(0.0, 0.05, depth - 0.08 * (1.0 - upward)) * allowed;
	float thick = timeworn_ramp(0.0, 0.2, depth) * (1.0 - 0.6 * spot.small.a);
	moss *= mix(vec3(0.5, 0.55, 0.6), vec3(1.35, 1.25, 0.8), thick * (0.4 + 0.6 * spot.small.r));
	surface.albedo = mix(surface.albedo, moss, cover * 0.94);
	surface.height = mix(surface.height, TIMEWORN_MOSS_THICKNESS * thick, cover);
	surface.roughness = mix(surface.roughness, 1.0, cover);
	surface.metallic *= 1.0 - cover;
	surface.specular *= 1.0 - 0.8 * cover;
	surface.relief *= 1.0 - 0.6 * cover;
}

#endif
