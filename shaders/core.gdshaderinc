// What a break lays open: the rubble core of a wall, split wood, and the timbers of a roof.
#ifndef TIMEWORN_CORE_INCLUDED
#define TIMEWORN_CORE_INCLUDED

#include "baked.gdshaderinc"
#include "noise.gdshaderinc"
#include "spot.gdshaderinc"
#include "style.gdshaderinc"
#include "wear_front.gdshaderinc"

// In meters.
const vec2 TIMEWORN_CORE_STONE = vec2(0.17, 0.12);
const vec2 TIMEWORN_CORE_BRICK = vec2(0.2, 0.075);
const vec3 TIMEWORN_RAFTER = vec3(0.115, 0.075, 0.045);

// What an added face is made of, as `Stuff` in rust/core/src/parts. At 0 it has its source's picture.
const int TIMEWORN_BARE = 1;
const int TIMEWORN_INNER_WALL = 2;
const int TIMEWORN_BOARDS = 3;
const int TIMEWORN_SLAB = 4;
const int TIMEWORN_BARS = 5;
const int TIMEWORN_HEAP = 6;

group_uniforms set_by_timeworn;
uniform float timeworn_stone_scale = 1.0;
group_uniforms;

// The offset from the nearest stone's middle, how deep in the stone the point is, and its own number.
vec4 timeworn_core_stone(vec2 at) {
	vec2 corner = floor(at - 0.5);
	vec4 nearest = vec4(0.0, 0.0, 9.0, 0.0);
	float second = 9.0;
	for (int other = 0; other < 4; other++) {
		vec2 cell = corner + vec2(ivec2(other & 1, other >> 1));
		float dice = timeworn_hash(cell);
		vec2 offset = at - cell - 0.14 - 0.72 * fract(dice * vec2(7.0, 17.0));
		float gap = length(offset);
		second = min(second, max(gap, nearest.z));
		nearest = gap < nearest.z ? vec4(offset, gap, dice) : nearest;
	}
	// Each is a box of its own size and turn, cut short where it meets the next.
	vec2 way = normalize(fract(nearest.w * vec2(31.0, 47.0)) - 0.499);
	vec2 inside = 0.2 + 0.5 * fract(nearest.w * vec2(13.0, 3.0)) - abs(vec2(dot(nearest.xy, way), nearest.x * way.y - nearest.y * way.x));
	return vec4(nearest.xy, min(0.5 * (second - nearest.z), min(inside.x, inside.y + 0.1)), nearest.w);
}

// `position` and `normal` are in the building's space.
void timeworn_core(inout TimewornSurface surface, TimewornSpot spot, int finish, float wear, vec3 position, vec3 normal, int grain_step) {
	if (finish == TIMEWORN_TIMBER_FINISH || spot.kind == TIMEWORN_WOOD) {
		float angle = float(grain_step) * PI / float(TIMEWORN_GRAIN_STEPS);
		vec2 along = vec2(cos(angle), sin(angle));
		vec2 uv = painted_uv(position, painted_face(position, normal));
		uv = vec2(dot(uv, along), uv.y * along.x - uv.x * along.y) / TIMEWORN_GRAIN_SIZE + spot.own;
		vec4 grain = timeworn_noise(uv, timeworn_level(spot.pixel / TIMEWORN_GRAIN_SIZE.y));
		vec3 wood = finish == TIMEWORN_TIMBER_FINISH ? TIMEWORN_RAFTER * (0.7 + 0.6 * spot.own) : mix(surface.albedo, TIMEWORN_RAFTER, 0.55);
		wood = mix(wood, timeworn_luma(wood) * TIMEWORN_SILVER * (0.55 + 0.5 * spot.own), 0.62 * min(wear, 1.0));
		surface.albedo = wood * (0.55 + 0.9 * grain.g) * (0.5 + 0.5 * timeworn_ramp(0.02, 0.08, grain.b));
	} else if (spot.kind == TIMEWORN_ROOF || spot.kind == TIMEWORN_METAL) {
		// Paint is only skin deep.
		surface.albedo = mix(surface.albedo, timeworn_luma(surface.albedo) * TIMEWORN_UMBER, spot.kind == TIMEWORN_METAL ? 0.9 : 0.65);
		surface.albedo = mix(surface.albedo, TIMEWORN_RAFTER, 0.5) * (0.55 + 0.6 * spot.small.g);
	} else if (spot.kind == TIMEWORN_CONCRETE) {
		surface.albedo = (0.06 + 0.4 * timeworn_luma(surface.albedo)) * vec3(1.05, 1.0, 0.9) * (0.5 + 0.7 * spot.small.g + 0.3 * spot.large.g) * (1.0 - 0.5 * spot.small.a);
		surface.slope = (spot.small.rg - 0.5) * 1.6;
	} else {
		vec2 size = spot.kind == TIMEWORN_MASONRY ? TIMEWORN_CORE_STONE : TIMEWORN_CORE_BRICK;
		vec4 stone = timeworn_core_stone((spot.uv + (spot.small.rg - 0.5) * 0.03) / (size * timeworn_stone_scale));
		float near = timeworn_ramp(0.1, 0.03, spot.pixel / timeworn_stone_scale);
		float face = mix(0.7, timeworn_ramp(0.0, 0.14 + spot.pixel * 3.0, stone.z + 0.15 * spot.small.g - 0.07), near);
		vec3 mortar = TIMEWORN_LINEAR(timeworn_under_plaster_color);
		vec3 own = mix(surface.albedo, timeworn_luma(surface.albedo) * vec3(1.12, 0.98, 0.76), 0.4) * 0.85;
		vec3 color = spot.kind == TIMEWORN_MASONRY || spot.kind == TIMEWORN_BRICK ? own : mix(TIMEWORN_LINEAR(timeworn_brick_color), mortar * 0.62, 0.15 + 0.5 * fract(stone.w * 5.0));
		// Crumbled mortar fills the gaps.
		vec3 grit = mix(color, mortar * vec3(0.46, 0.42, 0.33), 0.5) * (0.85 - 0.5 * spot.small.a) * mix(1.0, 0.7, near * timeworn_ramp(-0.14, 0.0, stone.z));
		color *= 0.55 + 0.5 * mix(0.5, stone.w, 0.5 + 0.5 * near);
		surface.albedo = mix(grit, color, face) * (0.6 + 0.45 * spot.small.g + 0.25 * spot.large.g);
		surface.slope = (fract(stone.w * vec2(11.0, 23.0)) - 0.5) * 1.3 * face * near + (spot.small.rg - 0.5) * 0.8;
	}
	surface.emission = vec3(0.0);
	surface.roughness = 1.0;
	surface.metallic = 0.0;
}

#endif
