// Paint peels along the grain, board by board. Bare wood silvers, splits and rots.
#ifndef TIMEWORN_WEAR_WOOD_INCLUDED
#define TIMEWORN_WEAR_WOOD_INCLUDED

#include "wear_front.gdshaderinc"

// From one stud to the next, in meters.
const float TIMEWORN_STUDS = 0.45;

void timeworn_wear_wood(inout TimewornSurface surface, TimewornSpot spot, TimewornFront front, float wear) {
	vec3 color = surface.albedo;
	float luma = timeworn_luma(color);
	bool has_boards = spot.period > 0.0 && spot.period < TIMEWORN_WIDEST_BOARD && spot.broad;
	TimewornUnit board = timeworn_unit(spot, 0.15, 14.0);
	float own = has_boards ? mix(0.5, board.dice, board.shows) : spot.own;
	// Bare wood is brown or already gray, and fades. Any other color is paint, and flakes.
	float bare = timeworn_ramp(1.05, 1.3, color.r / (color.g + 1e-4)) * timeworn_ramp(1.05, 1.25, color.g / (color.b + 1e-4));
	if (spot.lightness > 0.0) {
		float redness = color.r / (max(color.g, color.b) + 1e-4);
		bare = max(bare, timeworn_ramp(0.62, 0.5, spot.lightness) * timeworn_ramp(0.8, 1.0, redness)) * timeworn_ramp(14.0, 8.0, redness);
		bare *= timeworn_ramp(0.72, 0.6, spot.lightness);
	}
	color = mix(color, luma * (has_boards ? mix(TIMEWORN_UMBER, TIMEWORN_SILVER, 0.75) : TIMEWORN_UMBER * 0.75), min(1.5 * front.fade, 0.85) * (0.25 + 0.75 * bare));
	// No bare board keeps the color that it was sawn with.
	color = mix(color, 0.6 * luma * mix(TIMEWORN_UMBER, TIMEWORN_SILVER, 0.6), has_boards ? wear * bare * (0.6 + 0.4 * spot.large.g) * timeworn_ramp(0.3, 0.5, spot.lightness) * spot.outdoors : 0.0);
	// Paint chalks and yellows long before it lets go.
	color *= 1.0 - (spot.lightness > 0.0 ? wear * (0.25 + 0.9 * spot.zone) : front.fade) * (1.0 - bare) * (vec3(0.1, 0.12, 0.17) + 0.22 * spot.grain.g * own);
	color = mix(color, timeworn_luma(color) * TIMEWORN_SILVER, spot.lightness > 0.0 ? 0.7 * wear * (1.0 - bare) * spot.grain.r * spot.zone : 0.0);
	timeworn_run_soot(color, spot, spot.lightness > 0.0 && spot.broad ? 1.2 * wear * (1.0 - bare) : 0.0);
	float peel = front.depth + 0.1 * spot.edge + 0.06 - 0.2 * spot.grain.g - 0.07 * spot.grain.a;
	if (spot.lightness > 0.0 && !has_boards) {
		// Frames, posts and doors lose their paint before the walls do.
		peel += (1.0 - bare) * min(2.0 * wear, 1.0) * (0.04 + 0.16 * spot.small.r + 0.08 * spot.own);
	}
	if (has_boards) {
		// Water hangs at each board's lower edge, and no flake crosses a joint.
		peel += min(2.0 * wear, 1.0) * (0.2 * own + 0.07 * board.place.y * board.shows - 0.06 - 0.12 * (spot.grain.r - 0.5));
	}
	// The last paint holds on, so that a ruin still shows what color it was.
	peel -= spot.lightness > 0.0 ? (1.0 - bare) * max(wear - 0.62, 0.0) * (0.8 - 0.3 * spot.zone) : 0.0;
	float worn = timeworn_ramp(0.0, front.blur + bare * 0.035, peel);
	float gray = mix(0.2, 0.018 + 0.72 * luma, bare) * (0.62 + 0.62 * spot.grain.g + 0.45 * spot.edge);
	// A door's panels and moldings still show without their paint, and dirt brings them out.
	gray *= spot.lightness > 0.0 ? mix(clamp(1.0 + (has_boards ? 1.0 : 3.0) * (luma / (spot.lightness * spot.lightness) - 1.0), 0.35, 1.35), 1.0, bare) : 1.0;
	// Where it stays wet it rots dark instead.
	gray *= (0.75 + 0.5 * own) * (1.0 - 0.55 * spot.damp * spot.damp) * (1.0 - 0.55 * spot.joint * (1.0 - bare));
	surface.albedo = mix(color, gray * mix(TIMEWORN_UMBER, TIMEWORN_SILVER, min(0.7 * spot.exposure + 0.5 * spot.edge + (spot.lightness > 0.0 ? 0.5 * (1.0 - bare) + 0.4 * own - 0.1 : 0.0), 1.05)), worn * (1.0 - bare * (0.4 - 0.3 * wear)));
	// Dark stain and varnish go gray and patchy where the weather gets at them.
	surface.albedo += 0.075 * wear * TIMEWORN_SILVER * timeworn_ramp(0.35, 0.15, spot.lightness) * min(20.0 * spot.lightness, 1.0) * spot.outdoors * (0.4 + spot.exposure) * timeworn_ramp(0.3, 0.9, 0.6 * spot.grain.g + 0.5 * spot.large.g + 0.3 * spot.edge) * (1.0 - spot.joint) * (spot.broad ? 0.3 + 0.7 * spot.zone : 0.0);
	if (spot.lightness > 0.0 && !has_boards) {
		// Bare timber silvers in long streaks, first where it faces the sky, and blackens where it is wet.
		float silvered = timeworn_ramp(0.0, 0.35, 0.55 * spot.grain.r + 0.3 * spot.grain.g + 0.3 * spot.normal.y + 0.25 * spot.zone + 0.1 * spot.edge + 0.6 * wear - 1.03);
		surface.albedo = mix(surface.albedo, (0.03 + 0.9 * luma) * TIMEWORN_SILVER * (0.4 + 1.0 * spot.grain.g) * (1.0 - 0.6 * spot.joint), 0.85 * silvered * bare * min(2.0 * wear, 1.0) * spot.outdoors);
	}
	timeworn_run_soot(surface.albedo, spot, has_boards ? 0.9 * wear * bare : 0.0);
	// It splits along the grain as it dries.
	float split = timeworn_ramp(0.05, 0.02, spot.grain.b) * timeworn_ramp(0.0, 0.15, spot.grain.r + 0.75 * wear - 1.0);
	surface.albedo *= (1.0 - 0.72 * split) * (1.0 + 0.4 * front.fade * (spot.grain.a - 0.5));
	if (has_boards) {
		// Each bare board weathers at its own pace.
		surface.albedo = mix(surface.albedo, (0.03 + 0.8 * luma) * TIMEWORN_SILVER * (0.3 + 1.1 * spot.grain.g) * (1.0 - 0.6 * spot.joint), bare * min(1.7 * wear, 0.9) * timeworn_ramp(0.3, 0.8, 0.55 * own + 0.45 * spot.zone + 0.7 * spot.grain.r - 0.3));
		// Boards shrink apart and sag, and some go and show the studs.
		float gap = timeworn_ramp(-0.15, 0.25, front.depth) * wear * (0.1 + 0.35 * own * board.place.x);
		surface.albedo *= 1.0 - 0.75 * timeworn_ramp(gap + spot.pixel / spot.period, gap * 0.5, board.place.y) * min(8.0 * gap, 1.0) * board.shows;
		if (fract(board.dice * 13.0) < 0.55 * min(front.whole, 0.3) - 0.03 && abs(spot.normal.y) < 0.04) {
			float stud = timeworn_ramp(0.07 + spot.pixel, 0.06, abs(fract(board.along / TIMEWORN_STUDS) - 0.5));
			vec3 behind = (0.006 + 0.09 * stud) * TIMEWORN_UMBER * (0.3 + 0.7 * board.place.y);
			surface.albedo = mix(surface.albedo, behind, board.shows);
			surface.relief *= 1.0 - board.shows;
		}
	}
	surface.slope += 0.5 * (1.0 - bare) * (has_boards ? 0.0 : 1.0) * timeworn_rim(spot, front, 0.0, 0.004);
	surface.roughness = mix(surface.roughness, 1.0, max(worn, front.fade));
	// A model that was left metallic is darker for it, and must not brighten with age.
	float dulled = max(worn, min(2.0 * front.fade, 1.0));
	surface.albedo *= 1.0 - 0.4 * surface.metallic * dulled;
	surface.metallic *= 1.0 - dulled;
}

#endif
