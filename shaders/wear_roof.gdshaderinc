// A roof bleaches. Its tiles slip, and a flat one ponds.
#ifndef TIMEWORN_WEAR_ROOF_INCLUDED
#define TIMEWORN_WEAR_ROOF_INCLUDED

#include "wear_front.gdshaderinc"

// A roof whose normal points further up than this is flat.
const float TIMEWORN_FLAT_ROOF = 0.985;
// From one rafter to the next, in meters.
const float TIMEWORN_RAFTERS = 0.6;
// From one bare patch to the next, in meters, and a tile's length over its height.
const vec2 TIMEWORN_PATCH_SPACING = vec2(4.3, 3.1);
const float TIMEWORN_TILE_ASPECT = 1.5;

void timeworn_pond(inout TimewornSurface surface, TimewornSpot spot, float wear) {
	// It sags in its wet zones, and dirt gathers against whatever stands on it.
	float depth = 0.55 * spot.zone + 0.16 * spot.large.r + 0.6 * spot.crevice + 0.05 * spot.small.g - 0.95 + 0.6 * wear;
	float shows = min(3.0 * wear, 1.0);
	// No pale roof stays clean between its ponds.
	surface.albedo *= 1.0 - wear * vec3(0.9, 0.92, 1.0) * timeworn_ramp(0.15, 0.55, timeworn_luma(surface.albedo)) * (0.3 + 0.4 * spot.large.g + 0.2 * spot.small.g) * min(4.0 * spot.lightness, 1.0);
	vec3 silt = mix(surface.albedo, vec3(0.05, 0.052, 0.03) * (0.6 + 0.8 * spot.small.g), 0.8);
	surface.albedo = mix(surface.albedo, silt, shows * (0.45 * timeworn_ramp(-0.4, 0.0, depth) + 0.35 * timeworn_ramp(0.0, 0.03, depth)));
	// Each pond leaves rims as it dries, and the felt cracks.
	float rims = timeworn_ridge(depth, 0.012) + 0.6 * timeworn_ridge(depth + 0.09, 0.01);
	surface.albedo *= 1.0 - shows * (0.3 * rims + 0.55 * timeworn_ramp(0.012 + 0.4 * spot.pixel, 0.0, spot.large.b) * spot.large.g * min(0.05 / spot.pixel, 1.0));
}

// How far inside a bare patch the tile at `middle` is, in pattern units. A stretch of roof has one
// patch at most, which is `size` at its largest.
float timeworn_in_bare_patch(vec2 middle, float row, float size) {
	middle.x += 0.7 * (fract(row * row * 0.381) - 0.5);
	vec2 cell = floor(middle / TIMEWORN_PATCH_SPACING);
	float own = timeworn_hash(cell + 17.0);
	vec2 center = (cell + 0.3 + 0.4 * fract(own * vec2(7.0, 13.0))) * TIMEWORN_PATCH_SPACING;
	return size * (0.25 + own) - 0.25 - length((middle - center) * vec2(0.8, 1.15));
}

// Whole tiles go, in a few patches. They show the boards that they lay on, and then battens and rafters.
void timeworn_slip_tiles(inout TimewornSurface surface, TimewornSpot spot, TimewornUnit tile, float size) {
	float row = floor(spot.course);
	vec2 middle = vec2(tile.along - (tile.place.x - 0.5) * TIMEWORN_TILE_ASPECT * spot.period, (row + 0.5) * spot.period);
	float inside = timeworn_in_bare_patch(middle, row, size);
	// The tiles round a patch are loose: they lie askew, and hold dirt.
	float loose = timeworn_ramp(-0.9, 0.0, inside) * min(2.0 * size, 1.0);
	float gap = 0.45 * loose * tile.dice * tile.dice * (0.4 + tile.place.x);
	surface.albedo *= 1.0 + loose * ((tile.dice - 0.5) * tile.shows - 0.2);
	surface.albedo *= 1.0 - 0.75 * tile.shows * timeworn_ramp(gap + spot.pixel / spot.period, gap, tile.place.y) * min(6.0 * gap, 1.0);
	if (inside + 0.5 * loose * timeworn_ramp(0.8, 1.0, tile.dice) <= 0.0) {
		return;
	}
	float blur = spot.pixel / spot.period;
	vec3 wood = mix(TIMEWORN_UMBER, TIMEWORN_SILVER, 0.35);
	vec3 under = wood * 0.085 * (0.55 + 0.5 * spot.small.g + 0.4 * fract(row * 0.618));
	if (inside > 0.12 + 0.25 * tile.run) {
		float batten = mix(timeworn_ramp(0.16 + blur, 0.16 - blur, abs(tile.place.y - 0.6)), 0.3, timeworn_ramp(0.15, 0.4, blur)) * step(0.25, fract(tile.run * 5.0));
		float rafter = timeworn_ramp(0.07 + spot.pixel, 0.06, abs(fract(tile.along / TIMEWORN_RAFTERS) - 0.5));
		under = wood * (0.004 + max(0.1 * batten, 0.045 * rafter));
	}
	// The row above casts a shadow.
	float is_under_row = step(timeworn_in_bare_patch(middle - vec2(0.0, spot.period), row - 1.0, size), 0.0);
	surface.albedo = under * (1.0 - 0.85 * is_under_row * timeworn_ramp(0.85, 0.3, tile.place.y));
	surface.relief = 0.0;
}

void timeworn_wear_roof(inout TimewornSurface surface, TimewornSpot spot, TimewornFront front, float wear) {
	float luma = timeworn_luma(surface.albedo);
	bool is_flat = spot.normal.y > TIMEWORN_FLAT_ROOF && spot.broad;
	bool has_tiles = spot.period > 0.0 && !spot.is_upright && !is_flat;
	TimewornUnit tile = timeworn_unit(spot, 0.22, has_tiles ? TIMEWORN_TILE_ASPECT : 9.0);
	if (spot.period > 0.0 && !is_flat) {
		spot.own = mix(0.5, tile.dice, tile.shows * (has_tiles ? 0.8 : 0.5));
		// Dirt washes down the slope.
		surface.albedo *= 1.0 - wear * (0.35 + 0.75 * spot.zone) * spot.streaks.r * spot.streaks.g;
	}
	if (spot.lightness > 0.0 && !is_flat && spot.broad) {
		// Algae darken a pale roof where it stays wet, and a dark one weathers gray where it dries.
		float wet = spot.zone * (0.4 + 0.9 * spot.streaks.r) * (0.5 + spot.large.g);
		surface.albedo *= 1.0 - min(wear * wet, 0.8) * vec3(0.72, 0.66, 0.8) * timeworn_ramp(0.02, 0.15, luma);
		surface.albedo += wear * 0.06 * TIMEWORN_SILVER * max(1.0 - wet, 0.0) * (0.3 + spot.own) * spot.large.g * timeworn_ramp(0.06, 0.01, luma);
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
		timeworn_slip_tiles(surface, spot, tile, timeworn_ramp(0.15, 1.0, wear) * (1.15 + 1.9 * spot.zone) * spot.outdoors);
	} else if (spot.period > 0.0 && spot.period <= TIMEWORN_WIDEST_BOARD) {
		// Boards that run down the slope go one by one, and show the purlins.
		float purlin = timeworn_ramp(0.08 + spot.pixel, 0.07, abs(fract(tile.along / TIMEWORN_RAFTERS) - 0.5));
		float is_gone = step(tile.dice, wear * (0.12 + 0.25 * spot.zone) - 0.06) * tile.shows;
		surface.albedo = mix(surface.albedo, (0.005 + 0.07 * purlin) * TIMEWORN_UMBER, is_gone);
	} else if (spot.period > TIMEWORN_WIDEST_BOARD && spot.lightness > 0.27) {
		// Sheets rust along their seams.
		timeworn_run_rust(surface, spot, timeworn_ramp(-0.2, 0.2, front.depth + 0.15 * spot.joint + 0.1 * tile.dice - 0.05) * min(1.7 * wear, 1.0));
	}
	surface.roughness = mix(surface.roughness, 1.0, min(2.0 * front.fade, 1.0));
	surface.metallic *= 1.0 - min(front.fade, 1.0);
}

#endif
