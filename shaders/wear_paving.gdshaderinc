// Paving cracks into slabs, which heave, craze at their edges and get potholes.
#ifndef TIMEWORN_WEAR_PAVING_INCLUDED
#define TIMEWORN_WEAR_PAVING_INCLUDED

#include "wear_masonry.gdshaderinc"

// In meters. rust/core/src/vine/paving.rs sets weeds in the same cracks.
const float TIMEWORN_PAVING_SLAB = 2.3;

void timeworn_wear_paving(inout TimewornSurface surface, TimewornSpot spot, TimewornFront front, float wear) {
	vec2 waves = spot.plan.yx + 0.4 * spot.plan;
	vec2 place = (spot.plan + 0.42 * sin(0.9 * waves + 1.7) + 0.07 * sin(3.9 * waves + 0.3) + 0.05 * (spot.small.rg - 0.5)) / TIMEWORN_PAVING_SLAB;
	vec2 off = (place - round(place)) * TIMEWORN_PAVING_SLAB;
	float gap = min(abs(off.x), abs(off.y));
	float own = timeworn_hash(floor(place));
	float open = wear * timeworn_ramp(0.0, 0.7, 0.5 * spot.large.g + 0.3 * spot.zone + wear - 0.6);
	float crack = timeworn_ramp(0.035 * open + spot.pixel, 0.0, gap) * min(0.06 * open / (0.004 + spot.pixel), 1.0);
	float fine = timeworn_ramp(0.012 * wear + 0.4 * spot.pixel, 0.002, spot.large.b) * min(0.015 * wear * spot.large.r / (0.004 + spot.pixel), 0.8);
	// Roots and frost tilt each slab, and its raised edge shades the next.
	float heave = wear * wear * own;
	float tilt = dot(fract(place) - 0.5, fract(own * vec2(31.0, 47.0)) - 0.5);
	float sunk = open * timeworn_ramp(0.0, -0.12, tilt) * timeworn_ramp(0.16, 0.0, gap);
	float crazed = open * timeworn_ramp(0.5 * spot.large.r, 0.0, gap) * timeworn_ramp(0.07, 0.0, spot.small.b) * timeworn_ramp(0.06, 0.02, spot.pixel);
	float pothole = timeworn_ramp(0.0, 0.02 + front.blur, wear * wear * spot.large.r + 0.12 * spot.small.r - 0.78);
	vec3 color = mix(surface.albedo, (0.03 + 0.7 * timeworn_luma(surface.albedo)) * TIMEWORN_SILVER, 0.6 * wear);
	color *= (1.0 + wear * (0.4 * spot.large.g - 0.3 + 0.16 * own + 0.7 * wear * tilt)) * (1.0 - 0.55 * sunk) * (1.0 - 0.7 * crazed);
	color = mix(color, vec3(0.06, 0.05, 0.038) * (0.5 + spot.small.a), pothole) * (1.0 - 0.85 * max(crack, fine));
	float weeds = timeworn_ramp(0.0, 0.03, 0.2 * open * spot.small.g * spot.large.r - min(gap, 0.3 * (1.0 - spot.joint)) - 0.012);
	surface.albedo = mix(color, TIMEWORN_LINEAR(timeworn_moss_color) * (0.6 + spot.small.a), weeds * spot.outdoors);
	surface.roughness = mix(surface.roughness, 1.0, wear);
	surface.relief *= 1.0 - pothole;
	surface.slope += 0.3 * heave * (fract(own * vec2(31.0, 47.0)) - 0.5) + clamp(timeworn_gradient(spot, -0.02 * pothole - 0.03 * sunk), -0.8, 0.8);
}

#endif
