// Moss, outdoors, on damp, shaded and upward faces.
#ifndef TIMEWORN_MOSS_INCLUDED
#define TIMEWORN_MOSS_INCLUDED

#include "baked.gdshaderinc"
#include "noise.gdshaderinc"
#include "spot.gdshaderinc"
#include "style.gdshaderinc"

// One repeat of the noise in the tufts, in meters.
const float TIMEWORN_TUFT_SIZE = 0.53;

bool timeworn_grows_moss(int kind) {
	return kind != TIMEWORN_CLOTH && kind != TIMEWORN_PLANT && kind != TIMEWORN_UNKNOWN;
}

void timeworn_moss(inout TimewornSurface surface, TimewornSpot spot, float vine) {
	float upward = timeworn_ramp(0.15, spot.kind == TIMEWORN_ROOF ? 0.55 : 0.8, spot.normal.y);
	// The north is -Z.
	float shade = 0.5 * (1.0 - spot.exposure) + 0.25 - 0.25 * spot.normal.z;
	// On a floor it needs a corner to start from; on a wall it needs the damp.
	float suits = (0.66 - 0.36 * upward) * spot.damp + upward * (0.26 + 0.42 * spot.crevice)
			+ 0.12 * spot.crevice + 0.2 * shade + 0.14 * spot.drip * spot.streaks.r - 0.1 * spot.edge;
	float clumps = 0.2 * spot.large.r + 0.14 * spot.large.g + 0.18 * spot.small.g - 0.12 * spot.small.a + 0.035;
	// In a textured wall the joints are the dark parts, and they fill first.
	float luma = timeworn_luma(surface.albedo);
	clumps += (spot.lightness > 0.0 ? 0.04 + 0.1 * spot.joint : 0.1 * timeworn_ramp(0.2, 0.0, luma)) - 0.09 + (spot.kind == TIMEWORN_ROOF && spot.lightness > 0.0 ? 0.25 : 0.1) * spot.zone;
	float depth = suits + clumps - (1.26 - 0.66 * vine) - (spot.kind == TIMEWORN_METAL ? 0.25 : 0.0);
	if (depth < -0.16) {
		return;
	}
	float allowed = spot.outdoors * min(vine * 8.0, 1.0) * timeworn_ramp(-0.6, -0.2, spot.normal.y);
	vec3 moss = TIMEWORN_LINEAR(timeworn_moss_color);
	// A dark film of algae goes ahead of the cushions, and is all that a wall can hold at first.
	float film = 0.62 * timeworn_ramp(-0.16, 0.05, depth) * allowed;
	surface.albedo = mix(surface.albedo, moss * (0.3 + 1.7 * luma), film);
	depth -= (spot.kind == TIMEWORN_WOOD ? 0.35 : 0.08) * (1.0 - upward);
	if (depth < -0.04) {
		return;
	}
	vec4 tufts = timeworn_noise(spot.uv / TIMEWORN_TUFT_SIZE, timeworn_level(0.5 * spot.pixel / TIMEWORN_TUFT_SIZE));
	float cover = timeworn_ramp(0.0, 0.025, depth + 0.04 - 0.08 * tufts.a - 0.05 * tufts.g) * allowed;
	float thick = timeworn_ramp(0.0, 0.22, depth) * (1.0 - 0.4 * spot.small.a);
	// Brown at its rim, and yellower where it dries.
	moss *= mix(vec3(0.62, 0.55, 0.5), vec3(0.8 + 0.5 * spot.large.g, 1.05, 0.9), thick) * (1.15 - 0.75 * tufts.a + 0.35 * tufts.g);
	surface.albedo = mix(surface.albedo, moss, cover * 0.94);
	surface.slope *= 1.0 - cover;
	surface.roughness = mix(surface.roughness, 1.0, cover);
	surface.metallic *= 1.0 - cover;
	surface.specular *= 1.0 - 0.6 * cover;
	surface.relief *= 1.0 - 0.6 * cover;
}

#endif
