// TimewornWorld's wind, as gusts that travel across the world.
#ifndef TIMEWORN_WIND_INCLUDED
#define TIMEWORN_WIND_INCLUDED

// From one gust to the next in meters, and their speed in meters a second.
const float TIMEWORN_GUST_LENGTH = 9.0;
const float TIMEWORN_GUST_SPEED = 3.0;

group_uniforms set_by_timeworn;
// Its direction in global space, times its strength.
uniform vec3 timeworn_wind = vec3(0.0);
group_uniforms;

// A shader that reads the time makes the editor redraw without rest.
#ifdef TIMEWORN_STILL
#define TIMEWORN_WIND_TIME 0.0
#else
#define TIMEWORN_WIND_TIME TIME
#endif

// From a lull (0) to a gust (1), at a global position in meters.
float timeworn_gust(vec3 position, float time) {
	vec3 way = timeworn_wind / max(length(timeworn_wind), 1e-6);
	float front = (dot(position, way) - time * TIMEWORN_GUST_SPEED) * TAU / TIMEWORN_GUST_LENGTH;
	float aside = position.x * way.z - position.z * way.x;
	front += 1.3 * sin(aside * 0.37);
	return 0.5 + 0.32 * sin(front) + 0.18 * sin(front * 2.3 + aside * 0.9 + position.y);
}

#endif
