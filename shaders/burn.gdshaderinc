// Fire from inside: soot over the openings, charred wood, smoked masonry and ash.
#ifndef TIMEWORN_BURN_INCLUDED
#define TIMEWORN_BURN_INCLUDED

#include "core.gdshaderinc"

// In linear color.
const vec3 TIMEWORN_SOOT = vec3(0.011, 0.0102, 0.0098);
const vec3 TIMEWORN_ASH = vec3(0.27, 0.26, 0.245);
const vec3 TIMEWORN_SCORCH = vec3(0.42, 0.25, 0.13);
// One scale of charcoal, in meters.
const vec2 TIMEWORN_CHAR_SCALE = vec2(0.05, 0.032);

// It browns ahead of the `front`, and behind that cracks into scales whose tops turn to ash.
void timeworn_char(inout TimewornSurface surface, TimewornSpot spot, float front) {
	front += 0.25 * (spot.grain.g - 0.5) + 0.1 * spot.edge + 0.08 * spot.joint + 0.1 * (spot.own - 0.5);
	float shade = spot.lightness > 0.0 ? min(sqrt(timeworn_luma(surface.albedo)) / spot.lightness, 1.4) : 1.0;
	surface.albedo *= mix(vec3(1.0), TIMEWORN_SCORCH, timeworn_ramp(-0.28, 0.0, front));
	vec3 scale = timeworn_block(spot.uv + 0.03 * (spot.small.rg - 0.5) + 0.22 * spot.large.gr + 0.03 * spot.grain.gr, TIMEWORN_CHAR_SCALE);
	float near = timeworn_ramp(0.02, 0.008, spot.pixel) * timeworn_ramp(0.0, 0.3, min(front, 0.5) + spot.large.g + 0.4 * spot.grain.g - 1.05);
	vec2 inside = 0.5 - abs(scale.xy - 0.5);
	float top = mix(0.7, timeworn_ramp(0.03, 0.2, min(inside.x, inside.y)), near);
	float ash = timeworn_ramp(0.42, 0.85, 0.45 * spot.large.g + 0.3 * spot.streaks.g + 0.15 * spot.small.g + 0.1 * mix(0.5, scale.z, near) + 0.12 * spot.normal.y) * timeworn_ramp(0.1, 0.5, front);
	vec3 charcoal = mix(TIMEWORN_SOOT * (0.8 + top * (1.4 + 1.6 * mix(0.5, scale.z, near) + 2.0 * spot.own)), 0.7 * TIMEWORN_ASH, 0.8 * ash * top) * shade * shade * (0.7 + 0.9 * spot.grain.g);
	charcoal += vec3(0.016, 0.007, 0.002) * timeworn_ramp(0.7, 0.0, front);
	float cover = timeworn_ramp(-0.04, 0.1, front);
	surface.albedo = mix(surface.albedo, charcoal, cover);
	surface.slope = mix(surface.slope, (0.5 - scale.xy) * 0.7 * near, cover);
	surface.roughness = mix(surface.roughness, 0.62 + 0.38 * ash, cover);
	surface.specular = mix(surface.specular, 0.3 * top, cover);
}

// `soot` is the bake's, and `height` a share of the building's and then meters.
void timeworn_burn(inout TimewornSurface surface, TimewornSpot spot, float burn, float soot, vec2 height, int finish, int stuff) {
	float cloud = 0.45 * spot.large.g + 0.35 * spot.streaks.g + 0.2 * spot.small.g;
	bool is_added = finish != TIMEWORN_SKIN;
	// In a room the smoke hung under the ceiling, and reached the floor in a V where something burned.
	float seat = timeworn_ridge(fract(spot.uv.x * 0.23 + 0.15 * spot.large.g) - 0.5, 0.3);
	float smoke_line = timeworn_ramp(1.5, 2.5, height.y + 2.0 * seat + 1.1 * (cloud - 0.5));
	float indoors = stuff == TIMEWORN_INNER_WALL ? 0.05 + 0.75 * smoke_line : (is_added ? 0.55 : 0.7 * spot.indoors);
	// Smoke gathers under the eaves.
	float heat = max(0.95 * soot, indoors) + 0.42 * spot.zone + 0.42 * height.x + 0.2 * spot.large.r + 0.1 * spot.streaks.r + 0.2 * (1.0 - spot.sky) * height.x;
	float front = heat + (spot.kind == TIMEWORN_ROOF ? 0.1 : 0.0) - 1.9 + 1.42 * sqrt(burn);
	float begun = min(burn * 12.0, 1.0);
	front = mix(-1.0, front, begun);
	bool is_wood = finish == TIMEWORN_TIMBER_FINISH || stuff == TIMEWORN_BOARDS || spot.kind == TIMEWORN_WOOD || spot.kind == TIMEWORN_CLOTH || spot.kind == TIMEWORN_PLANT;
	is_wood = is_wood && stuff != TIMEWORN_INNER_WALL;
	// Smoke dulls even what the flames spare.
	vec3 smoked = mix(surface.albedo, timeworn_luma(surface.albedo) * vec3(1.04, 0.97, 0.88), 0.3) * (1.0 - 0.5 * cloud);
	surface.albedo = mix(surface.albedo, smoked, burn);
	float luma = timeworn_luma(surface.albedo);
	if (stuff == TIMEWORN_HEAP) {
		vec3 cinders = mix(TIMEWORN_SOOT + 0.14 * surface.albedo, TIMEWORN_ASH * (0.35 + 2.2 * luma), timeworn_ramp(0.3, 0.85, 0.65 * spot.large.g + 0.35 * spot.small.g));
		surface.albedo = mix(surface.albedo, cinders, 0.85 * timeworn_ramp(0.1, 0.6, burn));
	} else if (is_wood) {
		timeworn_char(surface, spot, front);
	} else if (spot.kind != TIMEWORN_GLASS) {
		// Heat takes the color out of paint, and rusts metal. Smoke then streaks it upward.
		vec3 baked = spot.kind == TIMEWORN_METAL ? vec3(0.13, 0.065, 0.04) * (0.4 + 1.3 * spot.large.r) : mix(surface.albedo, luma * vec3(1.12, 0.97, 0.82), 0.35);
		float reached = timeworn_ramp(-0.25, 0.15, front);
		surface.albedo = mix(surface.albedo, baked, reached);
		float smoke = smoothstep(-0.1, 0.6, front + 0.7 * (spot.streaks.r - 0.5) + 0.35 * (spot.small.g - 0.5) + 0.15 * spot.joint + (spot.kind == TIMEWORN_ROOF ? 0.2 * burn : 0.0));
		// Where it was hottest, bricks and sheets of plaster have spalled with their soot.
		float unit = timeworn_unit(spot, 0.09, 3.0).dice;
		bool is_coursed = spot.kind == TIMEWORN_BRICK || spot.kind == TIMEWORN_MASONRY;
		float spalled = timeworn_ramp(0.0, 0.02, (is_coursed && !is_added ? 0.55 * unit + 0.4 * spot.large.g : 0.45 * spot.large.r + 0.4 * spot.large.g + 0.15 * spot.small.r) + 0.15 * min(front, 0.8) - 0.84);
		surface.albedo *= mix(vec3(1.0), vec3(0.16, 0.145, 0.135) * (0.6 + 0.8 * (is_coursed ? unit : spot.small.g)), smoke * (1.0 - 0.6 * spalled));
		surface.roughness = mix(surface.roughness, 1.0, reached);
		surface.metallic *= 1.0 - reached;
	}
	float plume = begun * smoothstep(0.0, 0.62, soot * (0.48 + 0.3 * spot.small.g + 0.65 * spot.streaks.r + 0.25 * spot.joint) - 0.62 + 0.57 * timeworn_ramp(0.0, 0.5, burn));
	plume = spot.kind == TIMEWORN_GLASS ? max(plume, timeworn_ramp(0.0, 0.5, burn) * 0.85) : plume * (is_added ? 0.6 : 1.0);
	// A thin smoke is brown.
	surface.albedo *= mix(vec3(1.0), vec3(0.74, 0.66, 0.57), min(3.0 * plume, 1.0));
	surface.albedo = mix(surface.albedo, 0.5 * TIMEWORN_SOOT + 0.07 * surface.albedo, sqrt(plume) * 0.96);
	surface.roughness = mix(surface.roughness, 1.0, plume);
	surface.specular *= 1.0 - 0.85 * plume;
	surface.metallic *= 1.0 - plume;
	surface.emission *= timeworn_ramp(0.3, 0.1, burn);
}

#endif
