// Stems, and the timbers of pergolas.
#ifndef TIMEWORN_BARK_INCLUDED
#define TIMEWORN_BARK_INCLUDED

#include "growth.gdshaderinc"

// In linear color.
const vec3 TIMEWORN_SHOOT = vec3(0.07, 0.07, 0.025);
const vec3 TIMEWORN_BARK = vec3(0.115, 0.093, 0.07);
const vec3 TIMEWORN_SICK_BARK = vec3(0.24, 0.25, 0.2);
const vec3 TIMEWORN_SICK_VEIN = vec3(0.035, 0.006, 0.03);
const vec3 TIMEWORN_TIMBER = vec3(0.32, 0.215, 0.125);
// A tip is drawn this many meters of growth late, so that it stays among its opening leaves.
const float TIMEWORN_TIP_LAG = 0.12;
// One repeat of the noise, across and along, in meters.
const vec2 TIMEWORN_FIBER_SIZE = vec2(0.3, 1.1);
const vec2 TIMEWORN_VEIN_SIZE = vec2(0.42, 1.3);
const vec2 TIMEWORN_TIMBER_SIZE = vec2(0.4, 7.0);

// A stem's share of its full radius.
float timeworn_girth(TimewornSprig sprig) {
	float maturity = timeworn_ramp(0.0, TIMEWORN_FULLY_GROWN + 0.01 - sprig.fold.w, sprig.age);
	return timeworn_ramp(TIMEWORN_TIP_LAG, TIMEWORN_TIP_LAG + 0.1, sprig.age) * mix(0.4, 1.0, maturity) * (1.0 - sprig.farness);
}

// Gives the corner's place from its pivot. The tip slides out from the node before.
vec3 timeworn_extend_stem(TimewornSprig sprig) {
	float arrival = timeworn_ramp(sprig.link.w - sprig.fold.w - 1e-4, 0.0, sprig.age - TIMEWORN_TIP_LAG);
	return sprig.link.xyz * (1.0 - arrival) + sprig.fold.xyz * timeworn_girth(sprig);
}

vec4 timeworn_read_wood(vec2 uv, vec2 right, vec2 below, vec2 size) {
	return textureGrad(timeworn_shared, TIMEWORN_NOISE_AT(uv / size), right / size * 0.5, below / size * 0.5);
}

// `state` is how woody it is (for timber, whether it is end grain), and how sick.
vec3 timeworn_wood_color(vec2 uv, vec2 right, vec2 below, bool is_timber, vec2 state) {
	vec4 fibers = timeworn_read_wood(uv, right, below, is_timber ? TIMEWORN_TIMBER_SIZE : TIMEWORN_FIBER_SIZE);
	vec3 color = is_timber ? TIMEWORN_TIMBER * (1.0 - 0.35 * state.x) : mix(TIMEWORN_SHOOT, TIMEWORN_BARK, state.x);
	color *= (0.5 + fibers.r) * (0.5 + 0.5 * timeworn_ramp(0.0, 0.15, fibers.b));
	if (state.y > 0.0) {
		float vein = timeworn_ramp(0.3, 0.12, timeworn_read_wood(uv, right, below, TIMEWORN_VEIN_SIZE).b);
		vec3 sick = mix(TIMEWORN_SICK_BARK * (0.6 + 0.8 * fibers.g), TIMEWORN_SICK_VEIN, max(vein, 0.75 * (1.0 - state.x)));
		color = mix(color, sick, state.y);
	}
	return color;
}

#endif
