// Plaster cracks, and falls in sheets to the render and then the brick behind it.
#ifndef TIMEWORN_WEAR_PLASTER_INCLUDED
#define TIMEWORN_WEAR_PLASTER_INCLUDED

#include "wear_front.gdshaderinc"

// In meters.
const vec2 TIMEWORN_BRICK_SIZE = vec2(0.27, 0.095);
// How far past its threshold plaster has fallen off the bricks.
const float TIMEWORN_TO_BRICK = 0.1;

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
	// The drip is strongest at the ends of a sill, where the corners of an opening are.
	float cracks = timeworn_cracks(spot, front, 0.6 * timeworn_ramp(0.6, 0.9, spot.drip));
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

#endif
