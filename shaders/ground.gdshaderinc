// A TimewornWorld's rain and snow, for a ground's shader of your own:
//
//     #include "res://addons/timeworn/shaders/ground.gdshaderinc"
//
//     void fragment() {
//         ALBEDO = vec3(0.3, 0.4, 0.2);
//         TIMEWORN_GROUND
//     }
//
// Then call `TimewornWorld.apply_to()` with its material. Define TIMEWORN_FLICKER before the include for moving ripples.
#ifndef TIMEWORN_GROUND_INCLUDED
#define TIMEWORN_GROUND_INCLUDED

#include "noise.gdshaderinc"
#include "shelter.gdshaderinc"

// What lies over the ground. Its color is linear, and its alpha is how much it hides.
struct TimewornCoat {
	vec4 color;
	float roughness;
	// What is added to the global normal.
	vec3 tilt;
};

// `position` and `normal` are global.
TimewornCoat timeworn_find_coat(vec3 position, vec3 normal, float time) {
	ivec2 weather = timeworn_find_weather();
	vec2 amounts = timeworn_rain_and_snow(weather);
	if (amounts == vec2(0.0)) {
		return TimewornCoat(vec4(0.0), 1.0, vec3(0.0));
	}
	vec2 meters = position.xz * timeworn_cells_per_unit(weather) / TIMEWORN_CELLS_PER_METER;
	vec4 large = texture(timeworn_shared, TIMEWORN_NOISE_AT(meters / (2.3 * TIMEWORN_LARGE_SIZE)));
	vec4 small = texture(timeworn_shared, TIMEWORN_NOISE_AT(meters / (1.7 * TIMEWORN_SMALL_SIZE)));
	vec3 shelter = timeworn_shelter(weather, position, 0.3 * (small.rg - 0.5), true);
	// Wind carries both a little way in under the eaves.
	float sky = 0.25 * shelter.x + 0.75 * shelter.y;
	float wet = smoothstep(0.0, 0.8, amounts.x * sky);
	// Pools of all sizes gather in a few low stretches of the land.
	vec2 land = timeworn_noise(meters / (11.0 * TIMEWORN_LARGE_SIZE), 1.0).gr;
	vec2 bent = meters * vec2(0.55, 0.9) + 7.0 * land + 1.5 * large.gr;
	float hollow = (0.15 + 0.6 * timeworn_ramp(0.35, 0.8, land.x)) * timeworn_wet_zone(vec3(bent.x, 0.0, bent.y), vec2(0.3), 0.5) + 0.25 * large.g;
	// Eaves drip on the line where their shelter ends.
	hollow += 0.9 * (shelter.y - shelter.x) * large.g;
	float depth = mix(-1.0, timeworn_pool_depth(amounts.x * sky, hollow, small) - 0.05, timeworn_ramp(0.985, 0.997, normal.y));
	float pool = timeworn_ramp(0.0, 0.05, depth);
	float ripples = pool * timeworn_ripples(meters, length(fwidth(meters)) * 0.5, time);
	// It blows further in, in tongues.
	float blown = amounts.y > 0.0 && sky < 0.9 ? timeworn_shelter(weather, position, 0.6 * normalize(small.gr - 0.499), true).y * (0.3 + 0.6 * large.r) : 0.0;
	float snow = timeworn_ramp(0.0, 0.16, timeworn_snow_depth(amounts.y, max(sky, blown), timeworn_ramp(0.4, 0.8, normal.y), large, small));
	float mud = timeworn_ramp(-0.14, 0.0, depth);
	vec4 water = vec4(vec3(0.004, 0.004, 0.002) + mud * vec3(0.014, 0.008, 0.004), wet * (0.36 + 0.4 * mud));
	water = mix(water, vec4(vec3(0.02, 0.019, 0.014) + vec3(0.04, 0.045, 0.05) * max(ripples, 0.0), 0.72 + 0.2 * timeworn_ramp(0.0, 0.12, depth)), pool);
	// Wind has laid the snow in long drifts.
	float drift = sin(dot(meters, vec2(1.1, 0.5)) + 7.0 * large.g) * large.r;
	float alpha = mix(water.a, 1.0, snow);
	vec3 color = mix(water.rgb * water.a, TIMEWORN_SNOW * (0.9 + 0.08 * large.g + 0.03 * small.g + vec3(0.035, 0.028, 0.015) * drift), snow) / max(alpha, 1e-4);
	vec2 tilt = mix(vec2(0.12 * ripples) + 0.4 * (1.0 - pool) * (small.rg - 0.5), vec2(0.12, 0.05) * drift + 0.1 * (small.gr - 0.5), snow);
	return TimewornCoat(vec4(color, alpha), mix(mix(0.5 - 0.2 * mud, 0.03, pool), 0.85, snow), vec3(tilt.x, 0.0, tilt.y));
}

// A shader that reads the time makes the editor redraw without rest.
#ifdef TIMEWORN_FLICKER
#define TIMEWORN_GROUND_TIME TIME
#else
#define TIMEWORN_GROUND_TIME 0.0
#endif

#define TIMEWORN_COAT timeworn_find_coat((INV_VIEW_MATRIX * vec4(VERTEX, 1.0)).xyz, normalize(mat3(INV_VIEW_MATRIX) * NORMAL), TIMEWORN_GROUND_TIME)

#define TIMEWORN_GROUND { \
	TimewornCoat tw_coat = TIMEWORN_COAT; \
	ALBEDO = TIMEWORN_OUTPUT(mix(TIMEWORN_LINEAR(ALBEDO), tw_coat.color.rgb, tw_coat.color.a)); \
	ROUGHNESS = mix(ROUGHNESS, tw_coat.roughness, tw_coat.color.a); \
	NORMAL = normalize(NORMAL + mat3(VIEW_MATRIX) * tw_coat.tilt * tw_coat.color.a); \
}

#endif
