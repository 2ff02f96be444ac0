// Grime: in crevices, in streaks under sills and eaves, and rising from the ground.
#ifndef TIMEWORN_GRIME_INCLUDED
#define TIMEWORN_GRIME_INCLUDED

#include "baked.gdshaderinc"
#include "spot.gdshaderinc"
#include "style.gdshaderinc"

// The drip field falls in a straight line down the wall, so a level for each column is a length.
float timeworn_streak(TimewornSpot spot, float grime) {
	float column = mix(spot.streaks.g, spot.streaks.r, 0.4);
	float ends_at = 0.8 - column * column * (0.35 + 0.6 * grime);
	return timeworn_ramp(0.0, 0.42, spot.drip - max(ends_at, 0.0)) * (0.55 + 0.45 * spot.streaks.r);
}

void timeworn_grime(inout TimewornSurface surface, TimewornSpot spot, float grime) {
	float cloud = mix(spot.large.g, spot.small.g, 0.35) - 0.5;
	float in_crevice = timeworn_ramp(0.5 - 0.35 * grime, 1.0, spot.crevice * (1.0 + cloud)) * (1.0 - 0.7 * spot.edge);
	float tide = spot.damp + 0.22 * cloud + 0.1 * (spot.streaks.g - 0.5) - (0.92 - 0.6 * grime);
	float rising = 0.22 * timeworn_ramp(0.0, 0.04, tide) + 0.6 * timeworn_ramp(0.0, 0.55, tide);
	float streak = timeworn_streak(spot, grime) * (spot.kind == TIMEWORN_ROOF ? 0.5 : 1.0);
	float clean = (1.0 - 0.7 * in_crevice) * (1.0 - rising * 0.8) * (1.0 - 0.95 * streak);
	float dirt = (1.0 - clean) * min(grime * 2.2, 0.7 + 0.3 * grime);
	// A film, not a paint: what is under it still shows.
	vec3 film = TIMEWORN_LINEAR(timeworn_grime_color) * (0.22 + 1.3 * timeworn_luma(surface.albedo));
	surface.albedo = mix(surface.albedo, film, dirt);
	surface.roughness = mix(surface.roughness, 1.0, dirt);
}

#endif
