// What every effect reads (the spot) and what it changes (the surface), with their shared helpers.
#ifndef TIMEWORN_SPOT_INCLUDED
#define TIMEWORN_SPOT_INCLUDED

// Multiples of this, without their whole parts, spread evenly over a square.
const vec2 TIMEWORN_SPREAD = vec2(0.754878, 0.56984);

// One point of a building. Nothing in it changes with age. Numbers run from 0 to 1.
struct TimewornSpot {
	int kind;
	// A face wide enough for bricks or slates.
	bool broad;
	// The tile's, plank's or window's own number.
	float own;
	float crevice;
	float exposure;
	float outdoors;
	// As it was built: how far it is indoors, and how much of the rain reaches it.
	float indoors;
	float sky;
	// How far it is the wall, floor or ceiling of a room, even one that has lost its roof.
	float room;
	float drip;
	float damp;
	float edge;
	// How far it is in one of the building's few wet zones.
	float zone;
	// How near below metal it is.
	float rust;
	// The texture's courses, boards or seams: their width in pattern units, or 0 if it has none, and a
	// number that is whole on each joint.
	float period;
	float course;
	bool is_upright;
	// The mean lightness of its texture here, or 0 for a flat color; and how far this texel is a joint in it.
	float lightness;
	float joint;
	// Where weather is, and where the building stands: +Y is up.
	vec3 normal;
	// Seen from above, in the building's meters.
	vec2 plan;
	// On the face, in pattern units, with y running down; and a pixel's size in them.
	vec2 uv;
	float pixel;
	// From a change per pixel to a change along uv.
	mat2 to_uv;
	// The noise image at three sizes: flakes, clouds, cracks and spots in r, g, b and a.
	vec4 large;
	vec4 small;
	vec4 streaks;
	// Wood only: the same, drawn out along the grain.
	vec4 grain;
};

// One brick, board or tile.
struct TimewornUnit {
	// Along it and down across it, from 0 to 1; and along its row in pattern units.
	vec2 place;
	float along;
	// Its own number, and that of a run of several in its row.
	float dice;
	float run;
	// 0 where it is finer than a pixel.
	float shows;
};

// Colors are linear.
struct TimewornSurface {
	vec3 albedo;
	float alpha;
	float roughness;
	float metallic;
	float specular;
	vec3 emission;
	// How steeply it rises along the spot's uv, which bends the normal.
	vec2 slope;
	// How much of the user's normal map still shows.
	float relief;
};

vec3 timeworn_to_linear(vec3 color) {
	vec3 curve = pow(max(color + 0.055, 0.0) / 1.055, vec3(2.4));
	return mix(curve, color / 12.92, lessThan(color, vec3(0.04045)));
}

// Compatibility hands colors to a shader in sRGB. A square is near enough to linear for mixing, and
// its root gives an untouched color back exactly.
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
#define TIMEWORN_LINEAR(color) ((color) * (color))
#define TIMEWORN_OUTPUT(color) sqrt(max(color, 0.0))
#define TIMEWORN_FROM_SRGB(color) ((color) * (color))
#else
#define TIMEWORN_LINEAR(color) (color)
#define TIMEWORN_OUTPUT(color) (color)
#define TIMEWORN_FROM_SRGB(color) timeworn_to_linear(color)
#endif

float timeworn_luma(vec3 color) {
	return dot(color, vec3(0.2126, 0.7152, 0.0722));
}

// 0 at `from` and 1 at `to`; either may be the larger.
float timeworn_ramp(float from, float to, float x) {
	return clamp((x - from) / (to - from), 0.0, 1.0);
}

// How fast `field` rises along the spot's uv.
vec2 timeworn_gradient(TimewornSpot spot, float field) {
	return vec2(dFdx(field), dFdy(field)) * spot.to_uv;
}

// 1 where `x` is 0, falling to 0 at `width` on either side.
float timeworn_ridge(float x, float width) {
	return max(1.0 - abs(x) / width, 0.0);
}

float timeworn_hash(vec2 cell) {
	vec2 folded = fract(cell * vec2(0.3183, 0.3679) + 0.137) * 23.0;
	return fract(folded.x * folded.y * (folded.x + folded.y + 3.7));
}

// Bricks or slates of `size` in staggered rows. Gives the place in the block in xy, from 0 to 1, and
// the block's own number in z.
vec3 timeworn_block(vec2 uv, vec2 size) {
	vec2 at = uv / size;
	float row = floor(at.y);
	at.x += row * 0.5 + fract(row * 0.618) * 0.22;
	return vec3(fract(at), timeworn_hash(floor(at)));
}

// In the texture's own rows, or in level ones of `usual` width if it has none. A unit is `aspect` rows long.
TimewornUnit timeworn_unit(TimewornSpot spot, float usual, float aspect) {
	float width = spot.period > 0.0 ? spot.period : usual;
	float course = spot.period > 0.0 ? spot.course : spot.uv.y / usual;
	float along = spot.is_upright ? spot.uv.y : spot.uv.x;
	float row = floor(course);
	float at = along / (width * aspect) + row * 0.5 + fract(row * 0.618) * 0.3;
	return TimewornUnit(fract(vec2(at, course)), along, timeworn_hash(vec2(floor(at), row)), timeworn_hash(vec2(row, floor(at / 3.0))),
			timeworn_ramp(1.3, 0.6, spot.pixel / width));
}

// A few stretches of each building stay wet, from its eaves to its foot. `position` is in pattern units.
float timeworn_wet_zone(vec3 position, vec2 shift, float noise) {
	vec3 waves = sin(1.25 * vec3(dot(position, vec3(0.47, 0.05, 0.26)), dot(position, vec3(-0.23, -0.07, 0.52)), dot(position, vec3(0.71, 0.16, -0.62))) + (shift.xyx + 0.3) * vec3(TAU, TAU, 3.0 * TAU));
	return smoothstep(-0.25, 1.15, dot(waves, vec3(0.75, 0.75, 0.35)) + 0.9 * (noise - 0.5));
}

#endif
