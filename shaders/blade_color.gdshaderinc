// A blade's color, from the ground's. Its mean stays the ground's, so a meadow ends without an edge.
#ifndef TIMEWORN_BLADE_COLOR_INCLUDED
#define TIMEWORN_BLADE_COLOR_INCLUDED

#include "blade_shape.gdshaderinc"

// Each land's color at a brightness of 1, and in w how far it pulls the ground's toward that.
const vec4 TIMEWORN_LAND_COLORS[4] = {
	vec4(1.0, 1.0, 1.0, 0.0), vec4(0.24, 0.72, 0.2, 0.66), vec4(1.85, 1.4, 0.48, 0.75), vec4(0.95, 1.25, 1.05, 0.65)
};
const vec3 TIMEWORN_PARCHED = vec3(1.42, 1.2, 1.0);
const vec3 TIMEWORN_LUSH = vec3(0.6, 0.76, 0.85);
const vec3 TIMEWORN_STRAW = vec3(0.5, 0.4, 0.17);
const vec3 TIMEWORN_PETALS[4] = {
	vec3(0.9, 0.68, 0.05), vec3(0.42, 0.36, 0.85), vec3(0.75, 0.09, 0.04), vec3(0.85, 0.85, 0.8)
};
// The brightness of a root and of a tip.
const vec2 TIMEWORN_SHADES = vec2(0.4, 1.9);
// What the light that comes through a blade, and off it, is multiplied by.
const vec3 TIMEWORN_GLOW = vec3(0.95, 0.8, 0.25);
const float TIMEWORN_GLEAM = 0.1;

group_uniforms set_by_timeworn;
// In sRGB; w is how far it replaces the ground's and the land's.
uniform vec4 timeworn_override = vec4(0.0);
group_uniforms;

vec3 timeworn_from_srgb(vec3 color) {
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	return TIMEWORN_LINEAR(color);
#else
	return timeworn_to_linear(color);
#endif
}

// `ground` is in sRGB.
vec3 timeworn_blade_color(TimewornBlade blade, TimewornBladePoint point, vec3 ground) {
	vec3 color = timeworn_from_srgb(ground);
	vec4 land = TIMEWORN_LAND_COLORS[timeworn_land];
	color = mix(color, land.rgb * timeworn_luma(color), land.w);
	color = mix(color, timeworn_from_srgb(timeworn_override.rgb), timeworn_override.w);
	float near = 1.0 - blade.farness;
	float tone = clamp(blade.tone * 1.2 + (blade.own.y - 0.5) * 0.7 * float(blade.root_shade < 0.0) + 0.5 * blade.rank * point.along, -1.0, 1.0);
	color *= mix(vec3(1.0), tone > 0.0 ? TIMEWORN_PARCHED : TIMEWORN_LUSH, abs(tone));
	vec3 straw = TIMEWORN_STRAW * min(timeworn_luma(color) * 4.0, 1.0);
	color = mix(color, straw, step(0.975 - 0.12 * blade.rank, blade.own.z) * 0.7 * near * point.along * (1.0 - timeworn_override.w));
	// The short blades lie deep in the shade of the long ones.
	float height = point.along * mix(1.0, mix(1.0, 0.5, near), blade.companion);
	float shade = mix(mix(TIMEWORN_SHADES.x, TIMEWORN_SHADES.y, height), 0.42 + 1.2 * point.along, blade.farness);
	// The root's shade is nearly as bright as the ground by the time that it goes.
	color *= blade.root_shade < 0.0 ? shade : mix(TIMEWORN_SHADES.x, 0.8, timeworn_ramp(0.0, 0.4, blade.farness));
	// A gust turns up the paler side, which is what shows it traveling.
	color = mix(color, color * 1.4 + 0.25 * timeworn_luma(color), point.swept * mix(height, 0.8, blade.farness));
	vec3 head = timeworn_is_flower(blade) ? TIMEWORN_PETALS[blade.own.x < 0.15 ? 3 : timeworn_land] : straw * 1.15;
	return mix(color, head, point.head);
}

#endif
