// A roof bleaches. Its tiles slip, and a flat one ponds.
#ifndef TIMEWORN_WEAR_ROOF_INCLUDED
#define TIMEWORN_WEAR_ROOF_INCLUDED

#include "wear_front.gdshaderinc"

// A roof whose normal points further up than this is flat.
const float TIMEWORN_FLAT_ROOF = 0.985;
// From one rafter to the next, in meters.
const float TIMEWORN_RAFTERS = 0.6;

void timeworn_pond(inout TimewornSurface surface, TimewornSpot spot, float wear) {
	// It sags in its wet zones, and dirt gathers against whatever stands on it.
	float depth = 0.55 * spot.zone + 0.16 * spot.large.r + 0.6 * spot.crevice + 0.05 * spot.small.g - 0.95 + 0.6 * wear;
	float shows = min(3.0 * wear, 1.0);
	vec3 silt = mix(surface.albedo, vec3(0.05, 0.052, 0.03) * (0.6 + 0.8 * spot.small.g), 0.8);
	surface.albedo = mix(surface.albedo, silt, shows * (0.45 * timeworn_ramp(-0.4, 0.0, depth) + 0.35 * timeworn_ramp(0.0, 0.03, depth)));
	// Each pond leaves rims as it dries, and the felt cracks.
	float rims = timeworn_ridge(depth, 0.012) + 0.6 * timeworn_ridge(depth + 0.09, 0.01);
	surface.albedo *= 1.0 - shows * (0.3 * rims + 0.55 * timeworn_ramp(0.012 + 0.4 * spot.pixel, 0.0, spot.large.b) * spot.large.g * min(0.05 / spot.pixel, 1.0));
}

// Tiles go in patches, and show the battens that they hung on.
void timeworn_slip_tiles(inout TimewornSurface surface, TimewornUnit tile, float depth) {
	float slipped = depth - 0.22 - 0.1 * mix(tile.dice, tile.run, 0.6) - 0.04;
	if (slipped > 0.0) {
		float batten = max(timeworn_ramp(0.2, 0.15, abs(tile.place.y - 0.55)), 0.55 * timeworn_ramp(0.1, 0.08, abs(fract(tile.along / TIMEWORN_RAFTERS) - 0.5)));
		surface.albedo = mix(surface.albedo, (0.012 + 0.17 * batten) * mix(TIMEWORN_UMBER, TIMEWORN_SILVER, 0.4), tile.shows);
		surface.relief *= 1.0 - tile.shows;
	}
}

void timeworn_wear_roof(inout TimewornSurface surface, TimewornSpot spot, TimewornFront front, float wear) {
	float luma = timeworn_luma(surface.albedo);
	bool is_flat = spot.normal.y > TIMEWORN_FLAT_ROOF && spot.broad;
	bool has_tiles = spot.period > 0.0 && !spot.is_upright && !is_flat;
	TimewornUnit tile = timeworn_unit(spot, 0.22, has_tiles ? 1.5 : 9.0);
	if (spot.period > 0.0 && !is_flat) {
		spot.own = mix(0.5, tile.dice, tile.shows * (has_tiles ? 0.8 : 0.5));
		// Dirt washes down the slope.
		surface.albedo *= 1.0 - wear * (0.35 + 0.75 * spot.zone) * spot.streaks.r * spot.streaks.g;
	}
	if (is_flat) {
		// It is one sheet, which fades evenly.
		spot.own = 0.35;
		front.depth = front.whole;
	}
	// A roof takes all of the sun, so it fades long before it wears. Some tiles darken, and some bleach.
	front.fade = max(front.fade, wear * wear * (0.45 * wear * wear + 0.8 * spot.own * spot.own + 0.3 * spot.large.r));
	vec3 dull = mix(surface.albedo, luma * (is_flat ? vec3(0.8, 0.78, 0.66) : vec3(1.15, 0.9, 0.68)), min(0.75 * front.fade + (spot.lightness > 0.0 ? 0.4 * wear * spot.large.g : 0.0), 0.7));
	dull *= 1.0 + front.fade * (spot.own - 0.65 + 0.5 * (spot.large.g - 0.5));
	float bleached = timeworn_ramp(0.0, 0.26 - 0.2 * spot.edge, front.depth) * (0.1 + 0.65 * spot.own * spot.own + 0.3 * spot.small.g);
	vec3 pale = mix(dull, (0.05 + 1.2 * luma) * vec3(1.08, 0.99, 0.8), 0.6) * (1.0 + 0.25 * spot.edge);
	surface.albedo = mix(dull, pale, bleached);
	surface.albedo = mix(surface.albedo, TIMEWORN_LICHEN, 0.6 * timeworn_lichen(spot, front));
	if (is_flat) {
		timeworn_pond(surface, spot, wear);
	} else if (has_tiles) {
		timeworn_slip_tiles(surface, tile, min(front.whole, 0.25) + wear * (0.42 * spot.large.g * spot.zone - 0.05));
	} else if (spot.period > TIMEWORN_WIDEST_BOARD) {
		// Sheets rust along their seams.
		timeworn_run_rust(surface, spot, timeworn_ramp(-0.15, 0.3, front.depth + 0.15 * spot.joint) * wear);
	}
	surface.roughness = mix(surface.roughness, 1.0, min(2.0 * front.fade, 1.0));
	surface.metallic *= 1.0 - min(front.fade, 1.0);
}

#endif
