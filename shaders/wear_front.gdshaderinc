// Where wear has got to, and the marks that several kinds share.
#ifndef TIMEWORN_WEAR_FRONT_INCLUDED
#define TIMEWORN_WEAR_FRONT_INCLUDED

#include "baked.gdshaderinc"
#include "spot.gdshaderinc"
#include "style.gdshaderinc"

// In meters. Wider courses are sheets, or a repeat of the texture.
const float TIMEWORN_WIDEST_BOARD = 0.35;
const vec3 TIMEWORN_LICHEN = vec3(0.4, 0.41, 0.28);
// Wood goes umber in shelter, and silver in the sun.
const vec3 TIMEWORN_UMBER = vec3(1.3, 0.88, 0.55);
const vec3 TIMEWORN_SILVER = vec3(1.04, 0.98, 0.86);

// How far the wear has got at one point.
struct TimewornFront {
	// How far the wear number is past the threshold: worn where positive.
	float depth;
	// The same without its fine noise, for a brick, a board or a tile that goes as a whole.
	float whole;
	// The change of depth across a pixel.
	float blur;
	// The way into the worn patch, along uv.
	vec2 inward;
	// The dulling that comes before anything breaks, 0 to 1.
	float fade;
};

bool timeworn_is_painted_wall(TimewornSpot spot) {
	return spot.broad && spot.lightness > 0.0 && (spot.period > 0.0 || spot.kind == TIMEWORN_PLASTER || spot.kind == TIMEWORN_CONCRETE);
}

// The wear at which an ordinary point here goes: lower where the weather works harder.
float timeworn_base_threshold(TimewornSpot spot, float wear) {
	float water = 0.5 * spot.damp * spot.damp + 0.34 * spot.drip * spot.drip * spot.drip;
	// Only corners and roofs are more exposed than 0.7.
	float base = 1.08 - 0.14 * spot.exposure * spot.exposure - 0.55 * max(spot.exposure - 0.7, 0.0) - water * (0.55 + 0.45 * spot.zone);
	// In the end wood and metal wear all over, wet or not.
	base -= spot.kind == TIMEWORN_WOOD || spot.kind == TIMEWORN_METAL ? 0.16 * timeworn_ramp(0.6, 1.0, wear) * (1.0 - spot.zone) : 0.0;
	// Bare materials show the weather sooner than a coat of plaster lets go.
	float zone_depth = spot.kind == TIMEWORN_PLASTER || spot.kind == TIMEWORN_ROOF ? 0.2 : 0.25;
	// A painted wall has no edges or ledges for wear to start from, and its picture hides much of it.
	return base - spot.outdoors * (spot.zone * zone_depth + (timeworn_is_painted_wall(spot) ? 0.23 - 0.04 * spot.zone + 0.3 * water : -0.08 * spot.zone));
}

TimewornFront timeworn_wear_front(TimewornSpot spot, float wear, float base) {
	// Edges chip in small bites, and walls shed large sheets.
	float noise = mix(spot.large.r, spot.small.r, 0.13 + 0.45 * spot.edge);
	float threshold = base + 0.35 * (noise - 0.5) - 0.15 * spot.edge - 0.1 * spot.crevice;
	// Cracks and rims run ahead of the wear, but not on a building that is still new.
	float depth = wear - max(threshold, 0.04) - 0.4 * timeworn_ramp(0.04, 0.0, wear);
	vec2 gradient = timeworn_gradient(spot, depth);
	float steepness = length(gradient) + 1e-4;
	// Some tiles and planks fade well before their neighbors.
	float fade = wear * mix(wear, 1.0, spot.own) * smoothstep(-0.2, 0.12, depth + 0.2 * wear * (spot.own - 0.5));
	return TimewornFront(depth, wear - max(base, 0.1) - 0.12 * spot.large.r + 0.06, 0.002 + steepness * spot.pixel, gradient / steepness, fade);
}

// The broken edge of a layer that ends at `level`, `thickness` meters thick. It fades out where it
// would be thinner than a pixel.
vec2 timeworn_rim(TimewornSpot spot, TimewornFront front, float level, float thickness) {
	float shows = min(thickness / spot.pixel, 1.0);
	return -front.inward * timeworn_ridge(front.depth - level, 0.006 + 1.2 * front.blur) * shows;
}

// Hairline cracks, which open a little ahead of the wear, and sooner under `strain`.
float timeworn_cracks(TimewornSpot spot, TimewornFront front, float strain) {
	float open = timeworn_ramp(-0.26, -0.03, front.depth) * timeworn_ramp(0.5, 0.9, spot.large.g + 0.2 * spot.small.r + strain);
	float blur = 0.007 + spot.pixel * 0.6;
	if (!spot.broad || spot.large.b > 0.008 * open + blur) {
		return 0.0;
	}
	return timeworn_ramp(0.008 * open + blur, 0.002, spot.large.b) * min(0.014 * open / blur, 1.0);
}

float timeworn_lichen(TimewornSpot spot, TimewornFront front) {
	float size = 0.4 * timeworn_ramp(0.0, 0.3, front.depth) * timeworn_ramp(0.5, 1.0, spot.large.g) * spot.exposure;
	return timeworn_ramp(0.0, 0.06, size - mix(spot.small.a, spot.small.g, 0.4));
}

// Soot and algae follow the water down a wall.
void timeworn_run_soot(inout vec3 color, TimewornSpot spot, float amount) {
	float water = (0.1 + 0.8 * spot.zone + 0.5 * spot.drip) * (0.35 + spot.streaks.r) * (0.5 + 0.7 * spot.large.g);
	color *= 1.0 - vec3(0.66, 0.58, 0.66) * min(amount, 1.0) * spot.outdoors * timeworn_ramp(0.2, 0.9, water);
}

// Rust that water has carried down. `amount` is 1 at its source, and the streaks end as it falls.
void timeworn_run_rust(inout TimewornSurface surface, TimewornSpot spot, float amount) {
	if (amount > 0.0) {
		float run = timeworn_ramp(0.0, 0.5, amount - 0.9 * spot.streaks.a * spot.streaks.r - 0.1) * (0.4 + 0.6 * spot.streaks.g);
		// A thin film of it is yellower than its crust.
		vec3 rust = TIMEWORN_LINEAR(timeworn_rust_color) * vec3(0.9, 1.45, 1.0);
		vec3 film = surface.albedo * mix(vec3(1.0), rust / (rust.r + rust.g + rust.b + 1e-3) * 1.3, 0.8 * run);
		surface.albedo = mix(film, rust * (0.35 + 1.4 * timeworn_luma(surface.albedo)), 0.55 * run * run);
	}
}

#endif
