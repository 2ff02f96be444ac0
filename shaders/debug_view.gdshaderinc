// Shows what the bake found, for AgedBuilding.debug_view.
#ifndef TIMEWORN_DEBUG_VIEW_INCLUDED
#define TIMEWORN_DEBUG_VIEW_INCLUDED

#include "spot.gdshaderinc"

uniform int timeworn_debug_view = 0;

vec3 timeworn_debug_color(TimewornSpot spot) {
	const vec3 KINDS[7] = {
		vec3(1.0, 1.0, 1.0), vec3(0.2, 0.2, 0.2), vec3(1.0, 0.5, 0.0), vec3(1.0, 0.0, 1.0),
		vec3(1.0, 0.0, 0.0), vec3(0.0, 1.0, 1.0), vec3(0.0, 0.0, 0.0)
	};
	float fields[5] = { spot.edge, spot.crevice, spot.exposure, spot.drip, spot.damp };
	float field = fields[clamp(timeworn_debug_view - 2, 0, 4)];
	return timeworn_debug_view == 1 ? KINDS[spot.kind] : vec3(field * field);
}

#endif
