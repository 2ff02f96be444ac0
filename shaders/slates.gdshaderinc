// Rows of slates on a plain roof.
#ifndef TIMEWORN_SLATES_INCLUDED
#define TIMEWORN_SLATES_INCLUDED

#include "baked.gdshaderinc"
#include "painted_projection.gdshaderinc"
#include "spot.gdshaderinc"
#include "style.gdshaderinc"

// How far up a slated face's normal points.
const vec2 TIMEWORN_ROOF_SLOPE = vec2(0.26, 0.97);
// In meters.
const vec2 TIMEWORN_SLATE_SIZE = vec2(0.27, 0.22);

// `position` and `normal` are in the building's space, so the joints run straight down its roof
// however it is turned. Each slate then ages as a tile of its own.
void timeworn_slates(inout TimewornSurface surface, inout TimewornSpot spot, vec3 position, vec3 normal) {
	vec3 face = normalize(painted_face(position, normal));
	if (!spot.broad || face.y < TIMEWORN_ROOF_SLOPE.x || face.y > TIMEWORN_ROOF_SLOPE.y) {
		return;
	}
	// In steps, or each facet of a curved roof would have rows of its own.
	float sine = max(floor(length(face.xz) * 3.0 + 0.37), 1.0) / 3.0;
	vec2 uv = vec2(painted_uv(position, vec3(face.x, 0.0, face.z)).x, -position.y / sine);
	vec3 slate = timeworn_block(uv / timeworn_pattern_size, TIMEWORN_SLATE_SIZE);
	vec2 blur = spot.pixel / TIMEWORN_SLATE_SIZE;
	float shows = timeworn_ramp(0.6, 0.25, blur.y);
	float joint = timeworn_ramp(0.02 + blur.x, 0.0, 0.5 - abs(slate.x - 0.5)) * 0.04 / (0.04 + blur.x);
	// Each slate's lower edge hangs a little differently, and shades the row below.
	float lip = 0.97 - 0.12 * fract(slate.z * 5.0);
	float gap = timeworn_ramp(lip - blur.y, lip + 0.02, slate.y);
	float shadow = max(max(joint, gap), timeworn_ramp(0.25, 0.0, slate.y) * 0.55);
	surface.albedo *= mix(0.88, (0.8 + 0.45 * slate.z) * (1.0 - 0.7 * shadow), shows);
	surface.slope += shows * vec2(0.14 * (slate.z - 0.5), 0.1 * fract(slate.z * 3.0));
	spot.own = mix(0.5, fract(slate.z * 11.0), shows);
	spot.crevice = max(spot.crevice, 0.7 * shadow * shows);
	spot.edge = max(spot.edge, 0.6 * timeworn_ramp(lip - 0.25, lip, slate.y) * (1.0 - gap) * shows);
}

#endif
