// Fading, which is all that happens to cloth, plants, signs, and whatever has no known kind.
#ifndef TIMEWORN_WEAR_FADING_INCLUDED
#define TIMEWORN_WEAR_FADING_INCLUDED

#include "wear_front.gdshaderinc"

const vec3 TIMEWORN_STRAW = vec3(1.5, 1.1, 0.45);

// Whatever it is made of, no white stays clean, no black deep, no color vivid and no lamp bright.
void timeworn_dull(inout TimewornSurface surface, TimewornSpot spot, float wear) {
	vec3 color = surface.albedo;
	float most = max(color.r, max(color.g, color.b));
	float least = min(color.r, min(color.g, color.b));
	float luma = timeworn_luma(color);
	float amount = wear * (0.35 + 0.6 * spot.large.g + 0.6 * spot.streaks.r * spot.streaks.g) * (0.4 + 0.6 * spot.outdoors);
	// Flat colors fade by their own rules.
	float vivid = spot.lightness > 0.0 ? timeworn_ramp(0.35, 0.12, least / (most + 1e-4)) : 0.0;
	// The browns and reds of wood and clay outlast dyes.
	bool is_earthy = spot.kind == TIMEWORN_WOOD || spot.kind == TIMEWORN_BRICK || spot.kind == TIMEWORN_ROOF;
	vivid *= is_earthy ? max(timeworn_ramp(1.2, 0.9, color.g / (color.b + 1e-4)), spot.broad ? 0.6 * timeworn_ramp(0.3, 0.55, most) : 0.0) : 1.0;
	color = mix(color, (0.75 * luma + 0.12 * most) * TIMEWORN_SILVER, min(mix(1.5 * amount, 0.8 * wear + 0.5 * amount, max(spot.normal.y, 0.0)), 0.8) * vivid);
	color *= 1.0 - vec3(0.42, 0.45, 0.56) * amount * timeworn_ramp(0.5, 0.85, least);
	// Dust settles on pale floors and ledges, most where no rain washes it off.
	color *= 1.0 - vec3(0.55, 0.6, 0.7) * wear * timeworn_ramp(0.9, 0.98, spot.normal.y) * timeworn_ramp(0.25, 0.55, least) * (0.3 + 0.45 * spot.large.g + 0.2 * spot.small.g + 0.4 * spot.crevice) * min(4.0 * spot.lightness, 1.0) * (spot.kind == TIMEWORN_ROOF ? 0.0 : 1.0);
	// A dark texel of a lighter picture is a shadow, which must stay one.
	color += 0.05 * TIMEWORN_SILVER * amount * amount * timeworn_ramp(0.04, 0.01, max(most, spot.lightness * spot.lightness)) * spot.outdoors;
	// What is not metal loses a false sheen all at once, since patches of it look like camouflage.
	// It was darker for it, and must not brighten with age.
	float matted = spot.kind == TIMEWORN_METAL || spot.lightness <= 0.0 ? 0.0 : min(3.0 * wear, 1.0);
	surface.albedo = color * (1.0 - 0.45 * surface.metallic * matted);
	surface.metallic *= 1.0 - matted;
	surface.emission *= 1.0 - 0.85 * timeworn_ramp(0.15, 0.7, wear);
}

void timeworn_fade(inout TimewornSurface surface, TimewornSpot spot, float wear) {
	float luma = timeworn_luma(surface.albedo);
	float fade = wear * (0.5 + 0.5 * spot.exposure) * (0.6 + 0.5 * spot.large.g + 0.3 * spot.streaks.r);
	if (spot.kind == TIMEWORN_PLANT) {
		// It dries in patches, and runs wild and dark where it is wet.
		surface.albedo = mix(surface.albedo, luma * TIMEWORN_STRAW * (0.6 + 0.6 * spot.small.g), min(fade * 1.6 * spot.large.r * (1.0 - 0.6 * spot.zone), 1.0));
		return;
	}
	// The contrast stays, so that lettering can be read.
	float bleached = min((spot.kind == TIMEWORN_CLOTH ? 1.3 : 0.7) * fade, 0.8);
	surface.albedo = mix(surface.albedo, (0.02 + 0.8 * luma) * vec3(1.06, 0.98, 0.82), bleached);
	// Rain draws pale runs over what is dark, and dirty ones over what is light.
	surface.albedo = mix(surface.albedo, 0.13 * TIMEWORN_SILVER, min(fade, 0.7) * timeworn_ramp(0.1, 0.55, spot.streaks.r * spot.streaks.g) * 0.85 * spot.outdoors);
	if (spot.lightness > 0.0) {
		// Dirt gathers along its edges and its foot, and under the drips.
		timeworn_run_soot(surface.albedo, spot, wear * timeworn_ramp(0.15, 0.45, luma));
		float soiled = timeworn_ramp(0.0, 0.4, 0.15 * spot.small.g + 0.35 * spot.streaks.a + 0.3 * spot.large.g + 0.25 * spot.edge + 0.45 * spot.damp + 0.4 * wear - 0.72);
		surface.albedo *= 1.0 - vec3(0.5, 0.53, 0.6) * soiled * min(2.0 * wear, 1.0);
	}
	if (spot.kind == TIMEWORN_CLOTH) {
		float tear = timeworn_ramp(0.05, 0.02, spot.streaks.b) * timeworn_ramp(0.0, 0.1, spot.small.r + wear - 1.1);
		surface.albedo *= 1.0 - 0.85 * tear;
	}
	surface.roughness = mix(surface.roughness, 1.0, min(fade, 1.0));
}

#endif
