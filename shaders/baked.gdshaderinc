// Reads what the bake found. The layouts are those of rust/core/src/bake.
#ifndef TIMEWORN_BAKED_INCLUDED
#define TIMEWORN_BAKED_INCLUDED

const int TIMEWORN_PLASTER = 0;
const int TIMEWORN_MASONRY = 1;
const int TIMEWORN_WOOD = 2;
const int TIMEWORN_METAL = 3;
const int TIMEWORN_ROOF = 4;
const int TIMEWORN_GLASS = 5;
const int TIMEWORN_UNAGED = 6;
const int TIMEWORN_BROAD_FLAG = 8;
const int TIMEWORN_GRAIN_STEPS = 16;

const int TIMEWORN_ORDERS = 32;
const int TIMEWORN_PART_TEXELS = 11;
const int TIMEWORN_PARTS_PER_ROW = 64;

group_uniforms set_by_timeworn;
uniform bool timeworn_baked = false;
// Crevice, exposure, drip and damp.
uniform highp sampler3D timeworn_fields : hint_default_black, filter_linear, repeat_disable;
// From the building's meters to the volume's 0 to 1.
uniform vec3 timeworn_fields_scale = vec3(1.0);
uniform vec3 timeworn_fields_offset = vec3(0.0);
// How far in front of a surface its fields are kept, in meters.
uniform float timeworn_fields_lift = 0.0;
uniform highp sampler2D timeworn_parts : hint_default_black, filter_nearest, repeat_disable;
group_uniforms;

vec4 timeworn_part_texel(int part, int texel) {
	int column = (part % TIMEWORN_PARTS_PER_ROW) * TIMEWORN_PART_TEXELS + texel;
	return texelFetch(timeworn_parts, ivec2(column, part / TIMEWORN_PARTS_PER_ROW), 0);
}

// From the part's mesh to the building as it was baked, wherever the node has moved since.
mat4 timeworn_part_matrix(int part) {
	return transpose(mat4(timeworn_part_texel(part, 0), timeworn_part_texel(part, 1),
			timeworn_part_texel(part, 2), vec4(0.0, 0.0, 0.0, 1.0)));
}

bool timeworn_part_is_gone(int part, float missing, float seed) {
	int order = int(seed) % TIMEWORN_ORDERS;
	vec4 values = timeworn_part_texel(part, 3 + order / 4);
	return missing > dot(values, vec4(equal(ivec4(order % 4), ivec4(0, 1, 2, 3))));
}

vec4 timeworn_read_fields(vec3 position, vec3 normal) {
	vec3 lifted = position + normal * timeworn_fields_lift;
	return textureLod(timeworn_fields, lifted * timeworn_fields_scale + timeworn_fields_offset, 0.0);
}

vec4 timeworn_halves(vec2 floats) {
	uvec2 bits = floatBitsToUint(floats);
	return vec4(unpackHalf2x16(bits.x), unpackHalf2x16(bits.y));
}

// 1 on a real edge, falling to 0 where its wear ends.
float timeworn_edge(vec4 across, vec4 before, vec4 past) {
	vec4 beyond = max(max(before, past), 0.0);
	vec4 squared = across * across + beyond * beyond;
	return 1.0 - min(sqrt(min(min(squared.x, squared.y), min(squared.z, squared.w))), 1.0);
}

#endif
