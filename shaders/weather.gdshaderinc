// Rain and snow on a building.
#ifndef TIMEWORN_WEATHER_INCLUDED
#define TIMEWORN_WEATHER_INCLUDED

#include "baked.gdshaderinc"
#include "shelter.gdshaderinc"

// A wall is sheltered if a roof is over the place this many meters in front of it.
const float TIMEWORN_WALL_SHELTER = 0.9;
// What water adds of the sky's light, in linear color.
const vec3 TIMEWORN_SHEEN = vec3(0.13, 0.145, 0.165);
// How far full snow hangs over an edge at the least and at the most, in pattern units.
const vec2 TIMEWORN_SNOW_LIP = vec2(0.08, 0.3);

// How much water it takes up, and so how far it darkens.
float timeworn_porosity(int kind) {
	if (kind == TIMEWORN_GLASS || kind == TIMEWORN_METAL) {
		return 0.0;
	}
	return kind == TIMEWORN_ROOF || kind == TIMEWORN_PLANT || kind == TIMEWORN_UNAGED ? 0.7 : 1.0;
}

// `up` is the height of the global normal.
void timeworn_rain(inout TimewornSurface surface, TimewornSpot spot, float rain, float sky, float up, float time) {
	float upward = timeworn_ramp(0.2, 0.7, up);
	float column = 0.55 * spot.streaks.r + 0.45 * spot.streaks.g;
	float runs = spot.drip * timeworn_ramp(0.3, 0.7, column + 0.25 * spot.drip) * spot.outdoors * min(3.0 * sky + 0.3, 1.0);
	float splash = timeworn_ramp(0.55, 0.9, spot.damp + 0.2 * (column - 0.5)) * min(2.0 * sky, 1.0);
	float water = rain * max(sky * mix(0.42 + 0.7 * column + 0.2 * spot.zone, 1.25, upward), max(1.5 * runs, 1.2 * splash));
	// It ends in a sharp line, with tongues where drops have run.
	float wet = mix(timeworn_ramp(0.0, 0.8, water), timeworn_ramp(0.36, 0.46, water - 0.08 * spot.small.g), 0.7);
	float film = timeworn_ramp(0.6, 1.0, water);
	float porosity = timeworn_porosity(spot.kind);
	// Wet colors are deeper, and not only darker.
	vec3 soaked = surface.albedo * mix(vec3(1.0), surface.albedo / (timeworn_luma(surface.albedo) + 0.01), 0.25) * (0.46 - 0.12 * film);
	surface.albedo = mix(surface.albedo, soaked, wet * porosity);
	// Threads of water run down in pulses, and catch the sky.
	float pulse = fract((spot.uv.y - 0.9 * time) * 0.55 + 5.0 * spot.streaks.g);
	float threads = timeworn_ramp(0.07 + spot.pixel, 0.0, spot.streaks.b) * timeworn_ramp(0.2, 0.9, rain * (2.0 * runs + 0.6 * film + 0.3 * upward));
	threads *= (0.25 + 0.75 * pulse * pulse) * wet * timeworn_ramp(0.99, 0.93, up) * timeworn_ramp(0.12, 0.03, spot.pixel);
	// So does each small bump that faces up.
	float glints = wet * (0.25 + upward) * timeworn_ramp(0.62, 0.9, 0.7 * spot.small.g + 0.3 * column + 0.3 * spot.edge - 0.3 * spot.joint);
	surface.albedo += TIMEWORN_SHEEN * (threads + 0.2 * glints);
	surface.roughness = mix(surface.roughness, min(surface.roughness, 0.12 + porosity * (0.2 - 0.12 * film + 0.2 * (column - 0.5))), wet);
	surface.specular = mix(surface.specular, max(surface.specular, 0.45 + 0.2 * upward), wet);
	surface.slope = surface.slope * (1.0 - 0.3 * film) + wet * (0.04 * (spot.small.rg - 0.5) + vec2(0.1 * (column - 0.5), 0.0));
	if (up > 0.985) {
		float depth = timeworn_pool_depth(rain * sky, 0.55 * spot.zone + 0.35 * spot.large.g, spot.small) + 0.04 + 0.12 * spot.crevice - 0.3 * spot.edge;
		float pool = timeworn_ramp(0.0, 0.05, depth) * timeworn_ramp(0.985, 0.997, up) * wet;
		float ripples = timeworn_ripples(spot.uv, spot.pixel, time);
		surface.albedo = mix(surface.albedo, 0.55 * soaked + TIMEWORN_SHEEN * max(0.1 + 0.5 * ripples, 0.0), pool);
		surface.roughness = mix(surface.roughness, 0.03, pool);
		surface.specular = mix(surface.specular, 0.7, pool);
		surface.slope = mix(surface.slope, vec2(0.25 * ripples), pool);
		surface.relief *= 1.0 - pool;
	}
}

// How far a point of a steep face is under the nearest of its edges that is above it, in pattern units.
float timeworn_under_edge(TimewornSpot spot, mat4 edges) {
	vec4 right = dFdx(edges[0]) * spot.to_uv[0].x + dFdy(edges[0]) * spot.to_uv[0].y;
	vec4 down = dFdx(edges[0]) * spot.to_uv[1].x + dFdy(edges[0]) * spot.to_uv[1].y;
	vec4 counts = step(0.6 * abs(right) + 1.0, down) * step(max(edges[1], edges[2]), vec4(0.3));
	vec4 far = mix(vec4(9.0), abs(edges[0]) / max(down, 1.0), counts);
	return min(min(far.x, far.y), min(far.z, far.w));
}

// `lip` is over 0 where the snow above hangs over the face. Gives how far it covers.
float timeworn_snow(inout TimewornSurface surface, TimewornSpot spot, float snow, float sky, float upward, float up, float lip) {
	float depth = timeworn_snow_depth(snow, min(1.4 * sky, 1.0), upward, spot.large, spot.small);
	depth += 0.08 * spot.joint * snow * sky * step(0.2, up);
	// It drifts against the foot of a wall.
	depth = max(depth, 3.0 * (spot.damp - 1.02 + snow * sky * (0.05 + 0.3 * spot.large.g)) - 2.0 * abs(up));
	depth = max(depth, 4.0 * lip);
	float cover = timeworn_ramp(0.0, 0.07, depth);
	// Wind packs a little into a wall's joints and rough places.
	float rough = 0.4 * spot.small.g + 0.3 * spot.large.g + 0.25 * spot.joint + 0.2 * spot.zone;
	float dusting = 0.26 * timeworn_ramp(0.0, 0.4, rough - 1.0 + 0.42 * snow * spot.sky * sky) * timeworn_porosity(spot.kind) * step(-0.1, up);
	// It shades what is just under it, and melt darkens that.
	surface.albedo *= 1.0 - 0.45 * timeworn_ramp(-0.2, 0.0, depth) * min(4.0 * snow * max(sky, step(-0.06, lip)), 1.0);
	surface.albedo = mix(surface.albedo, TIMEWORN_SNOW * mix(vec3(0.72, 0.78, 0.87), vec3(0.93 + 0.09 * spot.large.g), timeworn_ramp(0.0, 0.25, depth)), max(cover, dusting));
	// Its edge is rounded, and the courses under it still show as waves.
	float waves = spot.period > 0.0 && spot.period > 4.0 * spot.pixel ? 0.012 * spot.period * sin(TAU * spot.course) : 0.0;
	vec2 slope = timeworn_gradient(spot, 0.04 * smoothstep(0.0, 0.25, depth) + 0.012 * spot.large.g + waves);
	surface.slope = mix(surface.slope, clamp(slope, -0.5, 0.5), cover);
	surface.roughness = mix(surface.roughness, 0.8, cover);
	surface.specular = mix(surface.specular, 0.25, cover);
	surface.alpha = mix(surface.alpha, 1.0, cover);
	surface.emission *= 1.0 - cover;
	surface.metallic *= 1.0 - cover;
	surface.relief *= 1.0 - 0.9 * cover;
	return cover;
}

// `position` and `normal` are global. `guess` is the share of the sky of what the ruin has added or moved, or -1.
// `edges` has the distances across, before and past the face's edges. Gives how far snow covers it.
float timeworn_weather(inout TimewornSurface surface, TimewornSpot spot, ivec2 weather, vec3 position, vec3 normal, float guess, mat4 edges, float time) {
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
		timeworn_rain(surface, spot, amounts.x, sky, normal.y, time);
	}
	if (amounts.y <= 0.0) {
		return 0.0;
	}
	float under = timeworn_under_edge(spot, edges);
	float lip = -1.0;
	if (under < 2.0 * TIMEWORN_SNOW_LIP.y && abs(normal.y) < 0.5 && spot.kind != TIMEWORN_GLASS && guess < 0.0) {
		vec3 above = timeworn_shelter(weather, position, 0.3 * normal.xz, false);
		float icicle = timeworn_ramp(0.06, 0.0, spot.streaks.b);
		lip = amounts.y * (above.z > 0.5 ? above.y : spot.sky) * timeworn_ramp(0.1, 0.3, spot.exposure) * mix(TIMEWORN_SNOW_LIP.x, TIMEWORN_SNOW_LIP.y, 0.6 * spot.large.g + 0.25 * spot.small.g + 0.7 * icicle) * (spot.broad ? 1.0 : 0.6) - under;
	}
	// It fills the gaps in rubble.
	return timeworn_snow(surface, spot, amounts.y, sky, guess < 0.0 ? timeworn_ramp(0.12, 0.55, normal.y) : timeworn_ramp(0.0, 0.42, normal.y), normal.y, lip);
}

#endif
