// The stems of a VineGrower and the timbers of its pergolas. The node sets all of its uniforms.
shader_type spatial;
render_mode cull_disabled;

#include "vine.gdshaderinc"

// In linear color.
const vec3 SHOOT = vec3(0.085, 0.07, 0.025);
const vec3 BARK = vec3(0.135, 0.1, 0.068);
const vec3 SICK_BARK = vec3(0.2, 0.21, 0.17);
const vec3 SICK_VEIN = vec3(0.035, 0.006, 0.03);
const vec3 TIMBER = vec3(0.24, 0.155, 0.09);
// One repeat of the noise, across and along, in meters.
const vec2 BARK_SIZE = vec2(0.16, 1.7);
const vec2 VEIN_SIZE = vec2(0.42, 1.3);
const vec2 GRAIN_SIZE = vec2(0.55, 9.0);

uniform sampler2D timeworn_noise : hint_default_white, filter_linear_mipmap, repeat_enable;

// How woody it is, and how sick.
varying vec2 state;

void vertex() {
	TimewornLook look = timeworn_unpack(TIMEWORN_PACKED_LOOK);
	float grown = timeworn_grown_for(UV2.y, look.seed);
	vec3 node = VERTEX - CUSTOM0.xyz;
	if (COLOR.a > 0.5) {
		VERTEX *= float(grown > 0.0);
		state = vec2(1.0, 0.0);
	} else {
		vec3 placed = (MODEL_MATRIX * vec4(node, 1.0)).xyz;
		float age = max(grown - CUSTOM0.w, 0.0);
		float girth = timeworn_ramp(0.0, 0.1, age) * mix(0.4, 1.0, min(age / (TIMEWORN_FULLY_GROWN + 0.01 - CUSTOM0.w), 1.0));
		girth *= 1.0 - timeworn_farness(placed, MAIN_CAM_INV_VIEW_MATRIX[3].xyz);
		// The tip slides out from the node before.
		float arrival = timeworn_ramp(CUSTOM1.w, CUSTOM0.w + 1e-4, grown);
		float gust = timeworn_gust(placed * timeworn_meters_per_unit, TIMEWORN_WIND_TIME);
		VERTEX = node + CUSTOM1.xyz * (1.0 - arrival) + CUSTOM0.xyz * girth;
		VERTEX += UV2.x * timeworn_swing(timeworn_local_wind(MODEL_MATRIX), node, gust, TIMEWORN_WIND_TIME);
		state = vec2(timeworn_ramp(0.1, 0.35, COLOR.r * girth), float(timeworn_is_sick(node, look.stain)));
	}
}

void fragment() {
	bool is_timber = COLOR.a > 0.5;
	vec4 fibers = texture(timeworn_noise, UV / (is_timber ? GRAIN_SIZE : BARK_SIZE));
	vec3 color = is_timber ? TIMBER * (1.0 - 0.35 * COLOR.g) : mix(SHOOT, BARK, state.x);
	color *= (0.55 + 0.9 * fibers.r) * (0.55 + 0.45 * timeworn_ramp(0.0, 0.12, fibers.b));
	float vein = timeworn_ramp(0.3, 0.12, texture(timeworn_noise, UV / VEIN_SIZE).b);
	color = mix(color, mix(SICK_BARK * (0.6 + 0.8 * fibers.g), SICK_VEIN, max(vein, 0.75 * (1.0 - state.x))), state.y);
	ALBEDO = TIMEWORN_OUTPUT(color);
	NORMAL = FRONT_FACING ? NORMAL : -NORMAL;
	ROUGHNESS = 0.95;
	SPECULAR = 0.1;
}
