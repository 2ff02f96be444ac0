// Stone, brick and concrete. None of them ever shows another material under it.
#ifndef TIMEWORN_WEAR_MASONRY_INCLUDED
#define TIMEWORN_WEAR_MASONRY_INCLUDED

#include "wear_front.gdshaderinc"

// In meters: a course where the texture shows none, the mesh of reinforcing bars, and the stretch of
// wall that one stepped crack has.
const float TIMEWORN_USUAL_COURSE = 0.085;
const float TIMEWORN_REBAR = 0.25;
const vec2 TIMEWORN_CRACK_SPACING = vec2(3.7, 4.6);
const vec3 TIMEWORN_SALT_COLOR = vec3(0.56, 0.54, 0.49);

// A wall that settles cracks in steps, along its joints. Gives the crack in x, and in y how near it is.
vec2 timeworn_settle(TimewornSpot spot, float aspect, float wear) {
	if (!spot.broad || spot.period <= 0.0 || spot.is_upright || abs(spot.normal.y) > 0.5) {
		return vec2(0.0);
	}
	// Each stretch of wall may have one. It leans against its neighbors, and is widest at its middle.
	vec2 place = vec2(spot.uv.x, spot.course * spot.period) / TIMEWORN_CRACK_SPACING;
	place.y += 0.618 * floor(place.x);
	float own = timeworn_hash(floor(place) + 3.0);
	float turn = 4.0 * fract(0.5 * (floor(place.x) + floor(place.y))) - 1.0;
	place = fract(place) - 0.5;
	float open = timeworn_ramp(0.15, 0.9, wear + 0.25 * spot.zone - 0.45 * own * own) - 3.0 * place.y * place.y;
	if (open <= 0.0 || wear <= 0.0) {
		return vec2(0.0);
	}
	float half_unit = 0.5 * aspect * spot.period;
	float lean = turn * (0.35 + 0.7 * fract(own * 13.0));
	float row = floor(spot.course + 0.5);
	float below = (spot.course - row) * spot.period;
	// Where it runs down the rows over and under the nearest joint.
	vec2 rows = row - vec2(1.0, 0.0);
	vec2 downs = place.y * TIMEWORN_CRACK_SPACING.y - below + spot.period * vec2(-0.5, 0.5);
	vec2 ends = floor(lean * downs / half_unit + 0.6 * fract(rows * rows * 0.381) + 0.2) * half_unit - place.x * TIMEWORN_CRACK_SPACING.x;
	float to_crack = min(abs(below < 0.0 ? ends.x : ends.y), ends.x * ends.y < 0.0 ? abs(below) : 1.0);
	float width = 0.022 * open * min(4.0 * wear, 1.0);
	float crack = timeworn_ramp(width + 0.5 * spot.pixel, 0.5 * width, to_crack + 0.012 * (spot.small.r - 0.5)) * min(3.0 * width / spot.pixel, 1.0);
	return vec2(crack, open * timeworn_ramp(0.45, 0.0, abs(below < 0.0 ? ends.x : ends.y)) * min(4.0 * wear, 1.0));
}

void timeworn_wear_stone(inout TimewornSurface surface, TimewornSpot spot, TimewornFront front, float wear) {
	float spalled = timeworn_ramp(0.0, front.blur, front.depth);
	float luma = timeworn_luma(surface.albedo);
	vec3 dull = mix(surface.albedo, luma * TIMEWORN_SILVER * (0.62 + 0.55 * spot.large.g), 0.5 * front.fade);
	// A chipped edge shows fresh, pale stone; a spalled face is only rougher.
	vec3 raw = mix(dull, sqrt(luma) * TIMEWORN_SILVER * 0.72, 0.1 + 0.5 * spot.edge);
	float pits = timeworn_ramp(0.1, 0.0, spot.small.a) * spot.small.r;
	raw *= (0.7 + 0.36 * spot.small.g + 0.2 * spot.edge) * (1.0 - 0.35 * pits);
	surface.albedo = mix(dull, raw, spalled) * (1.0 - 0.65 * timeworn_cracks(spot, front, 0.0));
	// A black crust grows under ledges, where it is wet but no rain scrubs it, and the joints open.
	float crust = timeworn_ramp(0.25, 0.9, spot.drip * (0.5 + 0.6 * spot.streaks.r) + 0.6 * spot.crevice) * (0.4 + 0.6 * spot.small.g);
	surface.albedo *= (1.0 - 0.7 * crust * front.fade * spot.outdoors) * (1.0 - 0.55 * spot.joint * front.fade);
	if (spot.lightness > 0.0) {
		// Water runs down the whole wall, and feeds algae.
		float runs = timeworn_ramp(-0.36, 0.05, front.depth) * timeworn_ramp(0.15, 0.6, spot.streaks.r * spot.streaks.g + 0.25 * spot.joint);
		surface.albedo *= 1.0 - vec3(0.62, 0.56, 0.68) * runs * min(1.5 * wear, 1.0) * spot.outdoors;
		surface.albedo *= 1.0 - 0.88 * timeworn_settle(spot, 1.8, wear).x;
		// Lichen spreads in rosettes over what dries in the sun.
		float rosettes = wear * timeworn_ramp(0.35, 0.8, spot.large.g) * (0.2 + 0.4 * spot.large.r + 0.5 * spot.zone) * spot.outdoors - mix(spot.small.a, spot.small.g, 0.45);
		surface.albedo = mix(surface.albedo, TIMEWORN_LICHEN * mix(vec3(0.55), vec3(0.9, 0.7, 0.35), spot.streaks.g), 0.7 * timeworn_ramp(0.0, 0.07, rosettes));
	}
	surface.albedo = mix(surface.albedo, TIMEWORN_LICHEN, 0.55 * timeworn_lichen(spot, front));
	surface.slope += (0.3 + 0.5 * spot.edge) * timeworn_rim(spot, front, 0.0, 0.008);
	surface.roughness = mix(surface.roughness, 1.0, max(spalled, min(2.0 * front.fade, 1.0)));
	surface.metallic *= 1.0 - spalled;
}

void timeworn_wear_brick(inout TimewornSurface surface, TimewornSpot spot, TimewornFront front, float wear) {
	if (spot.lightness > 0.0 && (spot.period <= 0.0 || spot.period > TIMEWORN_WIDEST_BOARD)) {
		// Its picture is too coarse to show single bricks.
		spot.period = TIMEWORN_USUAL_COURSE;
		spot.course = spot.uv.y / TIMEWORN_USUAL_COURSE;
		spot.is_upright = false;
	}
	TimewornUnit brick = timeworn_unit(spot, TIMEWORN_USUAL_COURSE, 2.7);
	float luma = timeworn_luma(surface.albedo);
	float dulled = wear * timeworn_ramp(-0.4, -0.1, front.whole);
	vec3 color = mix(surface.albedo, luma * vec3(1.2, 0.95, 0.78), 0.3 * dulled) * (1.0 + dulled * (0.5 * spot.large.g - 0.4));
	// Soaked brick is dark, and each takes up its own share.
	float soaked = timeworn_ramp(-0.14, 0.12, front.depth + 0.12 * brick.dice - 0.06) * min(2.0 * wear, 1.0);
	color *= 1.0 - soaked * (0.2 + 0.3 * fract(brick.dice * 7.0));
	// Even a dry wall has soft bricks that blacken, and its mortar doesn't stay white.
	float old = wear * spot.outdoors * min(4.0 * spot.lightness, 1.0);
	color *= 1.0 - old * (timeworn_ramp(0.75, 0.95, fract(brick.dice * 11.0) + 0.5 * spot.large.g - 0.3) * 0.8 * brick.shows + 0.9 * spot.joint * spot.large.r);
	timeworn_run_soot(color, spot, 1.5 * wear);
	// Salt blooms where the wet dries out, and runs down from there.
	float bloom = timeworn_ridge(front.depth + 0.06 + 0.1 * (spot.streaks.r - 0.5), 0.12) * timeworn_ramp(0.15, 0.75, 0.6 * spot.streaks.g + 0.4 * spot.small.g);
	color = mix(color, TIMEWORN_SALT_COLOR, bloom * (0.2 + 0.22 * brick.dice + 0.2 * spot.joint) * min(2.0 * wear, 1.0));
	// The mortar washes out.
	color = mix(color, min(color, vec3(luma)) * 0.3, spot.joint * timeworn_ramp(-0.1, 0.1, front.depth));
	// Bricks go where it is wet, and beside a crack.
	vec2 settled = timeworn_settle(spot, 2.7, wear);
	float loose = max(min(front.whole, 0.25) * 0.9, 0.3 * settled.y - 0.03);
	float lost = spot.broad && abs(spot.normal.y) < 0.5 ? loose - brick.dice : -1.0;
	if (loose > 0.0 && lost > -0.12) {
		// Frost takes the face off single bricks, and then the whole of them.
		vec2 inside = 0.5 - abs(brick.place - 0.5);
		float face = timeworn_ramp(0.0, 0.08, min(inside.x * 2.7, inside.y) - 0.12 * spot.small.r) * brick.shows;
		vec3 raw = mix(color, mix(surface.albedo, vec3(luma), 0.3) * vec3(1.25, 1.1, 0.95), 0.7) * (0.7 + 0.5 * spot.small.g);
		vec3 hole = color * mix(0.14, 0.55, brick.place.y * brick.place.y);
		color = mix(color, lost > 0.0 ? hole : raw, face);
		surface.relief *= 1.0 - face;
	}
	surface.albedo = color * (1.0 - max(0.6 * timeworn_cracks(spot, front, -0.15), 0.9 * settled.x)) * (1.0 - 0.25 * settled.y);
	surface.roughness = mix(surface.roughness, 1.0, min(2.0 * front.fade, 1.0));
	surface.metallic *= 1.0 - front.fade;
}

void timeworn_wear_concrete(inout TimewornSurface surface, TimewornSpot spot, TimewornFront front, float wear) {
	float luma = timeworn_luma(surface.albedo);
	vec3 color = mix(surface.albedo, luma * TIMEWORN_SILVER, 0.5 * wear) * (1.0 + wear * (0.3 * spot.large.g - 0.24));
	// Rain leaves long dark streaks, and pale ones where it has washed the lime out.
	float wet = timeworn_ramp(-0.35, 0.1, front.depth) * wear * spot.outdoors;
	color *= 1.0 - wet * (0.85 * spot.streaks.r * spot.streaks.g + 0.25 * spot.streaks.a - 0.1) - 0.4 * spot.joint * wear;
	surface.albedo = color;
	// Rust weeps from the cracks. The crack noise rises with the distance from one.
	float weeping = timeworn_ramp(0.16, 0.0, spot.large.b) * timeworn_ramp(-0.1, 0.05, front.depth) * timeworn_ramp(0.45, 0.8, spot.large.g);
	timeworn_run_rust(surface, spot, spot.broad ? 0.75 * weeping : 0.0);
	color = surface.albedo * (1.0 - 0.75 * timeworn_cracks(spot, front, 0.15));
	float deep = front.depth - 0.09;
	if (deep > -0.006 - 1.2 * front.blur) {
		float spalled = timeworn_ramp(0.0, front.blur, deep);
		vec3 raw = (0.05 + 0.5 * luma) * TIMEWORN_SILVER * (0.55 + 0.5 * spot.small.g + 0.35 * spot.small.a);
		vec2 to_bar = abs(fract(spot.uv / TIMEWORN_REBAR) - 0.5) * TIMEWORN_REBAR;
		float bars = spot.broad ? timeworn_ramp(0.1, 0.14, min(deep, 0.3) - 0.15 * spot.edge - 0.1 * spot.small.g - 0.3 * (1.0 - wear) * spot.large.g - 0.12 * spot.damp) : 0.0;
		// Most of the mesh stays covered.
		bars *= timeworn_ramp(0.52, 0.62, 0.65 * spot.large.g + 0.35 * spot.small.g);
		vec3 rust = TIMEWORN_LINEAR(timeworn_rust_color);
		rust = mix(rust, vec3(timeworn_luma(rust)), 0.35);
		raw = mix(raw, rust * 0.7, 0.25 * bars * timeworn_ramp(0.06, 0.0, min(to_bar.x, to_bar.y)));
		raw = mix(raw, rust * 0.22, bars * timeworn_ramp(0.011 + spot.pixel * 0.5, 0.008, min(to_bar.x, to_bar.y)) * min(0.03 / spot.pixel, 1.0));
		color = mix(color, raw * (1.0 - timeworn_ramp(0.025 + front.blur, 0.0, deep) * (0.35 + 0.3 * front.inward.y)), spalled);
		surface.slope += timeworn_rim(spot, front, 0.09, 0.02);
		surface.relief *= 1.0 - spalled;
	}
	surface.albedo = color;
	surface.roughness = mix(surface.roughness, 1.0, min(2.0 * front.fade, 1.0));
	surface.metallic *= 1.0 - front.fade;
}

#endif
