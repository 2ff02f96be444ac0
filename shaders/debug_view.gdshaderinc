// Shows what the bake found, for AgedBuilding.debug_view.
#ifndef TIMEWORN_DEBUG_VIEW_INCLUDED
#define TIMEWORN_DEBUG_VIEW_INCLUDED

#include "baked.gdshaderinc"
#include "stain.gdshaderinc"

uniform int timeworn_debug_view = 0;
uniform vec3 timeworn_kind_colors[13];
// Two rows for each of 32 doors: its sill and its width, and its normal and its height.
uniform vec4 timeworn_doors[64];

// How far before and behind a door's sill its color reaches, in meters.
const float TIMEWORN_DOOR_DEPTH = 0.45;

bool timeworn_is_door(vec3 position) {
	for (int row = 0; row < 64 && timeworn_doors[row].w > 0.0; row += 2) {
		vec3 offset = position - timeworn_doors[row].xyz;
		vec4 front = timeworn_doors[row + 1];
		float aside = dot(offset, cross(vec3(0.0, 1.0, 0.0), front.xyz));
		if (abs(aside) < timeworn_doors[row].w / 2.0 && abs(dot(offset, front.xyz)) < TIMEWORN_DOOR_DEPTH && offset.y > -0.05 && offset.y < front.w) {
			return true;
		}
	}
	return false;
}

// `position` is in the building's space.
vec3 timeworn_debug_color(TimewornSpot spot, int part, vec3 position) {
	if (timeworn_debug_view == 8) {
		return mix(vec3(0.03 + 0.02 * spot.normal.y), vec3(0.0, 0.45, 1.0), timeworn_wetness(spot));
	}
	if (timeworn_debug_view == 9) {
		vec3 rest = vec3(0.1 + 0.06 * dot(spot.normal, vec3(0.3, 0.8, 0.5))) * (1.0 - spot.crevice);
		return timeworn_is_door(position) ? vec3(1.0, 0.5, 0.0) : spot.kind == TIMEWORN_GLASS ? vec3(0.0, 1.0, 1.0) : rest;
	}
	if (timeworn_debug_view == 7) {
		// Sixteen levels a channel, far apart for parts in a row. No two of 4,095 parts look alike.
		int code = (part % 4095 + 1) * 1237 % 4096;
		return TIMEWORN_FROM_SRGB(vec3(ivec3(code, code >> 4, code >> 8) & ivec3(15)) / 15.0);
	}
	if (timeworn_debug_view == 1) {
		// Shaded, so that shapes of one kind can be told apart.
		float light = 0.76 + 0.24 * dot(normalize(spot.normal), vec3(-0.33, 0.66, 0.67));
		return timeworn_kind_colors[spot.kind] * light * light * (1.0 - 0.45 * spot.crevice);
	}
	float fields[5] = { spot.edge, spot.crevice, spot.exposure, spot.drip, spot.damp };
	float field = fields[clamp(timeworn_debug_view - 2, 0, 4)];
	return vec3(field * field);
}

#endif
