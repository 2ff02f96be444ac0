// In a batch, far vines are not drawn. Patches of their color come on the walls as they shrink away.
#ifndef TIMEWORN_GREEN_INCLUDED
#define TIMEWORN_GREEN_INCLUDED

#if defined(TIMEWORN_BATCHED) && !defined(TIMEWORN_ASSEMBLING)
#include "look.gdshaderinc"
#include "noise.gdshaderinc"
#include "spot.gdshaderinc"

// The mean linear color of ivy on each land, and of sick ivy.
const vec3 TIMEWORN_GREENS[5] = {
	vec3(0.085, 0.14, 0.036), vec3(0.034, 0.078, 0.038), vec3(0.21, 0.24, 0.046), vec3(0.145, 0.2, 0.15), vec3(0.1, 0.11, 0.08)
};
// The vine number at which vines start, and the stems' length in meters there and at 1.
const float TIMEWORN_FIRST_VINE = 0.3;
const vec2 TIMEWORN_STEM_LENGTHS = vec2(1.4, 4.2);
// The share of a wall that they cover: at its foot at first, there at 1, and above their reach at 1.
const vec3 TIMEWORN_GREEN_COVER = vec3(0.5, 0.66, 0.28);
// One repeat of the patches, in meters.
const float TIMEWORN_GREEN_SIZE = 11.0;

// How much of it shows, the stems' length, the height above the ground, and its color's number. `amounts` are
// wear, grime, vine and stain.
vec4 timeworn_find_green(vec4 amounts, int land, float height, float meters) {
	float grown = mix(TIMEWORN_STEM_LENGTHS.x, TIMEWORN_STEM_LENGTHS.y, timeworn_ramp(TIMEWORN_FIRST_VINE, 1.0, amounts.z));
	float shows = amounts.z < TIMEWORN_FIRST_VINE ? 0.0 : timeworn_ramp(timeworn_vine_fade.x, timeworn_vine_fade.y, meters);
	return vec4(shows, grown, height, amounts.w > 0.14 ? 4.0 : float(land));
}

void timeworn_paint_green(inout TimewornSurface surface, TimewornSpot spot, vec4 green, vec2 shift) {
	float share = timeworn_ramp(TIMEWORN_STEM_LENGTHS.x, TIMEWORN_STEM_LENGTHS.y, green.y);
	float above = TIMEWORN_GREEN_COVER.z * timeworn_ramp(0.45, 1.0, share) * (1.0 - 0.5 * timeworn_ramp(5.0, 8.0, green.z));
	float cover = mix(above, mix(TIMEWORN_GREEN_COVER.x, TIMEWORN_GREEN_COVER.y, share), timeworn_ramp(green.y, 0.15 * green.y, green.z));
	cover *= timeworn_ramp(0.6, 0.3, abs(spot.normal.y)) * spot.outdoors;
	vec4 patches = timeworn_noise(spot.uv * vec2(1.0, 0.5) / TIMEWORN_GREEN_SIZE + shift, 2.0);
	// Patches that are smaller than a pixel are only a tint.
	float blur = min(0.05 + 0.3 * spot.pixel, 0.5);
	float leafy = timeworn_ramp(-blur, blur, mix(-blur, 1.0 + blur, cover) - patches.g) * green.x;
	surface.albedo = mix(surface.albedo, TIMEWORN_GREENS[int(green.w + 0.5)] * (0.6 + 0.8 * patches.r), leafy);
	surface.roughness = mix(surface.roughness, 0.9, leafy);
	surface.specular *= 1.0 - 0.8 * leafy;
	surface.metallic *= 1.0 - leafy;
	surface.relief *= 1.0 - leafy;
}

#define TIMEWORN_HAS_GREEN
#endif

#endif
