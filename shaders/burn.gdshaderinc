// Fire from inside: soot over the openings, charred wood, smoked masonry and ash.
#ifndef TIMEWORN_BURN_INCLUDED
#define TIMEWORN_BURN_INCLUDED

#include "core.gdshaderinc"

// In linear color.
const vec3 TIMEWORN_SOOT = vec3(0.011, 0.0102, 0.0098);
const vec3 TIMEWORN_ASH = vec3(0.27, 0.26, 0.245);
const vec3 TIMEWORN_SCORCH = vec3(0.42, 0.25, 0.13);
// One scale of charcoal, in meters.
const vec2 TIMEWORN_CHAR_SCALE = vec2(0.075, 0.05);

// It browns ahead of the `front`, and behind that cracks into scales whose tops turn to ash.
void timeworn_char(inout TimewornSurface surface, TimewornSpot spot, float front) {
	front += 0.25 * (spot.grain.g - 0.5) + 0.1 * spot.edge + 0.08 * spot.joint + 0.1 * (spot.own - 0.5);
	float shade = spot.lightness > 0.0 ? min(sqrt(timeworn_luma(surface.albedo)) / spot.lightness, 1.4) : 1.0;
	surface.albedo *= mix(vec3(1.0), TIMEWORN_SCORCH, timeworn_ramp(-0.28, 0.0, front));
	vec3 scale = timeworn_block(spot.uv + 0.016 * (spot.small.rg - 0.5) + 0.1 * spot.large.gr, TIMEWORN_CHAR_SCALE);
	float near = timeworn_ramp(0.03, 0.012, spot.pixel) * timeworn_ramp(0.0, 0.4, front + spot.large.g - 0.6);
	vec2 inside = 0.5 - abs(scale.xy - 0.5);
	float top = mix(0.7, timeworn_ramp(0.03, 0.2, min(inside.x, inside.y)), near);
	float ash = timeworn_ramp(0.42, 0.85, 0.45 * spot.large.g + 0.3 * spot.streaks.g + 0.15 * spot.small.g + 0.1 * mix(0.5, scale.z, near) + 0.12 * spot.normal.y) * timeworn_ramp(0.1, 0.5, front);
	vec3 charcoal = mix(TIMEWORN_SOOT * (0.8 + top * (1.4 + 1.6 * mix(0.5, scale.z, near) + 2.0 * spot.own)), 0.7 * TIMEWORN_ASH, 0.8 * ash * top) * shade * shade;
	charcoal += vec3(0.016, 0.007, 0.002) * timeworn_ramp(0.7, 0.0, front);
	float cover = timeworn_ramp(-0.04, 0.1, front);
	surface.albedo = mix(surface.albedo, charcoal, cover);
	surface.slope = mix(surface.slope, (0.5 - scale.xy) * 0.7 * near, cover);
	surface.roughness = mix(surface.roughness, 0.62 + 0.38 * ash, cover);
	surface.specular = mix(surface.specular, 0.3 * top, cover);
}

// `soot` is the bake's, and `height` a share of the building's.
void timeworn_burn(inout TimewornSurface surface, TimewornSpot spot, float burn, float soot, float height, int finish, int stuff) {
	float cloud = 0.45 * spot.large.g + 0.35 * spot.streaks.g + 0.2 * spot.small.g;
	bool is_added = finish != TIMEWORN_SKIN;
	float indoors = is_added ? 0.6 : 0.7 * spot.indoors;
	// Smoke gathers under the eaves.
	float heat = max(0.95 * soot, indoors) + 0.42 * spot.zone + 0.45 * height + 0.3 * spot.large.r + 0.2 * (1.0 - spot.sky) * height;
	float front = heat + (spot.kind == TIMEWORN_ROOF ? 0.1 : 0.0) - 1.9 + 1.42 * sqrt(burn);
	float begun = min(burn * 12.0, 1.0);
	front = mix(-1.0, front, begun);
	bool is_wood = finish == TIMEWORN_TIMBER_FINISH || stuff == TIMEWORN_BOARDS || spot.kind == TIMEWORN_WOOD || spot.kind == TIMEWORN_CLOTH || spot.kind == TIMEWORN_PLANT;
	is_wood = is_wood && stuff != TIMEWORN_INNER_WALL;
	// Smoke dulls even what the flames spare.
	vec3 smoked = mix(surface.albedo, timeworn_luma(surface.albedo) * vec3(1.04, 0.97, 0.88), 0.4) * (0.95 - 0.75 * cloud);
	surface.albedo = mix(surface.albedo, smoked, burn);
	float luma = timeworn_luma(surface.albedo);
	if (stuff == TIMEWORN_HEAP) {
		vec3 cinders = mix(TIMEWORN_SOOT + 0.14 * surface.albedo, TIMEWORN_ASH * (0.35 + 2.2 * luma), timeworn_ramp(0.3, 0.85, 0.65 * spot.large.g + 0.35 * spot.small.g));
		surface.albedo = mix(surface.albedo, cinders, 0.85 * timeworn_ramp(0.1, 0.6, burn));
	} else if (is_wood) {
		timeworn_char(surface, spot, front);
	} else if (spot.kind != TIMEWORN_GLASS) {
		// Heat takes the color out of paint, and rusts metal. Smoke then streaks it upward.
		vec3 baked = spot.kind == TIMEWORN_METAL ? vec3(0.13, 0.065, 0.04) * (0.4 + 1.3 * spot.large.r) : mix(surface.albedo, luma * vec3(1.08, 0.97, 0.84), 0.55);
		float reached = timeworn_ramp(-0.25, 0.15, front);
		surface.albedo = mix(surface.albedo, baked, reached);
		float smoke = (is_added ? 0.8 : 0.9) * smoothstep(-0.25, 0.7, front + 1.0 * (cloud - 0.5) + 0.1 * spot.joint + (spot.kind == TIMEWORN_ROOF ? 0.2 * burn : 0.0));
		// Where it was hottest, the face has flaked off with its soot.
		smoke *= 1.0 - 0.3 * timeworn_ramp(0.0, 0.03, 0.8 * spot.large.r + 0.2 * spot.small.r + 0.2 * min(front, 0.8) - 0.88);
		surface.albedo = mix(surface.albedo, TIMEWORN_SOOT + 0.05 * surface.albedo, smoke);
		surface.roughness = mix(surface.roughness, 1.0, reached);
		surface.metallic *= 1.0 - reached;
	}
	float plume = begun * smoothstep(0.0, 0.72, soot * (0.35 + 0.5 * cloud + 0.8 * spot.streaks.r) - 0.6 + 0.57 * timeworn_ramp(0.0, 0.5, burn));
	plume = spot.kind == TIMEWORN_GLASS ? max(plume, timeworn_ramp(0.0, 0.5, burn) * 0.85) : plume * (is_added ? 0.6 : 1.0);
	// A thin smoke is brown.
	surface.albedo *= mix(vec3(1.0), vec3(0.74, 0.66, 0.57), min(3.0 * plume, 1.0));
	surface.albedo = mix(surface.albedo, TIMEWORN_SOOT + 0.04 * surface.albedo, sqrt(plume) * 0.96);
	surface.roughness = mix(surface.roughness, 1.0, plume);
	surface.specular *= 1.0 - 0.85 * plume;
	surface.metallic *= 1.0 - plume;
	surface.emission *= timeworn_ramp(0.3, 0.1, burn);
}

#endif
