// What a ruin adds that has no picture of the model's: inner walls, floors, bars and heaps.
#ifndef TIMEWORN_INSIDE_INCLUDED
#define TIMEWORN_INSIDE_INCLUDED

#include "core.gdshaderinc"

// In meters.
const vec2 TIMEWORN_BOARD = vec2(2.3, 0.15);
const vec2 TIMEWORN_INNER_BRICK = vec2(0.26, 0.085);
const vec2 TIMEWORN_HEAP_STONE = vec2(0.2, 0.15);
// The share of the ambient light that reaches a closed room.
const float TIMEWORN_DARKEST = 0.52;
// A room's length in meters, and what the paints of rooms multiply the style's color by.
const float TIMEWORN_ROOM = 4.6;
const vec3 TIMEWORN_PAINTS[6] = {
	vec3(1.18, 1.2, 1.26), vec3(0.78, 0.95, 0.86), vec3(0.8, 0.94, 1.2), vec3(1.08, 0.9, 0.86), vec3(1.12, 1.0, 0.72), vec3(1.0)
};

// Each room has its paint or its striped paper, often over a darker band.
vec3 timeworn_room_paint(TimewornSpot spot, float wear, float sky, float height) {
	float room = timeworn_hash(floor(spot.plan / TIMEWORN_ROOM + vec2(0.37, 0.61)));
	vec3 paint = TIMEWORN_PAINTS[int(room * 5.999)];
	float near = timeworn_ramp(0.06, 0.02, spot.pixel);
	paint *= 1.0 - 0.13 * near * step(0.6, fract(room * 7.0)) * step(0.5, fract(spot.uv.x * 6.0));
	float band = fract(room * 13.0) < 0.6 ? 1.45 - height : -1.0;
	paint = band > 0.0 ? paint * paint * (band < 0.07 ? 0.3 : 0.62) : mix(paint, TIMEWORN_PAINTS[0], band > -1.0 ? 0.45 : 0.0);
	float flaked = 0.5 * spot.large.g + 0.25 * spot.small.r + 0.25 * spot.streaks.r - 0.8 + wear * (0.14 + 0.1 * sky);
	return mix(paint, vec3(1.05), timeworn_ramp(0.0, 0.02, flaked));
}

// Plaster that the rain has stained, and has taken off the bricks or laths in patches.
vec3 timeworn_inner_wall(TimewornSpot spot, vec3 own, float wear, float sky, float height) {
	if (spot.kind == TIMEWORN_METAL) {
		return mix(0.5 * mix(own, vec3(timeworn_luma(own)), 0.85 * wear), 0.3 * TIMEWORN_LINEAR(timeworn_rust_color), wear * timeworn_ramp(0.1, 0.6, spot.streaks.g)) * (0.6 + 0.6 * spot.small.g);
	}
	float runs = timeworn_ramp(0.35, 0.85, 0.55 * spot.streaks.r + 0.25 * spot.streaks.g + 0.2 * spot.large.g);
	vec3 plaster = TIMEWORN_LINEAR(timeworn_interior_color) * (0.6 + 0.35 * spot.large.g + 0.2 * spot.small.g);
	plaster *= timeworn_room_paint(spot, wear, sky, height) * mix(vec3(1.0), vec3(0.78, 0.77, 0.73), wear) * mix(vec3(1.0), vec3(0.5, 0.49, 0.42), wear * (0.4 + 0.6 * sky) * runs);
	plaster *= (1.0 - 0.45 * wear * timeworn_ramp(1.3, 0.0, height + spot.large.r - 0.5)) * (1.0 - 0.4 * wear * timeworn_ramp(0.025, 0.0, spot.large.b));
	// It comes off in a few large sheets, where the wall stays wet.
	float bare = 0.58 * spot.zone + 0.1 * spot.large.r + 0.28 * spot.large.g + 0.04 * spot.small.r - (0.92 - wear * (0.24 + 0.12 * sky));
	vec3 unit = timeworn_block(spot.uv, spot.kind == TIMEWORN_WOOD ? vec2(1.2, 0.07) : TIMEWORN_INNER_BRICK * (spot.kind == TIMEWORN_MASONRY ? vec2(2.2, 3.2) : vec2(1.0)));
	float joint = timeworn_ramp(0.05, 0.02, spot.pixel) * float(unit.y < 0.06 + 0.2 * spot.small.g || unit.x < 0.05);
	vec3 behind = spot.kind == TIMEWORN_PLASTER || spot.kind == TIMEWORN_UNKNOWN ? 0.7 * TIMEWORN_LINEAR(timeworn_brick_color) : 0.7 * own;
	behind = mix(spot.kind == TIMEWORN_WOOD ? TIMEWORN_RAFTER : behind, 0.6 * plaster, 0.2 + 0.4 * spot.small.g);
	behind *= spot.kind == TIMEWORN_CONCRETE ? 0.6 + 0.4 * spot.small.g : (0.65 + 0.6 * unit.z) * (1.0 - 0.5 * joint);
	return mix(plaster * (1.0 - 0.2 * timeworn_ramp(-0.05, 0.0, bare)), behind, timeworn_ramp(0.0, 0.008, bare));
}

vec3 timeworn_boards(TimewornSpot spot, vec2 uv, float wear) {
	vec3 board = timeworn_block(uv, TIMEWORN_BOARD);
	vec4 grain = timeworn_noise(uv / TIMEWORN_GRAIN_SIZE + board.z, timeworn_level(spot.pixel / TIMEWORN_GRAIN_SIZE.y));
	vec3 wood = mix(1.7 * TIMEWORN_RAFTER, vec3(0.22, 0.195, 0.16), 0.7 * wear) * (0.55 + 0.55 * board.z + 0.25 * spot.own) * (0.6 + 0.8 * grain.g);
	return wood * (1.0 - 0.75 * timeworn_ramp(0.09, 0.03, spot.pixel) * float(board.y < 0.1));
}

// Stones of two sizes, or splintered timber, in the grit that they have shed. `uv` is seen from above.
void timeworn_heap(inout TimewornSurface surface, TimewornSpot spot, vec2 uv, float height, float timber) {
	bool is_timber = 0.65 * spot.large.g + 0.35 * spot.small.r < 0.2 + 0.6 * timber && timber > 0.15;
	// A tower's heap has whole blocks in it.
	float coarse = height + 6.0 * spot.large.g > 5.2 && height > 1.8 ? 3.4 : 1.0;
	uv /= coarse;
	// Splinters lie one way in each small patch.
	float turn = timeworn_hash(floor(uv * 1.6 + 2.0 * spot.small.rg * 0.2 + spot.large.r * 2.0));
	vec2 way = normalize(fract(turn * vec2(31.0, 47.0)) - 0.499);
	vec2 size = is_timber ? vec2(0.6, 0.085) : TIMEWORN_HEAP_STONE * (0.4 + 1.2 * turn * turn * turn);
	vec4 stone = timeworn_core_stone(vec2(dot(uv, way), uv.y * way.x - uv.x * way.y) / (size * timeworn_stone_scale));
	float near = timeworn_ramp(0.16, 0.05, spot.pixel / (coarse * timeworn_stone_scale));
	// In drifts, and toward its foot, the stones sink into the grit.
	float foot = timeworn_ramp(0.07, 0.02, height);
	stone.z -= 0.12 * foot + 0.2 * timeworn_ramp(0.45, 0.7, spot.large.r) * fract(stone.w * 3.0);
	float face = mix(0.65 - 0.3 * foot, timeworn_ramp(0.0, 0.05 + spot.pixel * 3.0 / coarse, stone.z), near);
	vec3 mortar = TIMEWORN_LINEAR(timeworn_under_plaster_color) * 0.62;
	vec3 color = mix(surface.albedo, is_timber ? 2.1 * TIMEWORN_RAFTER : mortar, fract(stone.w * 5.0) < 0.3 ? 0.8 : 0.1);
	vec3 grit = mix(surface.albedo * 0.7, mortar * vec3(0.42, 0.36, 0.26) * (1.0 - 0.6 * timber), 0.5 + 0.35 * foot) * (1.0 - 0.5 * spot.small.a);
	grit *= (0.7 + 0.6 * spot.small.g) * mix(1.0, 0.5, near * (1.0 - 0.7 * foot) * timeworn_ramp(-0.16, 0.0, stone.z));
	surface.albedo = mix(grit, color * (0.45 + 0.85 * mix(0.5, stone.w, 0.6 + 0.4 * near)), face) * (1.15 + 0.9 * spot.large.g);
	surface.slope = (fract(stone.w * vec2(11.0, 23.0)) - 0.5) * 1.7 * face * near + (spot.small.rg - 0.5) * 1.2;
}

// What has fallen is dulled by the dust that fell with it.
vec3 timeworn_dusted(vec3 albedo, float share) {
	float luma = timeworn_luma(albedo);
	// Paint loses most, and brick keeps its red.
	albedo = mix(albedo, vec3(luma), 0.75 * timeworn_ramp(0.0, 0.25, max(max(albedo.g, albedo.b) - albedo.r, albedo.r - 4.0 * albedo.g) / (luma + 0.02)));
	return mix(albedo, vec3(1.1, 1.0, 0.85) * mix(luma, 0.3, 0.5), share) / (1.0 + 1.6 * share * luma);
}

// `position` is in the building's space.
void timeworn_inside(inout TimewornSurface surface, TimewornSpot spot, int stuff, float wear, vec3 position, vec3 normal, int grain_step, float heap, float sky) {
	if (stuff == TIMEWORN_INNER_WALL) {
		surface.albedo = timeworn_inner_wall(spot, surface.albedo, wear, sky, position.y - timeworn_ground_level / timeworn_pattern_size);
	} else if (stuff == TIMEWORN_BOARDS) {
		float angle = float(grain_step) * PI / float(TIMEWORN_GRAIN_STEPS);
		vec2 uv = painted_uv(position, painted_face(position, normal));
		surface.albedo = timeworn_boards(spot, uv * mat2(vec2(cos(angle), sin(angle)), vec2(-sin(angle), cos(angle))), wear);
	} else if (stuff == TIMEWORN_SLAB) {
		surface.albedo = vec3(0.25, 0.24, 0.215) * (0.5 + 0.6 * spot.large.g + 0.3 * spot.small.g) * (0.6 + 0.4 * timeworn_ramp(0.0, 0.04, spot.large.b));
		// Dirt lies on a floor, and its broken edge is pale, which tells the storeys apart.
		surface.albedo *= abs(normal.y) < 0.5 ? vec3(1.45 + 0.35 * sky) : vec3(0.92, 0.86, 0.76);
	} else if (stuff == TIMEWORN_BARS) {
		surface.albedo = 0.35 * TIMEWORN_LINEAR(timeworn_rust_color);
	} else {
		timeworn_heap(surface, spot, position.xz, heap, spot.rust);
	}
	surface.emission = vec3(0.0);
	surface.roughness = 1.0;
	surface.metallic = 0.0;
	surface.specular = 0.2;
	surface.relief = 0.0;
}

#endif
