// What leaves and stems share: how far they have grown, their health, their distance and the wind.
#ifndef TIMEWORN_GROWTH_INCLUDED
#define TIMEWORN_GROWTH_INCLUDED

#include "damage.gdshaderinc"
#include "look.gdshaderinc"
#include "shelter.gdshaderinc"
#include "spot.gdshaderinc"
#include "wind.gdshaderinc"

const float TIMEWORN_FULLY_GROWN = 4.2;
const int TIMEWORN_STEM_CODE = 254;
const int TIMEWORN_TIMBER_CODE = 255;
const int TIMEWORN_MAX_PERGOLAS = 256;
const int TIMEWORN_PERGOLA_CHANCE = 35;
const int TIMEWORN_LIFE_STEPS = 126;
const int TIMEWORN_LIFE_SLOTS = 8;
// A plant in a ruin grows up over this many of those steps.
const float TIMEWORN_COMING_STEPS = 3.0;
const int TIMEWORN_VARIANTS = 4;
// Plants sicken in patches between these values of stain.
const vec2 TIMEWORN_SICKENING = vec2(0.02, 0.25);

group_uniforms set_by_timeworn;
// The longest stem's length in meters. Each vertex has the length at which it comes.
uniform float timeworn_grown = 0.0;
// The building's missing, and which of the eight orders that a growth meets it falls in.
uniform float timeworn_missing = 0.0;
uniform int timeworn_life_slot = 0;
// Whether someone keeps the pergolas up.
uniform bool timeworn_tended = false;
// Without it, nothing grows in a ruin.
uniform bool timeworn_has_rubble = true;
// Between these distances in meters, a few leaves take the place of all, and the stems go.
uniform vec2 timeworn_thinning = vec2(24.0, 36.0);
uniform float timeworn_meters_per_unit = 1.0;
group_uniforms;

// The first four of those uniforms. In a batch, INSTANCE_CUSTOM.w is the length, and z is what a kit's
// piece adds to the seed, plus this if the pergolas are kept up.
const float TIMEWORN_TENDED = 256.0;
#ifdef TIMEWORN_BATCHED
#define TIMEWORN_STAGE(look) vec4(INSTANCE_CUSTOM.w, look.missing, float(int(look.seed + INSTANCE_CUSTOM.z + 0.5) / TIMEWORN_VARIANTS % TIMEWORN_LIFE_SLOTS), step(TIMEWORN_TENDED, mod(INSTANCE_CUSTOM.z + 0.25, TIMEWORN_DAMAGED)))
#else
#define TIMEWORN_STAGE(look) vec4(timeworn_grown, timeworn_missing, float(timeworn_life_slot), float(timeworn_tended))
#endif

struct TimewornSprig {
	vec3 pivot;
	vec4 fold;
	vec4 link;
	// Meters of growth since its birth; negative before it.
	float age;
	// 0 near the camera, and 1 where the far mesh may take over.
	float farness;
	// What a card is multiplied by: in a batch that undoes a stretch, and shrinks it as the green comes.
	vec3 size;
	// In the mesh's space.
	vec3 wind;
	float gust;
};

// The length that a vertex sees. `pergola` is its pergola's number plus one, or else minus that of its part,
// with the step of `missing` at which it comes in 256ths.
float timeworn_grown_for(float pergola, float seed, vec2 life, vec4 stage, int damage_address) {
	if (pergola < 0.5) {
		if ((timeworn_find_harm(timeworn_find_damage(damage_address), int(-pergola) - 1).y & TIMEWORN_GONE) != 0) {
			return -1.0;
		}
		int slot = int(stage.z);
		int last_step = (floatBitsToInt(slot < 4 ? life.x : life.y) >> (7 * (slot & 3))) & 127;
		float now = stage.y * float(TIMEWORN_LIFE_STEPS);
		float first_step = fract(-pergola) * 256.0;
		float come = first_step < 0.5 ? 1.0 : timeworn_ramp(0.0, TIMEWORN_COMING_STEPS, now - first_step) * float(timeworn_has_rubble);
		return now > float(last_step) || come <= 0.0 ? -1.0 : stage.x * come;
	}
	uint bits = uint(seed + 0.5) * uint(TIMEWORN_MAX_PERGOLAS) + uint(pergola + 0.5);
	bits = (bits ^ (bits >> 15u)) * 0x2c1b3c6du;
	bits = (bits ^ (bits >> 15u)) * 0x2c1b3c6du;
	bool stands = stage.w > 0.5 && (bits >> 16u) % 100u < uint(TIMEWORN_PERGOLA_CHANCE);
	return stands ? TIMEWORN_FULLY_GROWN : 0.0;
}

TimewornSprig timeworn_find_sprig(vec3 vertex, vec4 fold, vec4 link, float grown, mat4 model, vec3 camera, float time) {
	vec3 pivot = vertex - fold.xyz;
	vec3 placed = (model * vec4(pivot, 1.0)).xyz;
	float meters = distance(placed, camera) * timeworn_meters_per_unit;
	float farness = timeworn_ramp(timeworn_thinning.x, timeworn_thinning.y, meters);
	vec3 size = vec3(1.0);
#ifdef TIMEWORN_BATCHED
	vec3 stretch = vec3(length(model[0].xyz), length(model[1].xyz), length(model[2].xyz)) * timeworn_meters_per_unit;
	size = sqrt(timeworn_ramp(timeworn_vine_fade.y, timeworn_vine_fade.x, meters)) / stretch;
#endif
	vec3 wind = timeworn_wind * mat3(model) / length(model[1].xyz);
	// A storm pushes no harder than a limit, so that nothing swings through a wall.
	wind *= 1.4 / (0.6 + length(wind));
	return TimewornSprig(pivot, fold, link, grown - fold.w, farness, size, wind, timeworn_gust(placed * timeworn_meters_per_unit, time));
}

bool timeworn_is_sick(vec3 position, float stain) {
	vec3 waves = sin(position * vec3(1.7, 1.3, 1.9) + position.yzx * 0.9);
	float hardiness = 0.5 + 0.13 * (waves.x + waves.y + waves.z) + 0.1 * sin(dot(position, vec3(37.0, 59.0, 43.0)));
	return stain > mix(TIMEWORN_SICKENING.x, TIMEWORN_SICKENING.y, hardiness);
}

// How a hanging or standing stem swings, for a sway of 1.
vec3 timeworn_swing(TimewornSprig sprig, float time) {
	float phase = time * 1.9 + dot(sprig.pivot, vec3(2.3, 0.8, 2.9));
	vec3 aside = cross(sprig.wind, vec3(0.0, 1.0, 0.0)) * 0.3 * sin(phase * 1.31);
	return sprig.wind * (sprig.gust * 0.8 + 0.25 * sin(phase)) + aside;
}

#endif
