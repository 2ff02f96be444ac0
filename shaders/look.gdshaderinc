// A building's look, and the routes by which its four floats arrive. The layout is that of
// rust/core/src/look/pack.rs.
#ifndef TIMEWORN_LOOK_INCLUDED
#define TIMEWORN_LOOK_INCLUDED

struct TimewornLook {
	float wear;
	float grime;
	float missing;
	float glow;
	float stain;
	float vine;
	float hue;
	float value;
	float seed;
	float land;
};

const float TIMEWORN_TABLE_ADDRESS = -2.0;

group_uniforms set_by_timeworn;
// An AgedBuilding sets these two on its own copy of the material.
uniform vec4 timeworn_material_look = vec4(0.0);
uniform bool timeworn_night = false;

#if defined(TIMEWORN_BATCHED)
// In a BuildingBatch, INSTANCE_CUSTOM is as rust/core/src/town writes it: the look's address in x and
// y, and in z what a kit's piece adds to the seed. Each is a whole number that a half float holds.
const int TIMEWORN_ADDRESS_STEP = 1024;
const int TIMEWORN_PAGE_SIDE = 64;
uniform highp sampler2DArray timeworn_looks : filter_nearest, repeat_disable;
// Between these distances in meters, vines give way to green.gdshaderinc.
uniform vec2 timeworn_vine_fade = vec2(1e8, 2e8);

vec4 timeworn_paged_look(vec2 address) {
	int slot = int(address.x + 0.5) + int(address.y + 0.5) * TIMEWORN_ADDRESS_STEP;
	int row = slot / TIMEWORN_PAGE_SIDE;
	return texelFetch(timeworn_looks, ivec3(slot % TIMEWORN_PAGE_SIDE, row % TIMEWORN_PAGE_SIDE, row / TIMEWORN_PAGE_SIDE), 0);
}

#define TIMEWORN_PACKED_LOOK timeworn_paged_look(INSTANCE_CUSTOM.xy)
#define TIMEWORN_IS_NIGHT timeworn_night
#elif defined(TIMEWORN_PLAIN)
// The floats' bits, since a text scene rounds floats.
uniform ivec4 timeworn_plain_look = ivec4(0);

#define TIMEWORN_PACKED_LOOK intBitsToFloat(timeworn_plain_look)
#define TIMEWORN_IS_NIGHT timeworn_night
#elif defined(TIMEWORN_NO_INSTANCE_LOOK)
#define TIMEWORN_PACKED_LOOK timeworn_material_look
#define TIMEWORN_IS_NIGHT timeworn_night
#else
// The last index, since the node's other materials count theirs from 0.
instance uniform vec4 timeworn_look : instance_index(15) = vec4(0.0);
// Texel (0, 0) is 1 at night. The others hold MultiMesh looks on Compatibility, which cuts each
// channel of INSTANCE_CUSTOM to one half float.
uniform highp sampler2D timeworn_shared : hint_default_black, filter_nearest, repeat_disable;

vec4 timeworn_route(vec4 custom, vec4 own) {
	if (custom.x == TIMEWORN_TABLE_ADDRESS) {
		return texelFetch(timeworn_shared, ivec2(custom.yz), 0);
	}
	// A packed float is positive. The sentinel is -1, and a plain mesh reads 0.
	if (custom.x > 0.0) {
		return custom;
	}
	return timeworn_material_look.x > 0.0 ? timeworn_material_look : own;
}

#define TIMEWORN_PACKED_LOOK timeworn_route(INSTANCE_CUSTOM, timeworn_look)
#define TIMEWORN_IS_NIGHT (timeworn_material_look.x > 0.0 ? timeworn_night : texelFetch(timeworn_shared, ivec2(0), 0).x > 0.5)
#endif
group_uniforms;

// Floats that hold no look give a new building.
TimewornLook timeworn_unpack(vec4 floats) {
	if (floats.x <= 0.0) {
		return TimewornLook(0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0);
	}
	uvec4 bits = floatBitsToUint(floats);
	vec2 x = unpackHalf2x16(bits.x);
	vec2 y = unpackHalf2x16(bits.y);
	vec2 z = unpackHalf2x16(bits.z);
	float glow = unpackHalf2x16(bits.w & 0xffff0000u).y - 1.0;
	float stain = float(bits.w & 255u) / 255.0;
	float vine = float((bits.w >> 8u) & 255u) / 255.0;
	float land = float(((bits.x >> 15u) & 1u) + ((bits.y >> 15u) & 1u) * 2u);
	return TimewornLook(abs(x.x), x.y - 1.0, abs(y.x), glow, stain, vine, z.x, z.y - 1.0, y.y - 1.0, land);
}

#endif
