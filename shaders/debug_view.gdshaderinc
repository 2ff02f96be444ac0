// Shows what the bake found, for AgedBuilding.debug_view.
#ifndef TIMEWORN_DEBUG_VIEW_INCLUDED
#define TIMEWORN_DEBUG_VIEW_INCLUDED

#include "spot.gdshaderinc"

#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
#define TIMEWORN_FROM_SRGB(color) TIMEWORN_LINEAR(color)
#else
#define TIMEWORN_FROM_SRGB(color) timeworn_to_linear(color)
#endif

uniform int timeworn_debug_view = 0;

vec3 timeworn_debug_color(TimewornSpot spot, int part) {
	if (timeworn_debug_view == 7) {
		// Sixteen levels a channel, far apart for parts in a row. No two of 4,095 parts look alike.
		int code = (part % 4095 + 1) * 1237 % 4096;
		return TIMEWORN_FROM_SRGB(vec3(ivec3(code, code >> 4, code >> 8) & ivec3(15)) / 15.0);
	}
	const vec3 KINDS[7] = {
		vec3(1.0, 1.0, 1.0), vec3(0.2, 0.2, 0.2), vec3(1.0, 0.5, 0.0), vec3(1.0, 0.0, 1.0),
		vec3(1.0, 0.0, 0.0), vec3(0.0, 1.0, 1.0), vec3(0.0, 0.0, 0.0)
	};
	float fields[5] = { spot.edge, spot.crevice, spot.exposure, spot.drip, spot.damp };
	float field = fields[clamp(timeworn_debug_view - 2, 0, 4)];
	return timeworn_debug_view == 1 ? KINDS[spot.kind] : vec3(field * field);
}

#endif
