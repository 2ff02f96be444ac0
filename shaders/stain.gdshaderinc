// A thin, fleshy stain that creeps out from the wettest spots, its veins first.
#ifndef TIMEWORN_STAIN_INCLUDED
#define TIMEWORN_STAIN_INCLUDED

#include "spot.gdshaderinc"
#include "style.gdshaderinc"

void timeworn_stain(inout TimewornSurface surface, TimewornSpot spot, float stain) {
	float wetness = max(spot.damp, 0.6 * spot.drip * spot.drip) + 0.15 * spot.crevice;
	float depth = wetness + 0.36 * spot.large.g + 0.1 * spot.small.g - (1.4 - 1.0 * stain);
	float allowed = min(stain * 10.0, 1.0);
	float blur = spot.pixel * 2.5;
	float vein = max(timeworn_ramp(0.05 + blur, 0.0, spot.small.b) * 0.05 / (0.05 + blur),
			timeworn_ramp(0.035 + blur * 0.2, 0.008, spot.large.b));
	vein *= timeworn_ramp(-0.16, 0.02, depth) * allowed;
	float skin = timeworn_ramp(0.0, 0.025, depth) * allowed;
	float thick = timeworn_ramp(0.0, 0.5, depth);
	vec3 flesh = TIMEWORN_LINEAR(timeworn_stain_color);
	vec3 film = flesh * (0.35 + 0.9 * sqrt(timeworn_luma(surface.albedo))) * (1.15 - 0.45 * spot.small.a * thick);
	surface.albedo = mix(surface.albedo, film, skin * (0.5 + 0.35 * thick));
	surface.albedo = mix(surface.albedo, flesh * flesh * 0.6, 0.7 * vein);
	surface.slope = mix(surface.slope, -0.006 * thick * timeworn_gradient(spot, spot.small.a), skin);
	surface.roughness = mix(surface.roughness, 0.38, skin);
	surface.metallic *= 1.0 - skin;
}

#endif
