// A building's look, and where its four floats are found. The layout is that of rust/core/src/look/pack.rs.
//
// Nodes, batches and vines all have an address in the shared table. A mesh that the user manages may have the
// floats themselves, and a plain scene has them as a uniform.
#ifndef TIMEWORN_LOOK_INCLUDED
#define TIMEWORN_LOOK_INCLUDED

#include "shared.gdshaderinc"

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
	float burn;
};

// An INSTANCE_CUSTOM has an address as two whole numbers below this step, which a half float holds.
const int TIMEWORN_ADDRESS_STEP = 2048;
const float TIMEWORN_TABLE_ADDRESS = -2.0;
// In a batch, an instance that has this added to z has the address of its damage, which starts with that of its look.
const float TIMEWORN_DAMAGED = 512.0;

group_uniforms set_by_timeworn;
uniform bool timeworn_night = false;

#ifdef TIMEWORN_PLAIN
// The floats' bits, since a text scene rounds floats.
uniform ivec4 timeworn_plain_look = ivec4(0);

#define TIMEWORN_PACKED_LOOK intBitsToFloat(timeworn_plain_look)
#define TIMEWORN_IS_NIGHT timeworn_night
#else
// A node's. Address 0 holds no look: it is 1 at night.
uniform int timeworn_look_address = 0;

int timeworn_address(vec2 halves) {
	return int(halves.x + 0.5) + int(halves.y + 0.5) * TIMEWORN_ADDRESS_STEP;
}

// A look is four texels, so a row has 128 and a layer 65,536.
vec4 timeworn_look_at(int address) {
	ivec3 at = ivec3((address & 127) * 4, (address >> 7) & 511, (address >> 16) + 1);
	return vec4(timeworn_float(texelFetch(timeworn_shared, at, 0)), timeworn_float(texelFetch(timeworn_shared, at + ivec3(1, 0, 0), 0)),
			timeworn_float(texelFetch(timeworn_shared, at + ivec3(2, 0, 0), 0)), timeworn_float(texelFetch(timeworn_shared, at + ivec3(3, 0, 0), 0)));
}

#if defined(TIMEWORN_BATCHED)
// Between these distances in meters, vines give way to green.gdshaderinc.
uniform vec2 timeworn_vine_fade = vec2(1e8, 2e8);

vec4 timeworn_instance_look(vec4 custom) {
	int address = timeworn_address(custom.xy);
	if (custom.z >= TIMEWORN_DAMAGED) {
		address = timeworn_word(4 * address);
	}
	return timeworn_look_at(address);
}

#define TIMEWORN_PACKED_LOOK timeworn_instance_look(INSTANCE_CUSTOM)
#define TIMEWORN_IS_NIGHT timeworn_night
#elif defined(TIMEWORN_NO_INSTANCE_LOOK)
#define TIMEWORN_PACKED_LOOK (timeworn_look_address > 0 ? timeworn_look_at(timeworn_look_address) : vec4(0.0))
#define TIMEWORN_IS_NIGHT timeworn_night
#else
// The last index, since the node's other materials count theirs from 0.
instance uniform vec4 timeworn_look : instance_index(15) = vec4(0.0);

vec4 timeworn_find_look(vec4 custom, vec4 own) {
	// Compatibility cuts each channel of INSTANCE_CUSTOM to one half float, so there it has an address.
	int address = custom.x == TIMEWORN_TABLE_ADDRESS ? timeworn_address(custom.yz) : timeworn_look_address;
	// A packed float is positive. The sentinel is -1, and a plain mesh reads 0.
	if (custom.x > 0.0) {
		return custom;
	}
	return address > 0 ? timeworn_look_at(address) : own;
}

#define TIMEWORN_PACKED_LOOK timeworn_find_look(INSTANCE_CUSTOM, timeworn_look)
#define TIMEWORN_IS_NIGHT (timeworn_look_address > 0 ? timeworn_night : packUnorm4x8(texelFetch(timeworn_shared, ivec3(0, 0, 1), 0)) == floatBitsToUint(1.0))
#endif
#endif
group_uniforms;

// Floats that hold no look give a new building.
TimewornLook timeworn_unpack(vec4 floats) {
	if (floats.x <= 0.0) {
		return TimewornLook(0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0);
	}
	uvec4 bits = floatBitsToUint(floats);
	vec2 x = unpackHalf2x16(bits.x);
	vec2 y = unpackHalf2x16(bits.y);
	vec2 z = unpackHalf2x16(bits.z);
	bool is_burnt = bits.w >= 0x80000000u;
	float glow = is_burnt ? float((bits.w >> 16u) & 127u) / 127.0 : unpackHalf2x16(bits.w & 0xffff0000u).y - 1.0;
	float burn = is_burnt ? float((bits.w >> 23u) & 255u) / 254.0 : 0.0;
	float stain = float(bits.w & 255u) / 255.0;
	float vine = float((bits.w >> 8u) & 255u) / 255.0;
	float land = float(((bits.x >> 15u) & 1u) + ((bits.y >> 15u) & 1u) * 2u);
	return TimewornLook(abs(x.x), x.y - 1.0, abs(y.x), glow, stain, vine, z.x, z.y - 1.0, y.y - 1.0, land, burn);
}

#endif
