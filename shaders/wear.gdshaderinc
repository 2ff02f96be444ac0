// Wear: where it has got to, and what it does to each kind of surface.
#ifndef TIMEWORN_WEAR_INCLUDED
#define TIMEWORN_WEAR_INCLUDED

#include "baked.gdshaderinc"
#include "spot.gdshaderinc"
#include "style.gdshaderinc"

// In meters.
const float TIMEWORN_COAT_THICKNESS = 0.004;
const float TIMEWORN_PLASTER_THICKNESS = 0.012;
const vec2 TIMEWORN_BRICK_SIZE = vec2(0.27, 0.095);
// How far past its threshold plaster has fallen off the bricks.
const float TIMEWORN_TO_BRICK = 0.075;
const vec3 TIMEWORN_LICHEN = vec3(0.42, 0.43, 0.3);
const vec3 TIMEWORN_SILVER = vec3(1.0, 0.95, 0.87);

// The wear at which an ordinary point here goes: lower where the weather works harder.
float timeworn_base_threshold(TimewornSpot spot) {
	float base = 1.0 + 0.17 * spot.outdoors - 0.4 * spot.exposure - 0.44 * spot.damp * spot.damp
			- 0.2 * spot.drip * spot.drip;
	// Bare materials show the weather sooner than a coat of plaster lets go.
	return spot.kind == TIMEWORN_PLASTER ? base : base - 0.1;
}

// How far `wear` is past this point's threshold. The point is worn where it is positive.
float timeworn_wear_depth(TimewornSpot spot, float wear, float base) {
	// Edges chip in small bites, and walls shed large sheets.
	float noise = mix(spot.large.r, spot.small.r, 0.2 + 0.55 * spot.edge);
	float threshold = base + 0.35 * (noise - 0.5) - 0.15 * spot.edge - 0.1 * spot.crevice;
	return wear - max(threshold, 0.03);
}

// Hairline cracks, which open a little ahead of the wear.
float timeworn_cracks(TimewornSpot spot, float depth) {
	float width = 0.016 * timeworn_ramp(-0.3, -0.02, depth) * timeworn_ramp(0.25, 0.7, spot.large.g);
	float blur = 0.006 + spot.pixel * 0.55;
	return spot.broad ? timeworn_ramp(width + blur, width * 0.5, spot.large.b) * min(width / blur, 1.0) : 0.0;
}

float timeworn_lichen(TimewornSpot spot, float depth) {
	float size = 0.2 * timeworn_ramp(0.0, 0.35, depth) * timeworn_ramp(0.45, 0.9, spot.large.g) * spot.exposure;
	return timeworn_ramp(0.0, 0.05, size - mix(spot.small.a, spot.small.g, 0.25) + 0.04) * min(size * 20.0, 1.0);
}

vec3 timeworn_bricks(TimewornSpot spot, out float height) {
	vec3 block = timeworn_block(spot.uv + (spot.small.rg - 0.5) * 0.012, TIMEWORN_BRICK_SIZE);
	vec2 to_joint = (0.5 - abs(block.xy - 0.5)) * TIMEWORN_BRICK_SIZE;
	float face = timeworn_ramp(0.005 - spot.pixel * 0.5, 0.011 + spot.pixel * 0.5, min(to_joint.x, to_joint.y));
	// Far away the joints are finer than a pixel.
	float far = timeworn_ramp(0.025, 0.06, spot.pixel);
	face = mix(face, 0.75, far);
	height = 0.004 * (face - 1.0);
	vec3 mortar = TIMEWORN_LINEAR(timeworn_under_plaster_color);
	vec3 brick = TIMEWORN_LINEAR(timeworn_brick_color) * (0.62 + 0.6 * mix(block.z, 0.5, far));
	// Plaster clings to some of them.
	brick = mix(brick, mortar, 0.5 * spot.small.g * fract(block.z * 7.0));
	return mix(mortar * 0.62, brick, face) * (0.85 + 0.3 * spot.small.r);
}

void timeworn_wear_plaster(inout TimewornSurface surface, TimewornSpot spot, float depth, float blur) {
	float flaked = timeworn_ramp(0.0, blur, depth);
	float cracks = timeworn_cracks(spot, depth);
	// The coat's lifting edge is paler.
	float rim = timeworn_ramp(-0.012 - blur, 0.0, depth) * 0.012 / (0.006 + blur);
	surface.albedo = mix(surface.albedo, sqrt(surface.albedo), 0.3 * rim) * (1.0 - 0.6 * cracks);
	surface.height -= TIMEWORN_COAT_THICKNESS * flaked;
	if (depth > 0.0) {
		vec3 under = TIMEWORN_LINEAR(timeworn_under_plaster_color) * (0.82 + 0.3 * spot.small.g);
		// Some of the paint has soaked in, which keeps a dark wall from turning piebald.
		under = mix(under, surface.albedo, 0.3) * (1.0 - 0.5 * cracks);
		float deep = depth - TIMEWORN_TO_BRICK;
		if (deep > 0.0 && spot.broad && abs(spot.normal.y) < 0.5) {
			float joints;
			vec3 bricks = timeworn_bricks(spot, joints) * (0.55 + 0.45 * timeworn_ramp(0.0, 0.035, deep));
			float bare = timeworn_ramp(0.0, blur, deep);
			under = mix(under, bricks, bare);
			surface.height += (joints - TIMEWORN_PLASTER_THICKNESS) * bare;
		}
		surface.albedo = mix(surface.albedo, under, flaked);
		surface.roughness = mix(surface.roughness, 1.0, flaked);
		surface.metallic *= 1.0 - flaked;
		surface.relief *= 1.0 - 0.8 * flaked;
	}
}

void timeworn_wear_masonry(inout TimewornSurface surface, TimewornSpot spot, float depth, float blur) {
	float spalled = timeworn_ramp(0.0, blur, depth);
	float luma = timeworn_luma(surface.albedo);
	// A chipped edge shows fresh, pale stone; a spalled face is only rougher.
	float fresh = 0.04 + 0.4 * spot.edge;
	vec3 raw = mix(mix(surface.albedo, luma * TIMEWORN_SILVER, 0.3), sqrt(luma) * TIMEWORN_SILVER * 0.8, fresh);
	float pits = timeworn_ramp(0.12, 0.0, spot.small.a) * spot.small.g;
	raw *= (0.84 + 0.26 * spot.small.r) * (1.0 - 0.35 * pits);
	surface.albedo = mix(surface.albedo, raw, spalled) * (1.0 - 0.65 * timeworn_cracks(spot, depth));
	surface.albedo = mix(surface.albedo, TIMEWORN_LICHEN, 0.55 * timeworn_lichen(spot, depth));
	surface.height -= spalled * (0.005 + 0.003 * spot.small.g + 0.008 * spot.edge);
	surface.roughness = mix(surface.roughness, 1.0, spalled);
	surface.metallic *= 1.0 - spalled;
}

void timeworn_wear_wood(inout TimewornSurface surface, TimewornSpot spot, float depth, float blur) {
	vec3 color = surface.albedo;
	float luma = timeworn_luma(color);
	// Bare wood is brown and fades; any other color is paint, and flakes.
	float bare = timeworn_ramp(1.05, 1.3, color.r / (color.g + 1e-4)) * timeworn_ramp(1.05, 1.25, color.g / (color.b + 1e-4));
	float worn = timeworn_ramp(0.0, mix(blur, 0.24 - 0.18 * spot.edge, bare), depth);
	float gray = mix(0.2, 0.06 + 0.95 * luma, bare) * (0.72 + 0.4 * spot.streaks.r + 0.4 * spot.edge);
	// Where it stays wet it rots dark instead.
	gray *= (0.75 + 0.5 * spot.own) * (1.0 - 0.55 * spot.damp * spot.damp);
	surface.albedo = mix(color, gray * TIMEWORN_SILVER, worn * (1.0 - 0.14 * bare));
	surface.height -= 0.002 * worn * (1.0 - bare);
	surface.roughness = mix(surface.roughness, 1.0, worn);
	surface.metallic *= 1.0 - worn;
}

void timeworn_wear_metal(inout TimewornSurface surface, TimewornSpot spot, float depth, float blur) {
	float rusted = timeworn_ramp(0.0, 0.02 + blur, depth);
	float crust = timeworn_ramp(0.03, 0.3, depth + 0.2 * (spot.small.g - 0.5));
	vec3 rust = TIMEWORN_LINEAR(timeworn_rust_color);
	float bleeding = 0.45 * timeworn_ramp(-0.12, 0.0, depth) * spot.streaks.g;
	rust *= mix(vec3(1.25, 1.3, 1.0), vec3(0.4, 0.38, 0.55), crust) * (0.75 + 0.5 * spot.small.r);
	float cover = max(rusted, bleeding);
	surface.albedo = mix(surface.albedo, rust, cover);
	surface.height += 0.002 * rusted * spot.small.a;
	surface.roughness = mix(surface.roughness, 0.95, cover);
	surface.metallic *= 1.0 - cover;
}

void timeworn_wear_roof(inout TimewornSurface surface, TimewornSpot spot, float depth) {
	float bleached = timeworn_ramp(0.0, 0.34 - 0.24 * spot.edge, depth) * (0.35 + 0.45 * spot.own + 0.2 * spot.streaks.g);
	float luma = timeworn_luma(surface.albedo);
	vec3 pale = mix(surface.albedo, (0.05 + 1.15 * luma) * TIMEWORN_SILVER, 0.62) * (1.0 + 0.5 * spot.edge);
	surface.albedo = mix(surface.albedo, pale, bleached);
	surface.albedo = mix(surface.albedo, TIMEWORN_LICHEN, 0.6 * timeworn_lichen(spot, depth));
	surface.roughness = mix(surface.roughness, 1.0, timeworn_ramp(0.0, 0.15, depth));
	surface.metallic *= 1.0 - bleached;
}

void timeworn_wear(inout TimewornSurface surface, TimewornSpot spot, float wear, float base) {
	float depth = timeworn_wear_depth(spot, wear, base);
	float blur = 0.003 + fwidth(depth);
	// Cracks and rims run ahead of the wear, but not on a building that is still new.
	depth -= 0.4 * timeworn_ramp(0.03, 0.0, wear);
	if (spot.kind == TIMEWORN_PLASTER) {
		timeworn_wear_plaster(surface, spot, depth, blur);
	} else if (spot.kind == TIMEWORN_MASONRY) {
		timeworn_wear_masonry(surface, spot, depth, blur);
	} else if (spot.kind == TIMEWORN_WOOD) {
		timeworn_wear_wood(surface, spot, depth, blur);
	} else if (spot.kind == TIMEWORN_METAL) {
		timeworn_wear_metal(surface, spot, depth, blur);
	} else {
		timeworn_wear_roof(surface, spot, depth);
	}
}

#endif
