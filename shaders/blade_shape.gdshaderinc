// Bends a blade into an arc: by its own weight, the wind, and whatever has walked over it.
#ifndef TIMEWORN_BLADE_SHAPE_INCLUDED
#define TIMEWORN_BLADE_SHAPE_INCLUDED

#include "blade.gdshaderinc"
#include "wind.gdshaderinc"

const int TIMEWORN_DENT_SIDE = 256;
const float TIMEWORN_DENT_SIZE = 0.125;
// In radians: the least and the most that a tip droops, and the angle of a trodden blade.
const vec2 TIMEWORN_DROOP = vec2(0.35, 1.9);
const float TIMEWORN_TRODDEN = 1.38;

group_uniforms set_by_timeworn;
uniform float timeworn_alignment = 0.0;
uniform bool timeworn_has_dents = false;
// As rust/core/src/grass/dents.rs fills it.
uniform sampler2D timeworn_dents : filter_linear, repeat_enable;
group_uniforms;

struct TimewornBladePoint {
	// From the root, in meters.
	vec3 offset;
	vec3 normal;
	float along;
	// How much of the head's color it has, and how far a gust or an actor lays it over.
	float head;
	float swept;
};

// The way that it is pushed, times how flat, at a global place in meters.
vec3 timeworn_dent(vec2 place) {
	if (!timeworn_has_dents) {
		return vec3(0.0);
	}
	float side = float(TIMEWORN_DENT_SIDE);
	vec2 uv = place / (TIMEWORN_DENT_SIZE * side);
	vec2 named = texelFetch(timeworn_dents, min(ivec2(fract(uv) * side), TIMEWORN_DENT_SIDE - 1), 0).ba * 255.0;
	vec2 push = (textureLod(timeworn_dents, fract(uv), 0.0).rg * 255.0 - 127.0) / 127.0;
	return distance(named, mod(floor(uv), 256.0)) < 0.5 ? vec3(push.x, 0.0, push.y) : vec3(0.0);
}

bool timeworn_is_flower(TimewornBlade blade) {
	return blade.own.x < 0.45 && blade.own.y > blade.rank;
}

// `edge` is -1 or 1.
TimewornBladePoint timeworn_shape_blade(TimewornBlade blade, float edge, float time) {
	if (blade.root_shade >= 0.0) {
		vec3 corner = blade.along > 0.5 ? blade.lean : 0.87 * edge * cross(blade.ground_normal, blade.lean) - 0.5 * blade.lean;
		vec3 lift = blade.ground_normal * blade.height * (0.03 + 0.06 * blade.own.x);
		return TimewornBladePoint(corner * blade.root_shade + lift, blade.ground_normal, 0.0, 0.0, 0.0);
	}
	vec3 place = blade.root * timeworn_meters_per_unit;
	vec3 dent = timeworn_dent(place.xz);
	float flattened = min(length(dent), 1.0);
	vec3 up = normalize(mix(vec3(0.0, 1.0, 0.0), blade.ground_normal, max(timeworn_alignment, flattened)));

	float gust = smoothstep(0.15, 0.95, timeworn_gust(place, time - 0.12 * blade.own.y));
	float breeze = length(timeworn_wind);
	vec3 wind = timeworn_wind * 2.3 / (0.55 + breeze) * (1.0 - blade.shelter);
	float flutter = sin(time * (4.0 + 3.0 * blade.own.x) + blade.own.y * 40.0 - 1.5 * blade.along) * (1.0 - blade.farness);
	float droop = mix(TIMEWORN_DROOP.x, TIMEWORN_DROOP.y, blade.own.x * blade.own.x) * (1.0 - 0.6 * blade.head) + 0.7 * blade.companion;
	vec3 bend = blade.lean * (droop / (1.0 + 0.9 * length(wind) * gust) + 0.16 * length(wind) * flutter) + wind * (0.2 + 1.15 * gust + 0.08 * flutter);
	bend = mix(bend, dent * 2.0 + blade.lean * 0.35, min(flattened * 1.3, 1.0));
	bend -= up * dot(bend, up);
	vec3 way = bend / max(length(bend), 1e-4);

	// A stalk spends its upper rows on its head, which has gone before they spread out again.
	float neck = max(1.0 - (timeworn_is_flower(blade) ? 0.03 : 0.11) / max(blade.height, 0.01), 0.7);
	float along = mix(blade.along, min(blade.along * 2.0 * neck, mix(neck, 1.0, blade.along * 2.0 - 1.0)), min(blade.head * 3.0, 1.0));
	float total = min(length(bend), 2.0);
	float swept = gust * min(length(wind), 1.0);
	float start = mix((0.2 + 0.25 * swept) * total, TIMEWORN_TRODDEN * flattened, flattened);
	float curl = (0.8 - 0.35 * swept) * total * (1.0 - 0.9 * flattened) * along * sqrt(along);
	float chord = start + 0.4 * curl;
	vec3 spine = (way * sin(chord) + up * cos(chord)) * blade.height * along * (1.0 - 0.04 * curl * curl);
	vec3 tangent = way * sin(start + curl) + up * cos(start + curl);

	vec3 side = cross(up, blade.lean);
	side = normalize(side - tangent * dot(side, tangent) * 0.9);
	vec3 across = cross(tangent, blade.to_eye - spine);
	across /= max(length(across), 1e-5);
	float facing = dot(side, across);
	across *= facing < 0.0 ? -1.0 : 1.0;
	// One that is seen edge-on opens toward the eye.
	vec3 opened = mix(side + across * (1.0 - abs(facing)) * mix(0.5, 0.9, blade.farness), across, blade.head);
	float head = timeworn_ridge(blade.along - 0.75, 0.26) * timeworn_ramp(0.33, 1.0, blade.head);
	float taper = (1.0 - along * along * along) * mix(0.75 + 0.5 * along, 1.15, min(blade.farness * 2.5, 1.0));
	float width = blade.width * mix(taper, 0.3 * step(blade.along, 0.99) + (timeworn_is_flower(blade) ? 1.7 : 0.5) * sqrt(head), blade.head);

	vec3 own_normal = cross(side, tangent);
	own_normal = own_normal * (dot(own_normal, up) < 0.0 ? -1.0 : 1.0) + across * edge * 0.6;
	// Far off it is lit as the ground is, which keeps it from sparkling.
	vec3 normal = normalize(blade.ground_normal + own_normal * mix(0.75, 0.12, blade.farness));
	return TimewornBladePoint(blade.lean * blade.spread + spine + opened * edge * 0.5 * width, normal, along, min(head * 2.5, 1.0), max(swept, flattened));
}

#endif
