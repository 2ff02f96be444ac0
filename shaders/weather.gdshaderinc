// Rain and snow on a building.
#ifndef TIMEWORN_WEATHER_INCLUDED
#define TIMEWORN_WEATHER_INCLUDED

#include "baked.gdshaderinc"
#include "shelter.gdshaderinc"

// A wall is sheltered if a roof is over the place this many meters in front of it.
const float TIMEWORN_WALL_SHELTER = 0.9;

// How much water it takes up, and so how far it darkens.
float timeworn_porosity(int kind) {
	if (kind == TIMEWORN_GLASS || kind == TIMEWORN_METAL) {
		return 0.0;
	}
	return kind == TIMEWORN_ROOF || kind == TIMEWORN_PLANT || kind == TIMEWORN_UNAGED ? 0.7 : 1.0;
}

// `up` is the height of the global normal.
void timeworn_rain(inout TimewornSurface surface, TimewornSpot spot, float rain, float sky, float up) {
	float upward = timeworn_ramp(0.2, 0.7, up);
	float column = 0.55 * spot.streaks.r + 0.45 * spot.streaks.g;
	float runs = spot.drip * timeworn_ramp(0.3, 0.7, column + 0.25 * spot.drip) * spot.outdoors * min(3.0 * sky + 0.3, 1.0);
	float splash = timeworn_ramp(0.55, 0.9, spot.damp + 0.2 * (column - 0.5)) * min(2.0 * sky, 1.0);
	float water = rain * max(sky * mix(0.1 + 0.55 * column + 0.35 * spot.large.g + 0.35 * spot.zone, 1.25, upward), max(1.5 * runs, 1.2 * splash));
	float wet = smoothstep(0.05, 0.75, water - 0.12 * spot.small.g);
	float film = timeworn_ramp(0.6, 1.0, water);
	float porosity = timeworn_porosity(spot.kind);
	// Wet colors are deeper, and not only darker.
	vec3 soaked = surface.albedo * mix(vec3(1.0), surface.albedo / (timeworn_luma(surface.albedo) + 0.01), 0.12) * (0.5 - 0.12 * film);
	surface.albedo = mix(surface.albedo, soaked, wet * porosity);
	surface.roughness = mix(surface.roughness, min(surface.roughness, 0.2 + porosity * (0.24 - 0.14 * film + 0.2 * (column - 0.5))), wet);
	surface.specular = mix(surface.specular, max(surface.specular, 0.55), wet);
	surface.slope *= 1.0 - 0.4 * film;
	float depth = timeworn_pool_depth(rain * sky, 0.55 * spot.zone + 0.35 * spot.large.g, spot.small) + 0.04 + 0.12 * spot.crevice - 0.3 * spot.edge;
	float pool = timeworn_ramp(0.0, 0.05, depth) * timeworn_ramp(0.985, 0.997, up) * wet;
	surface.albedo = mix(surface.albedo, 0.5 * surface.albedo + vec3(0.035, 0.042, 0.052), pool);
	surface.roughness = mix(surface.roughness, 0.03, pool);
	surface.specular = mix(surface.specular, 0.9, pool);
	surface.slope *= 1.0 - pool;
	surface.relief *= 1.0 - pool;
}

void timeworn_snow(inout TimewornSurface surface, TimewornSpot spot, float snow, float sky, float up) {
	float depth = timeworn_snow_depth(snow, min(1.4 * sky, 1.0), timeworn_ramp(0.12, 0.55, up), spot.large, spot.small);
	depth += 0.08 * spot.joint * snow * sky * step(0.2, up) - 0.3 * spot.edge * spot.edge * float(spot.broad);
	// It drifts against the foot of a wall.
	depth = max(depth, 3.0 * (spot.damp - 1.02 + snow * sky * (0.05 + 0.26 * spot.large.g)) - 2.0 * abs(up));
	float cover = timeworn_ramp(0.0, 0.07, depth);
	// Wind packs a little into a wall's joints and rough places.
	float rough = 0.45 * spot.small.g + 0.3 * spot.large.g + 0.15 * spot.joint + 0.2 * spot.zone;
	float dusting = 0.22 * timeworn_ramp(0.0, 0.4, rough - 1.0 + 0.42 * snow * spot.sky * sky) * timeworn_porosity(spot.kind) * step(-0.1, up);
	// Melt darkens what is just beside it.
	surface.albedo *= 1.0 - 0.3 * timeworn_ramp(-0.1, 0.0, depth) * min(4.0 * snow * sky, 1.0);
	surface.albedo = mix(surface.albedo, TIMEWORN_SNOW * (0.92 + 0.1 * spot.large.g), max(cover, dusting));
	// Its edge is rounded, and the courses under it still show as waves.
	float waves = spot.period > 0.0 && spot.period > 4.0 * spot.pixel ? 0.02 * spot.period * sin(TAU * spot.course) : 0.0;
	vec2 slope = timeworn_gradient(spot, 0.04 * smoothstep(0.0, 0.25, depth) + 0.022 * spot.large.g + waves);
	surface.slope = mix(surface.slope, clamp(slope, -0.7, 0.7), cover);
	surface.roughness = mix(surface.roughness, 0.8, cover);
	surface.specular = mix(surface.specular, 0.25, cover);
	surface.alpha = mix(surface.alpha, 1.0, cover);
	surface.emission *= 1.0 - cover;
	surface.metallic *= 1.0 - cover;
	surface.relief *= 1.0 - 0.9 * cover;
}

// `position` and `normal` are global. `guess` is the share of the sky of what the ruin has added or moved, or -1.
void timeworn_weather(inout TimewornSurface surface, TimewornSpot spot, ivec2 weather, vec3 position, vec3 normal, float guess) {
	vec2 amounts = timeworn_rain_and_snow(weather);
	vec2 shift = normal.xz * TIMEWORN_WALL_SHELTER * timeworn_ramp(0.95, 0.5, normal.y) + 0.3 * (spot.small.rg - 0.5);
	vec3 shelter = timeworn_shelter(weather, position, shift, normal.y > 0.3);
	float through_hole = shelter.x * shelter.z * timeworn_ramp(-0.3, -0.1, normal.y);
	// The bake knows of wind and of sills, and the map of holes and of other pieces.
	float sky = max(spot.sky * shelter.y, through_hole * max(spot.indoors, timeworn_ramp(0.5, 0.9, normal.y) * step(spot.sky, 0.05)));
	if (guess >= 0.0) {
		sky = shelter.z > 0.5 ? mix(shelter.x, shelter.y, 0.75) * timeworn_ramp(-0.3, -0.1, normal.y) : guess;
		spot.damp = 0.0;
		spot.drip = 0.0;
	}
	spot.drip *= shelter.y;
	if (amounts.x > 0.0) {
		timeworn_rain(surface, spot, amounts.x, sky, normal.y);
	}
	if (amounts.y > 0.0) {
		timeworn_snow(surface, spot, amounts.y, sky, normal.y);
	}
}

#endif
