// How hard it rains, how much snow lies, and what has a roof over it. The layout is that of rust/core/src/shelter.rs.
#ifndef TIMEWORN_SHELTER_INCLUDED
#define TIMEWORN_SHELTER_INCLUDED

#include "shared.gdshaderinc"
#include "spot.gdshaderinc"

const int TIMEWORN_SHELTER_SIDE = 512;
const int TIMEWORN_SHELTER_STEP = 128;
// A cell of the map is a quarter of a meter. Heights are in eighths of that, and a roof is at least this far up.
const float TIMEWORN_CELLS_PER_METER = 4.0;
const float TIMEWORN_HEIGHT_STEPS = 8.0;
const int TIMEWORN_LOWEST_ROOF = 13;
// In linear color.
const vec3 TIMEWORN_SNOW = vec3(0.84, 0.87, 0.92);

group_uniforms set_by_timeworn;
#ifdef TIMEWORN_PLAIN
uniform int timeworn_plain_weather = 0;
#else
// Address 0 has the weather of the last TimewornWorld, and -1 stands for none.
uniform int timeworn_weather_address = 0;
#endif
group_uniforms;

// Bytes: rain, snow, a free one and the map's scale; and then its corner, and its page.
ivec2 timeworn_find_weather() {
#ifdef TIMEWORN_PLAIN
	return ivec2(timeworn_plain_weather, 0);
#else
	if (timeworn_weather_address < 0) {
		return ivec2(0);
	}
	return ivec2(timeworn_word(4 * timeworn_weather_address + 1), timeworn_word(4 * timeworn_weather_address + 2));
#endif
}

vec2 timeworn_rain_and_snow(ivec2 weather) {
	return vec2(ivec2(weather.x, weather.x >> 8) & ivec2(255)) / 255.0;
}

float timeworn_cells_per_unit(ivec2 weather) {
	return exp2(float((weather.x >> 24) - 64) * 0.25);
}

#ifndef TIMEWORN_PLAIN
vec2 timeworn_open_cell(int at, int height) {
	int word = timeworn_word(at);
	ivec2 roofs = ivec2(word, word >> 16) & ivec2(65535);
	ivec2 above = ((roofs - ivec2(height)) << 16) >> 16;
	return max(vec2(equal(roofs, ivec2(0))), vec2(lessThan(above, ivec2(TIMEWORN_LOWEST_ROOF))));
}
#endif

// For a global position, moved aside by `shift` meters: how far nothing is over it, how far it is not deep under
// a roof, and whether the map reaches there.
vec3 timeworn_shelter(ivec2 weather, vec3 position, vec2 shift, bool is_soft) {
#ifndef TIMEWORN_PLAIN
	vec3 cells = position * timeworn_cells_per_unit(weather);
	vec2 place = cells.xz + shift * TIMEWORN_CELLS_PER_METER - (is_soft ? 0.5 : 0.0);
	ivec2 corner = (ivec2(weather.y, weather.y >> 8) & ivec2(255)) * TIMEWORN_SHELTER_STEP;
	ivec2 cell = (ivec2(floor(place)) - corner) & ivec2(256 * TIMEWORN_SHELTER_STEP - 1);
	if (weather.y > 65535 && max(cell.x, cell.y) < TIMEWORN_SHELTER_SIDE - 1) {
		int at = (weather.y >> 16) * 2048 + cell.y * TIMEWORN_SHELTER_SIDE + cell.x;
		int height = int(floor(cells.y * TIMEWORN_HEIGHT_STEPS));
		vec2 open = timeworn_open_cell(at, height);
		if (is_soft) {
			vec2 share = fract(place);
			vec2 next = mix(timeworn_open_cell(at + TIMEWORN_SHELTER_SIDE, height), timeworn_open_cell(at + TIMEWORN_SHELTER_SIDE + 1, height), share.x);
			open = mix(mix(open, timeworn_open_cell(at + 1, height), share.x), next, share.y);
		}
		return vec3(open, 1.0);
	}
#endif
	return vec3(1.0, 1.0, 0.0);
}

// Snow lies where this is over 0. `sky` and `upward` are 0 to 1; the noise is at two sizes.
float timeworn_snow_depth(float snow, float sky, float upward, vec4 large, vec4 small) {
	return 1.25 * snow * sky * upward - 0.02 - 0.42 * large.g - 0.16 * large.r - 0.14 * small.g;
}

// The rings that drops make on a pool, from -1 to 1. Only those of the near pixels show.
float timeworn_ripples(vec2 meters, float pixel, float time) {
	vec2 at = meters * 3.1 + vec2(0.5 * floor(meters.y * 3.1), 0.0);
	float own = timeworn_hash(floor(at));
	float age = fract(time * 1.3 + own * 9.0);
	float behind = 0.36 * age - length(fract(at) - 0.38 - 0.24 * fract(own * vec2(7.0, 17.0)));
	return sin(behind * 45.0) * timeworn_ridge(behind - 0.06, 0.1) * (1.0 - age * age) * timeworn_ramp(0.07, 0.02, pixel);
}

// Water stands on a flat place where this is over 0.
float timeworn_pool_depth(float rain, float hollow, vec4 small) {
	return hollow + 0.04 * small.g - 0.97 + 0.33 * rain;
}

#endif
