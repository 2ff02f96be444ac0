// A thin, fleshy stain that creeps out from the wettest spots, its veins first.
#ifndef TIMEWORN_STAIN_INCLUDED
#define TIMEWORN_STAIN_INCLUDED

#include "spot.gdshaderinc"
#include "style.gdshaderinc"

// The wetness score, by which vines root too.
const float TIMEWORN_WETNESS_PER_DAMP = 0.62;
const float TIMEWORN_DAMP_PER_DRIP = 0.85;
const float TIMEWORN_WETNESS_PER_CREVICE = 0.3;

float timeworn_wetness(TimewornSpot spot) {
	return TIMEWORN_WETNESS_PER_DAMP * max(spot.damp, TIMEWORN_DAMP_PER_DRIP * spot.drip * spot.drip)
			+ TIMEWORN_WETNESS_PER_CREVICE * spot.crevice;
}

void timeworn_stain(inout TimewornSurface surface, TimewornSpot spot, float stain) {
	float depth = timeworn_wetness(spot) + 0.62 * spot.large.r + 0.08 * spot.small.r - (1.42 - 0.85 * stain);
	float allowed = min(stain * 10.0, 1.0);
	float blur = spot.pixel * 2.5;
	float thick = timeworn_ramp(0.0, 0.45, depth);
	float fine = timeworn_ramp(0.05 + blur, 0.0, spot.small.b) * 0.04 / (0.05 + blur) * timeworn_ramp(-0.1, 0.02, depth);
	// The thick veins taper to nothing ahead of the skin.
	float girth = 0.04 * timeworn_ramp(-0.12, 0.2, depth);
	float vein = max(fine, timeworn_ramp(girth + 0.004 + blur * 0.2, 0.0, spot.large.b) * min(girth * 60.0, 1.0)) * allowed;
	float skin = timeworn_ramp(-0.03, 0.08, depth) * allowed;
	vec3 flesh = TIMEWORN_LINEAR(timeworn_stain_color);
	vec3 deep = flesh * mix(flesh, vec3(0.4), 0.55) * 0.6;
	// Pallid blisters with dark folds between them.
	vec3 film = mix(mix(flesh, sqrt(flesh), 0.35), deep, spot.small.a * (0.3 + 0.6 * thick) + 0.1 * spot.crevice);
	film *= 0.4 + 0.9 * sqrt(timeworn_luma(surface.albedo));
	surface.albedo = mix(surface.albedo, film, skin * (0.36 + 0.5 * thick));
	surface.albedo = mix(surface.albedo, deep, 0.8 * vein);
	vec2 swelling = -0.012 * (0.4 + thick) * timeworn_gradient(spot, spot.small.a) - 0.25 * vein * timeworn_gradient(spot, spot.large.b);
	surface.slope = mix(surface.slope, clamp(swelling, -0.5, 0.5), max(skin, vein));
	surface.roughness = mix(surface.roughness, 0.3, max(skin, vein));
	surface.metallic *= 1.0 - skin;
	surface.specular *= 1.0 - 0.5 * skin;
}

#endif
