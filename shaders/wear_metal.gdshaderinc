// Paint chalks, and rust starts at seams, edges and feet, and runs down from there.
#ifndef TIMEWORN_WEAR_METAL_INCLUDED
#define TIMEWORN_WEAR_METAL_INCLUDED

#include "wear_front.gdshaderinc"

void timeworn_wear_metal(inout TimewornSurface surface, TimewornSpot spot, TimewornFront front, float wear) {
	float luma = timeworn_luma(surface.albedo);
	surface.albedo = mix(surface.albedo, vec3(0.03 + 0.85 * luma), 0.35 * wear * (1.0 - surface.metallic) * (0.5 + spot.large.g));
	// Level seams shed their rust down the sheet below them.
	float below_seam = spot.period > 0.0 ? 1.0 - fract(spot.course) : 0.0;
	float seams = 0.12 * spot.joint + 0.12 * below_seam * below_seam * spot.streaks.r;
	float depth = front.depth + min(2.0 * wear, 1.0) * (seams + 0.1 * (spot.streaks.g - 0.3) + (spot.broad ? 0.0 : 0.06) + (spot.lightness > 0.0 ? 0.04 + 0.14 * spot.streaks.r * spot.streaks.a + 0.08 * spot.edge : 0.0));
	float rusted = timeworn_ramp(0.0, 0.03 + front.blur, depth - 0.04 * spot.small.g);
	float crust = timeworn_ramp(0.03, 0.3, depth + 0.2 * (spot.small.g - 0.5));
	vec3 rust = TIMEWORN_LINEAR(timeworn_rust_color);
	rust *= mix(vec3(0.9, 1.35, 1.2), vec3(0.33, 0.48, 0.75), crust) * (0.75 + 0.5 * spot.small.r) * (1.0 - 0.5 * spot.joint);
	// Old rust is duller than the streaks that run from it.
	rust = mix(rust, timeworn_luma(rust) * TIMEWORN_UMBER * 0.8, spot.lightness > 0.0 ? 0.2 + 0.45 * spot.large.g : 0.0);
	timeworn_run_rust(surface, spot, timeworn_ramp(-0.3, 0.0, depth) * min(1.4 * wear, 1.0));
	// Its seams, rivets and lettering still show through.
	rust *= spot.lightness > 0.0 ? clamp(sqrt(luma) / spot.lightness, 0.45, 1.3) : 1.0;
	surface.albedo = mix(surface.albedo, rust, rusted * (0.88 + 0.12 * crust));
	if (spot.broad && depth > 0.3) {
		// Sheets rust through.
		surface.albedo *= 1.0 - 0.93 * timeworn_ramp(0.0, 0.02, min(depth, 0.5) - 0.33 - 0.3 * spot.small.r - 0.1 * spot.small.g);
	}
	surface.slope -= 0.4 * timeworn_rim(spot, front, 0.05, 0.004);
	surface.roughness = mix(surface.roughness, 0.95, max(rusted, 0.5 * front.fade));
	surface.metallic *= 1.0 - max(rusted, 0.3 * front.fade);
}

#endif
