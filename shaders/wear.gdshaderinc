// Wear: where it has got to, and what it does to each kind of surface.
#ifndef TIMEWORN_WEAR_INCLUDED
#define TIMEWORN_WEAR_INCLUDED

#include "baked.gdshaderinc"
#include "spot.gdshaderinc"
#include "style.gdshaderinc"

// In meters.
const vec2 TIMEWORN_BRICK_SIZE = vec2(0.27, 0.095);
// How far past its threshold plaster has fallen off the bricks.
const float TIMEWORN_TO_BRICK = 0.1;
const vec3 TIMEWORN_LICHEN = vec3(0.4, 0.41, 0.28);
// Wood goes umber in shelter, and silver in the sun.
const vec3 TIMEWORN_UMBER = vec3(1.3, 0.88, 0.55);
const vec3 TIMEWORN_SILVER = vec3(1.04, 0.98, 0.86);

// How far the wear has got at one point.
struct TimewornFront {
	// How far the wear number is past the threshold: worn where positive.
	float depth;
	// The change of depth across a pixel.
	float blur;
	// The way into the worn patch, along uv.
	vec2 inward;
	// The dulling that comes before anything breaks, 0 to 1.
	float fade;
};

// The wear at which an ordinary point here goes: lower where the weather works harder.
float timeworn_base_threshold(TimewornSpot spot) {
	// Only corners and roofs are more exposed than 0.7.
	float base = 0.98 - 0.14 * spot.exposure * spot.exposure - 0.6 * max(spot.exposure - 0.7, 0.0)
			- 0.52 * spot.damp * spot.damp - 0.36 * spot.drip * spot.drip * spot.drip;
	// Bare materials show the weather sooner than a coat of plaster lets go.
	return spot.kind == TIMEWORN_PLASTER || spot.kind == TIMEWORN_ROOF ? base : base - 0.07;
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
	return TimewornFront(depth, 0.002 + steepness * spot.pixel, gradient / steepness, fade);
}

// The broken edge of a layer that ends at `level`, `thickness` meters thick. It fades out where it
// would be thinner than a pixel.
vec2 timeworn_rim(TimewornSpot spot, TimewornFront front, float level, float thickness) {
	float shows = min(thickness / spot.pixel, 1.0);
	return -front.inward * timeworn_ridge(front.depth - level, 0.006 + 1.2 * front.blur) * shows;
}

// Hairline cracks, which open a little ahead of the wear.
float timeworn_cracks(TimewornSpot spot, TimewornFront front) {
	float open = timeworn_ramp(-0.26, -0.03, front.depth) * timeworn_ramp(0.5, 0.9, spot.large.g + 0.2 * spot.small.r);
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

vec3 timeworn_bricks(TimewornSpot spot, out vec2 slope) {
	vec3 block = timeworn_block(spot.uv + (spot.small.rg - 0.5) * 0.012, TIMEWORN_BRICK_SIZE);
	vec2 to_joint = (0.5 - abs(block.xy - 0.5)) * TIMEWORN_BRICK_SIZE;
	// Far away the joints are finer than a pixel.
	float near = timeworn_ramp(0.07, 0.03, spot.pixel);
	float face = mix(0.75, timeworn_ramp(0.005 - spot.pixel * 0.4, 0.01 + spot.pixel * 0.4, min(to_joint.x, to_joint.y)), near);
	slope = sign(0.5 - block.xy) * max(1.0 - to_joint / (0.016 + spot.pixel * 0.5), 0.0) * near * 0.8;
	vec3 mortar = TIMEWORN_LINEAR(timeworn_under_plaster_color);
	vec3 brick = TIMEWORN_LINEAR(timeworn_brick_color) * (0.5 + 0.9 * mix(0.5, block.z, 0.4 + 0.6 * near));
	// Plaster clings to some of them.
	brick = mix(brick, mortar, 0.55 * spot.small.g * fract(block.z * 7.0));
	return mix(mortar * (0.36 + 0.3 * spot.large.g), brick, face) * (0.85 + 0.3 * spot.small.r);
}

void timeworn_wear_plaster(inout TimewornSurface surface, TimewornSpot spot, TimewornFront front) {
	vec3 under = TIMEWORN_LINEAR(timeworn_under_plaster_color);
	vec3 coat = mix(surface.albedo, under * (0.7 + 0.6 * spot.large.g), 0.4 * front.fade);
	surface.albedo = coat;
	surface.roughness = mix(surface.roughness, 1.0, front.fade);
	if (abs(front.depth) < 0.014 + 1.2 * front.blur) {
		// The coat's lifting edge is paler.
		float lifting = timeworn_ramp(-0.014 - front.blur, 0.0, front.depth) * 0.012 / (0.01 + front.blur);
		surface.albedo += (0.3 * coat + 0.03) * (1.0 - coat) * lifting;
		surface.roughness = mix(surface.roughness, 1.0, lifting);
		surface.slope += 0.5 * timeworn_rim(spot, front, 0.0, 0.006);
	}
	float cracks = timeworn_cracks(spot, front);
	if (front.depth > 0.0) {
		float flaked = timeworn_ramp(0.0, front.blur, front.depth);
		// Some of the paint has soaked in, which keeps a dark wall from turning piebald.
		under = mix(under * (0.76 + 0.34 * spot.small.g), coat, 0.25);
		// An edge loses its coat early, but is no thinner than the wall.
		front.depth -= 0.11 * spot.edge;
		float deep = front.depth - TIMEWORN_TO_BRICK;
		if (spot.broad && abs(spot.normal.y) < 0.5 && deep > -0.006 - 1.2 * front.blur) {
			float bare = timeworn_ramp(0.0, front.blur, deep);
			vec2 joints;
			vec3 bricks = timeworn_bricks(spot, joints);
			float overhung = timeworn_ramp(0.03 + front.blur, 0.0, deep) * (0.4 + 0.3 * front.inward.y);
			under = mix(under, bricks * (1.0 - overhung), bare);
			surface.slope += joints * bare + timeworn_rim(spot, front, TIMEWORN_TO_BRICK, 0.02);
			cracks *= 1.0 - bare;
		}
		surface.albedo = mix(surface.albedo, under, flaked);
		surface.roughness = mix(surface.roughness, 1.0, flaked);
		surface.metallic *= 1.0 - flaked;
		surface.relief *= 1.0 - 0.8 * flaked;
	}
	surface.albedo *= 1.0 - 0.6 * cracks;
}

void timeworn_wear_masonry(inout TimewornSurface surface, TimewornSpot spot, TimewornFront front) {
	float spalled = timeworn_ramp(0.0, front.blur, front.depth);
	float luma = timeworn_luma(surface.albedo);
	vec3 dull = mix(surface.albedo, luma * TIMEWORN_SILVER * (0.62 + 0.55 * spot.large.g), 0.5 * front.fade);
	// A chipped edge shows fresh, pale stone; a spalled face is only rougher.
	vec3 raw = mix(dull, sqrt(luma) * TIMEWORN_SILVER * 0.72, 0.1 + 0.5 * spot.edge);
	float pits = timeworn_ramp(0.1, 0.0, spot.small.a) * spot.small.r;
	raw *= (0.7 + 0.36 * spot.small.g + 0.2 * spot.edge) * (1.0 - 0.35 * pits);
	surface.albedo = mix(dull, raw, spalled) * (1.0 - 0.65 * timeworn_cracks(spot, front));
	surface.albedo = mix(surface.albedo, TIMEWORN_LICHEN, 0.55 * timeworn_lichen(spot, front));
	surface.slope += (0.3 + 0.5 * spot.edge) * timeworn_rim(spot, front, 0.0, 0.008);
	surface.roughness = mix(surface.roughness, 1.0, max(spalled, min(2.0 * front.fade, 1.0)));
	surface.metallic *= 1.0 - spalled;
}

void timeworn_wear_wood(inout TimewornSurface surface, TimewornSpot spot, TimewornFront front, float wear) {
	vec3 color = surface.albedo;
	float luma = timeworn_luma(color);
	// Bare wood is brown and fades; any other color is paint, and flakes.
	float bare = timeworn_ramp(1.05, 1.3, color.r / (color.g + 1e-4)) * timeworn_ramp(1.05, 1.25, color.g / (color.b + 1e-4));
	color = mix(color, luma * TIMEWORN_UMBER * 0.75, min(1.5 * front.fade, 0.85) * (0.25 + 0.75 * bare));
	float worn = timeworn_ramp(0.0, front.blur + bare * 0.035, front.depth + 0.1 * spot.edge + 0.06 - 0.2 * spot.grain.g - 0.07 * spot.grain.a);
	float gray = mix(0.17, 0.018 + 0.72 * luma, bare) * (0.62 + 0.62 * spot.grain.g + 0.45 * spot.edge);
	// Where it stays wet it rots dark instead.
	gray *= (0.75 + 0.5 * spot.own) * (1.0 - 0.55 * spot.damp * spot.damp);
	surface.albedo = mix(color, gray * mix(TIMEWORN_UMBER, TIMEWORN_SILVER, min(0.7 * spot.exposure + 0.5 * spot.edge, 1.0)), worn * (1.0 - bare * (0.4 - 0.28 * wear)));
	// It splits along the grain as it dries.
	float split = timeworn_ramp(0.05, 0.02, spot.grain.b) * timeworn_ramp(0.0, 0.15, spot.grain.r + 0.75 * wear - 1.0);
	surface.albedo *= (1.0 - 0.72 * split) * (1.0 + 0.4 * front.fade * (spot.grain.a - 0.5));
	surface.slope += 0.5 * (1.0 - bare) * timeworn_rim(spot, front, 0.0, 0.004);
	surface.roughness = mix(surface.roughness, 1.0, max(worn, front.fade));
	surface.metallic *= 1.0 - worn;
}

void timeworn_wear_metal(inout TimewornSurface surface, TimewornSpot spot, TimewornFront front) {
	float rusted = timeworn_ramp(0.0, 0.03 + front.blur, front.depth - 0.04 * spot.small.g);
	float crust = timeworn_ramp(0.03, 0.3, front.depth + 0.2 * (spot.small.g - 0.5));
	vec3 rust = TIMEWORN_LINEAR(timeworn_rust_color);
	rust *= mix(vec3(1.25, 1.3, 1.0), vec3(0.4, 0.38, 0.55), crust) * (0.75 + 0.5 * spot.small.r);
	float cover = max(rusted, 0.45 * timeworn_ramp(-0.12, 0.0, front.depth) * spot.streaks.g);
	surface.albedo = mix(surface.albedo, rust, cover);
	surface.slope -= 0.4 * timeworn_rim(spot, front, 0.05, 0.004);
	surface.roughness = mix(surface.roughness, 0.95, max(cover, 0.5 * front.fade));
	surface.metallic *= 1.0 - cover;
}

void timeworn_wear_roof(inout TimewornSurface surface, TimewornSpot spot, TimewornFront front, float wear) {
	float luma = timeworn_luma(surface.albedo);
	// A roof takes all of the sun, so it fades long before it wears. Some tiles darken, and some bleach.
	front.fade = max(front.fade, wear * wear * (0.45 * wear * wear + 0.8 * spot.own * spot.own + 0.3 * spot.large.r));
	vec3 dull = mix(surface.albedo, luma * vec3(1.15, 0.9, 0.68), min(0.75 * front.fade, 0.65));
	dull *= 1.0 + front.fade * (spot.own - 0.65 + 0.5 * (spot.large.g - 0.5));
	float bleached = timeworn_ramp(0.0, 0.26 - 0.2 * spot.edge, front.depth) * (0.1 + 0.65 * spot.own * spot.own + 0.3 * spot.small.g);
	vec3 pale = mix(dull, (0.05 + 1.2 * luma) * vec3(1.15, 0.98, 0.75), 0.6) * (1.0 + 0.25 * spot.edge);
	surface.albedo = mix(dull, pale, bleached);
	surface.albedo = mix(surface.albedo, TIMEWORN_LICHEN, 0.6 * timeworn_lichen(spot, front));
	surface.roughness = mix(surface.roughness, 1.0, min(2.0 * front.fade, 1.0));
	surface.metallic *= 1.0 - min(front.fade, 1.0);
}

void timeworn_wear(inout TimewornSurface surface, TimewornSpot spot, float wear, float base) {
	TimewornFront front = timeworn_wear_front(spot, wear, base);
	if (spot.kind == TIMEWORN_PLASTER) {
		timeworn_wear_plaster(surface, spot, front);
	} else if (spot.kind == TIMEWORN_MASONRY) {
		timeworn_wear_masonry(surface, spot, front);
	} else if (spot.kind == TIMEWORN_WOOD) {
		timeworn_wear_wood(surface, spot, front, wear);
	} else if (spot.kind == TIMEWORN_METAL) {
		timeworn_wear_metal(surface, spot, front);
	} else {
		timeworn_wear_roof(surface, spot, front, wear);
	}
}

#endif
