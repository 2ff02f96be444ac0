// Glass dims with age, cracks and shatters, and lights up at night.
#ifndef TIMEWORN_GLASS_INCLUDED
#define TIMEWORN_GLASS_INCLUDED

#include "spot.gdshaderinc"
#include "style.gdshaderinc"

const float TIMEWORN_LIT_SHARE = 0.76;
// In meters: a pane of glass that has no bake, how thick the wall round a window is, how deep the
// room behind it, and the longest shard.
const vec2 TIMEWORN_PANE_SIZE = vec2(0.41, 0.47);
const float TIMEWORN_REVEAL = 0.32;
const float TIMEWORN_ROOM_DEPTH = 3.0;
const float TIMEWORN_LONGEST_SHARD = 1.1;
const float TIMEWORN_ROOM_SHADE = 0.5;
const float TIMEWORN_CRACKS = 11.0;
const vec3 TIMEWORN_DUST = vec3(0.05, 0.049, 0.042);

struct TimewornPane {
	// In meters across and up from the middle of the pane, and half of its size.
	vec2 place;
	vec2 half_size;
	// The same for its window.
	vec2 in_window;
	vec2 half_window;
	float dice;
	// It cracks up to 1, and has shattered there.
	float breakage;
};

// `pane` and `window` each hold a place and a half size. They are empty without a bake, and from afar.
TimewornPane timeworn_find_pane(TimewornSpot spot, vec4 pane, vec4 window, float dice, float breakage) {
	if (window.z <= 0.0) {
		vec2 cell = spot.uv / TIMEWORN_PANE_SIZE;
		vec2 place = (fract(cell) - 0.5) * vec2(1.0, -1.0) * TIMEWORN_PANE_SIZE;
		float own = timeworn_hash(floor(cell));
		return TimewornPane(place, 0.5 * TIMEWORN_PANE_SIZE, vec2(0.0), vec2(1.0), own, breakage * (1.0 + 0.6 * own));
	}
	// Interpolation leaves noise in the last digits, which a hash would blow up.
	return TimewornPane(pane.xy, pane.zw, window.xy, window.zw, timeworn_hash(vec2(floor(dice * 61.0 + 0.371))), breakage);
}

// 1 on a painted glazing bar, which lies just outside its panes.
float timeworn_on_bar(TimewornSpot spot, TimewornPane pane) {
	vec2 outside = abs(pane.place) - pane.half_size;
	return timeworn_ramp(0.002, 0.004 + 0.5 * spot.pixel * timeworn_pattern_size, max(outside.x, outside.y));
}

void timeworn_dim_glass(inout TimewornSurface surface, TimewornSpot spot, TimewornPane pane, float wear) {
	vec2 place = pane.in_window / pane.half_window;
	float near_frame = timeworn_ramp(0.4, 1.0, max(abs(place.x), -place.y));
	float dust = min(wear * (0.7 + 0.35 * spot.streaks.g + 0.2 * spot.small.g + 0.3 * near_frame), 1.0);
	if (spot.lightness > 0.0 && surface.alpha >= 1.0) {
		// A picture of a window keeps its reflections and its curtains under the dust.
		// What the dust leaves clear still mirrors the sky, and each pane is tilted a little differently.
		float sky = timeworn_ramp(-0.7, 1.2, pane.place.y / pane.half_size.y + 0.5 * sin(2.6 * (pane.place.x + 0.6 * pane.place.y) + 20.0 * pane.dice));
		vec3 film = mix(1.5 * TIMEWORN_DUST, vec3(0.14, 0.19, 0.24), sky * (0.35 + 0.65 * pane.dice)) * (0.85 + 0.3 * spot.streaks.g);
		surface.albedo = mix(surface.albedo, timeworn_luma(surface.albedo) * (0.6 + 0.5 * pane.dice) * vec3(0.92, 1.0, 1.0), 0.8 * dust * (1.0 - spot.joint));
		surface.albedo = mix(surface.albedo * (1.0 - 0.55 * dust), film, min(0.6 * dust * dust + (0.25 + 0.5 * timeworn_ramp(0.4, 0.8, spot.lightness)) * dust, 0.9) * (1.0 - 0.6 * spot.joint));
	} else {
		// Dust is opaque, so clear glass keeps no more of its own color than it showed before.
		float alpha = mix(surface.alpha, 1.0, 0.75 * dust);
		float kept = (1.0 - dust) * (1.0 - dust);
		vec3 dusty = min(TIMEWORN_DUST, surface.albedo) * (0.4 + dust * (0.3 + 0.4 * spot.streaks.g + 0.7 * near_frame));
		surface.albedo = mix(min(dusty, surface.albedo), surface.albedo, kept * surface.alpha / max(alpha, 1e-4));
		surface.alpha = alpha;
	}
	surface.roughness = mix(surface.roughness, max(surface.roughness, 0.6), dust);
	surface.specular *= 1.0 - 0.5 * dust;
	surface.emission *= 1.0 - 0.9 * timeworn_ramp(0.0, 0.7, dust);
}

// The value of `missing` at which the glass of a mesh with no bake has all broken.
float timeworn_unbaked_glass(float seed) {
	return 0.3 + 0.7 * fract(seed * TIMEWORN_SPREAD.x + 0.3);
}

// How far a pane has broken: 1 once it has shattered. It cracks over the second half of its life.
float timeworn_breakage(float broken_at, float missing) {
	return missing > broken_at ? 1.0 : 0.99 * timeworn_ramp(max(0.5 * broken_at, broken_at - 0.25), broken_at, missing);
}

// What shows through a hole in an opaque pane, by interior mapping: the wall's thickness, and a dark room.
// `sight` is how far the line of sight moves over the pane for each meter that it goes in.
vec3 timeworn_room(TimewornPane pane, vec2 sight) {
	vec2 way = mix(vec2(-1.0), vec2(1.0), greaterThanEqual(sight, vec2(0.0)));
	vec2 speed = max(abs(sight), 1e-3);
	vec2 to_reveal = (pane.half_window - way * pane.in_window) / speed;
	float depth = min(to_reveal.x, to_reveal.y);
	bool is_floor = to_reveal.y < to_reveal.x && sight.y < 0.0;
	if (depth < TIMEWORN_REVEAL) {
		return vec3(0.13, 0.115, 0.095) * (is_floor ? 1.5 : 0.7) * (1.0 - 0.6 * depth / TIMEWORN_REVEAL);
	}
	vec2 to_wall = to_reveal + vec2(1.1, sight.y < 0.0 ? 0.8 : 0.35) / speed;
	depth = min(min(to_wall.x, to_wall.y), TIMEWORN_ROOM_DEPTH);
	vec2 seen = pane.in_window + sight * depth;
	float light = depth == to_wall.y ? (sight.y < 0.0 ? 1.5 + 0.9 * timeworn_hash(floor(vec2(seen.x * 6.0, depth * 0.7))) : 0.4) : 0.9 + 0.3 * sin(seen.y * 2.1 + 9.0 * pane.dice);
	// A doorway in its back wall.
	light *= depth == TIMEWORN_ROOM_DEPTH && fract(seen.x * 0.3 + 5.0 * pane.dice) < 0.3 && seen.y < 0.6 ? 0.7 : 1.0;
	return vec3(0.06, 0.053, 0.044) * light * (1.5 - depth / TIMEWORN_ROOM_DEPTH);
}

// A point on a crack, in halves of the pane: `left` of its way back from the frame to the hit.
vec2 timeworn_on_crack(TimewornPane pane, vec2 hit, float angle, float left) {
	vec2 way = vec2(cos(angle), sin(angle));
	vec2 to_frame = (1.0 - hit * sign(way)) / max(abs(way), 1e-3);
	float reach = min(to_frame.x, to_frame.y);
	return hit + way * reach * (1.0 - left * min(TIMEWORN_LONGEST_SHARD / length(way * reach * pane.half_size), 1.0));
}

// How far a point is from the shard that stays between two cracks, in meters. Each ends in one straight
// edge, most of them near the frame.
float timeworn_from_shard(TimewornPane pane, vec2 hit, float turn, float first_angle) {
	float number = floor(pane.dice * 97.0);
	float own = timeworn_hash(vec2(floor(turn), number + 40.0));
	vec2 dice = fract(own * vec2(7.0, 17.0));
	// Some panes are nearly empty, small ones most often, and glass stays longest at the foot.
	vec2 angles = first_angle + (floor(turn) + vec2(0.0, 1.0)) * TAU / TIMEWORN_CRACKS;
	vec2 left = dice * dice * (0.3 + 0.55 * fract(number * 0.618)) * (1.0 - 0.2 * sin(angles)) - 0.03 - (own < 0.3 + 0.4 * timeworn_ramp(0.3, 0.1, min(pane.half_size.x, pane.half_size.y)) ? 0.6 : 0.0);
	vec2 from = timeworn_on_crack(pane, hit, angles.x, left.x) * pane.half_size;
	vec2 along = normalize(timeworn_on_crack(pane, hit, angles.y, left.y) * pane.half_size - from);
	return dot(pane.place - from, vec2(-along.y, along.x));
}

// Cracks run out from a point. Then the middle falls out, and leaves shards in the frame.
void timeworn_break_glass(inout TimewornSurface surface, TimewornSpot spot, TimewornPane pane, vec3 vertex, vec3 view) {
	vec2 hit = 1.1 * (fract(pane.dice * vec2(7.0, 13.0)) - 0.5);
	vec2 from_hit = pane.place / pane.half_size - hit;
	float first_angle = 40.0 * pane.dice;
	float turn = fract((atan(from_hit.y, from_hit.x + 1e-5) - first_angle) / TAU) * TIMEWORN_CRACKS;
	float own = timeworn_hash(vec2(mod(floor(turn + 0.5), TIMEWORN_CRACKS), floor(pane.dice * 97.0)));
	float pixel = spot.pixel * timeworn_pattern_size;
	float blur = pixel / min(pane.half_size.x, pane.half_size.y);
	float radius = length(from_hit);
	float to_crack = (0.5 - abs(fract(turn + 0.1 * spot.small.r * (1.0 - floor(pane.breakage))) - 0.5)) * radius * TAU / TIMEWORN_CRACKS;
	float crack = timeworn_ramp(0.008 + 0.6 * blur, 0.0, to_crack) * 0.02 / (0.02 + blur) * timeworn_ramp(0.0, 0.4, 2.6 * pane.breakage * own - radius);
	float inside = timeworn_from_shard(pane, hit, turn, first_angle);
	float is_broken = pane.breakage >= 1.0 ? 1.0 - spot.joint : 0.0;
	float hole = timeworn_ramp(-0.5 * pixel, 0.5 * pixel, inside) * is_broken;
	// Cracks and broken edges catch the light, and dusty shards stand out from the dark behind them.
	float glint = max(crack * (1.0 - spot.joint), is_broken * timeworn_ridge(inside + 0.6 * pixel, 0.004 + pixel) * 0.006 / (0.006 + pixel));
	surface.albedo = max(surface.albedo, vec3(0.1, 0.12, 0.125) * (0.7 + 0.6 * spot.streaks.g) * is_broken) + 0.13 * glint;
	surface.emission *= 1.0 - is_broken;
	mat2 steps = mat2(dFdx(pane.in_window), dFdy(pane.in_window));
	vec3 right = dFdx(vertex) * steps[1].y - dFdy(vertex) * steps[0].y;
	vec3 up = dFdy(vertex) * steps[0].x - dFdx(vertex) * steps[1].x;
	vec3 face = cross(right, up);
	vec2 sight = vec2(0.0);
	// On a pane's rim its places don't span the face, and their derivatives are noise.
	bool is_on_face = abs(determinant(steps) * determinant(spot.to_uv)) > 0.01 * timeworn_pattern_size * timeworn_pattern_size;
	if (is_on_face && dot(face, face) > 1e-36) {
		sight = -sign(determinant(steps)) * vec2(dot(view, normalize(right)), dot(view, normalize(up))) / max(abs(dot(view, normalize(face))), 0.05);
	}
	// Clear glass has a real room behind it. Ambient light fills that, so from outdoors it is shaded here.
	bool is_clear = surface.alpha < 1.0;
	surface.albedo = mix(surface.albedo, is_clear ? vec3(0.0) : timeworn_room(pane, sight), hole);
	surface.alpha = mix(surface.alpha, is_clear ? TIMEWORN_ROOM_SHADE * timeworn_ramp(0.25, 0.4, spot.exposure) * (1.0 - spot.room) : 1.0, hole);
	surface.roughness = mix(surface.roughness, 1.0, hole);
	surface.specular *= 1.0 - hole;
	surface.metallic *= 1.0 - hole;
	surface.relief *= 1.0 - hole;
}

void timeworn_light_glass(inout TimewornSurface surface, TimewornSpot spot, TimewornPane pane, float glow, vec2 shift, float time) {
	// Steps of the golden ratio spread the dark windows evenly, however few there are.
	float window = floor(spot.own * 255.0 + 0.5);
	if (fract(window * 0.618 + shift.x + shift.y + 0.2) > TIMEWORN_LIT_SHARE) {
		return;
	}
	vec2 dice = fract(window * TIMEWORN_SPREAD + shift + 0.4);
	vec3 lamp = TIMEWORN_LINEAR(timeworn_glow_color) * mix(vec3(1.0, 0.66, 0.42), vec3(1.0, 1.2, 1.6), dice.x);
	float beat = time * (0.8 + 0.7 * dice.y) + 40.0 * dice.x;
	float flicker = 1.0 + 0.07 * sin(beat * 5.3) + 0.05 * sin(beat * 12.7) + 0.06 * sin(beat * 1.9);
	// The lamp stands low in the room and to one side, and its light reddens away from it.
	float near = timeworn_ramp(1.9, 0.0, distance(pane.in_window / pane.half_window, vec2(dice.y - 0.5, -0.55)));
	lamp *= mix(vec3(0.3, 0.2, 0.12), vec3(1.0), near * near) * (0.88 + 0.24 * spot.streaks.g) * (1.0 - spot.joint);
	float alpha = mix(surface.alpha, 1.0, 0.9 * min(glow * 3.0, 1.0));
	surface.albedo *= surface.alpha / max(alpha, 1e-4);
	surface.alpha = alpha;
	surface.emission += lamp * flicker * glow * timeworn_glow_energy * (0.65 + 0.6 * dice.y);
}

#endif
