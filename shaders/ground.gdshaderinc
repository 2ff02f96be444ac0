// A TimewornWorld's rain and snow, for a ground's shader of your own:
//
//     #include "res://addons/timeworn/shaders/ground.gdshaderinc"
//
//     void fragment() {
//         ALBEDO = vec3(0.3, 0.4, 0.2);
//         TIMEWORN_GROUND
//     }
//
// Then call `TimewornWorld.apply_to()` with its material.
#ifndef TIMEWORN_GROUND_INCLUDED
#define TIMEWORN_GROUND_INCLUDED

#include "noise.gdshaderinc"
#include "shelter.gdshaderinc"

// What lies over the ground. Its color is linear, and its alpha is how much it hides.
struct TimewornCoat {
	vec4 color;
	float roughness;
};

// `position` and `normal` are global.
TimewornCoat timeworn_find_coat(vec3 position, vec3 normal) {
	ivec2 weather = timeworn_find_weather();
	vec2 amounts = timeworn_rain_and_snow(weather);
	if (amounts == vec2(0.0)) {
		return TimewornCoat(vec4(0.0), 1.0);
	}
	vec2 meters = position.xz * timeworn_cells_per_unit(weather) / TIMEWORN_CELLS_PER_METER;
	vec4 large = texture(timeworn_shared, TIMEWORN_NOISE_AT(meters / (2.3 * TIMEWORN_LARGE_SIZE)));
	vec4 small = texture(timeworn_shared, TIMEWORN_NOISE_AT(meters / (1.7 * TIMEWORN_SMALL_SIZE)));
	vec3 shelter = timeworn_shelter(weather, position, 0.3 * (small.rg - 0.5), true);
	// Wind carries both a little way in under the eaves.
	float sky = 0.25 * shelter.x + 0.75 * shelter.y;
	float wet = smoothstep(0.0, 0.8, amounts.x * sky);
	float hollow = 0.5 * timeworn_wet_zone(vec3(meters.x, 0.0, meters.y) * 0.7, vec2(0.3), 0.5) + 0.36 * large.g;
	float depth = mix(-1.0, timeworn_pool_depth(amounts.x * sky, hollow, small) - 0.03, timeworn_ramp(0.985, 0.997, normal.y));
	float pool = timeworn_ramp(0.0, 0.06, depth);
	float snow = timeworn_ramp(0.0, 0.1, timeworn_snow_depth(amounts.y, sky, timeworn_ramp(0.4, 0.8, normal.y), large, small));
	vec4 water = mix(vec4(0.004, 0.003, 0.002, wet * (0.32 + 0.3 * timeworn_ramp(-0.2, 0.0, depth))), vec4(0.075, 0.08, 0.078, 0.82), pool);
	float alpha = mix(water.a, 1.0, snow);
	vec3 color = mix(water.rgb * water.a, TIMEWORN_SNOW * (0.91 + 0.1 * large.g + 0.03 * small.g), snow) / max(alpha, 1e-4);
	return TimewornCoat(vec4(color, alpha), mix(mix(0.55, 0.04, pool), 0.85, snow));
}

#define TIMEWORN_COAT timeworn_find_coat((INV_VIEW_MATRIX * vec4(VERTEX, 1.0)).xyz, normalize(mat3(INV_VIEW_MATRIX) * NORMAL))

#define TIMEWORN_GROUND { \
	TimewornCoat tw_coat = TIMEWORN_COAT; \
	ALBEDO = TIMEWORN_OUTPUT(mix(TIMEWORN_LINEAR(ALBEDO), tw_coat.color.rgb, tw_coat.color.a)); \
	ROUGHNESS = mix(ROUGHNESS, tw_coat.roughness, tw_coat.color.a); \
}

#endif
