// Grime: in crevices, in streaks under sills and eaves, rising from the ground, and as dust indoors.
#ifndef TIMEWORN_GRIME_INCLUDED
#define TIMEWORN_GRIME_INCLUDED

#include "baked.gdshaderinc"
#include "spot.gdshaderinc"
#include "style.gdshaderinc"

// How far dust darkens a room. Ambient light reaches indoors at full strength, so without it a
// window that has lost its glass would look walled up.
const float TIMEWORN_ROOM_DUST = 0.7;

// The drip field falls in a straight line down the wall, so a level for each column is a length.
float timeworn_streak(TimewornSpot spot, float grime) {
	// Broad runs with fine lines in them, frayed a little so that they aren't ruled.
	float run = mix(spot.streaks.r, spot.streaks.g, 0.45);
	float ends_at = 0.96 - 0.16 * grime - run * (0.2 + 0.8 * run) * (0.9 + 0.25 * grime) + 0.22 * (spot.large.g - 0.5);
	float reach = timeworn_ramp(0.0, 0.42, spot.drip - max(ends_at, 0.0));
	// Darkest at the ledge.
	reach *= 0.45 + 0.55 * spot.drip;
	return reach * (0.3 + 0.4 * spot.streaks.g + 0.5 * spot.streaks.a) * (0.8 + 0.3 * spot.small.g);
}

void timeworn_grime(inout TimewornSurface surface, TimewornSpot spot, float grime) {
	float cloud = mix(spot.large.g, spot.small.g, 0.35) - 0.5;
	float in_crevice = timeworn_ramp(0.6 - 0.52 * grime, 0.95, spot.crevice * (1.0 + 0.9 * cloud)) * (1.0 - 0.8 * spot.edge);
	float tide = spot.damp * (0.85 + 0.35 * spot.zone) + 0.2 * cloud + 0.14 * (spot.streaks.r - 0.5) - (0.98 - 0.7 * grime);
	float rising = 0.2 * timeworn_ramp(0.0, 0.05, tide) + 0.62 * timeworn_ramp(0.0, 0.45, tide);
	float streak = timeworn_streak(spot, grime) * (spot.kind == TIMEWORN_ROOF ? 0.7 : 1.0) * (0.8 + 0.5 * spot.zone);
	float clean = (1.0 - 0.75 * in_crevice) * (1.0 - rising * 0.8) * (1.0 - min(streak, 0.4 + 0.4 * grime));
	float dirt = (1.0 - clean) * min(grime * 2.2, 0.75 + 0.25 * grime);
	dirt *= spot.kind == TIMEWORN_UNKNOWN ? 0.7 : 1.0;
	// A film, not a paint: what is under it still shows.
	vec3 film = TIMEWORN_LINEAR(timeworn_grime_color) * (0.22 + 1.3 * timeworn_luma(surface.albedo));
	surface.albedo = mix(surface.albedo, film, dirt) * (1.0 - TIMEWORN_ROOM_DUST * smoothstep(0.15, 0.8, grime) * spot.room);
	surface.roughness = mix(surface.roughness, 1.0, dirt);
}

#endif
