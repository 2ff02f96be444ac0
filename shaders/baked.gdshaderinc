// Reads what the bake found. The layouts are those of rust/core/src/bake and asset/volume.rs.
#ifndef TIMEWORN_BAKED_INCLUDED
#define TIMEWORN_BAKED_INCLUDED

#include "shared.gdshaderinc"

const int TIMEWORN_PLASTER = 0;
const int TIMEWORN_MASONRY = 1;
const int TIMEWORN_WOOD = 2;
const int TIMEWORN_METAL = 3;
const int TIMEWORN_ROOF = 4;
const int TIMEWORN_GLASS = 5;
const int TIMEWORN_UNAGED = 6;
const int TIMEWORN_BRICK = 7;
const int TIMEWORN_CONCRETE = 8;
const int TIMEWORN_CLOTH = 9;
const int TIMEWORN_PLANT = 10;
const int TIMEWORN_PAVING = 11;
const int TIMEWORN_UNKNOWN = 12;
const int TIMEWORN_KIND_STEP = 16;
const int TIMEWORN_GRAIN_STEPS = 16;
// The period of courses is kept in this many steps between these widths in meters.
const int TIMEWORN_PERIOD_STEPS = 63;
const float TIMEWORN_LEAST_PERIOD = 0.03;
const float TIMEWORN_MOST_PERIOD = 1.5;

const int TIMEWORN_SKIN = 0;
const int TIMEWORN_CORE = 2;
const int TIMEWORN_TIMBER_FINISH = 3;
const int TIMEWORN_WEAR_STEPS = 15;

const int TIMEWORN_ORDERS = 32;
const int TIMEWORN_FLIGHT_ROW = 11;
const int TIMEWORN_RECORD_ROWS = 14;

group_uniforms set_by_timeworn;
uniform bool timeworn_baked = false;
// Crevice, exposure, drip and damp; and in the last slices, the parts' records.
#ifdef TIMEWORN_PLAIN
// A plain scene has the volume's slices side by side, since headless Godot can't save a 3D texture.
uniform highp sampler2D timeworn_fields : hint_default_black, filter_linear, repeat_disable;
uniform int timeworn_slices_across = 1;
#else
uniform highp sampler3D timeworn_fields : hint_default_black, filter_linear, repeat_disable;
#endif
// The volume's size, and the slice in which the records start.
uniform vec4 timeworn_fields_layout = vec4(4.0);
// From the building's meters to the volume's 0 to 1, and where the fields end in that.
uniform vec3 timeworn_fields_scale = vec3(1.0);
uniform vec3 timeworn_fields_offset = vec3(0.0);
uniform vec3 timeworn_fields_end = vec3(1.0);
// In the building's space.
uniform float timeworn_ground_level = 0.0;
// Of the fields, in meters.
uniform float timeworn_longest_side = 1.0;
// How far in front of a surface its fields are kept, in meters.
uniform float timeworn_fields_lift = 0.0;
group_uniforms;

struct TimewornMarks {
	int part;
	// The block whose loss bares the wall here, when a pane shatters, or the first part to go.
	// On a heap, the node that says whether the face shows.
	int other;
	int finish;
	bool is_rubble;
	bool is_heap;
	// Whether CUSTOM0 holds a point in place of edges: its own if it is added, else the one that it stands for from afar.
	bool has_point;
	// For the fragment: the kind with its grain, then the own number, which is odd on a broad face, then the finish with 4 for rubble.
	int surface;
	// What the user's volumes do to the wear, from -1 to 1.
	float wear;
};

TimewornMarks timeworn_read_marks(vec2 floats) {
	ivec2 bits = floatBitsToInt(floats);
	return TimewornMarks(bits.x & 65535, bits.y & 65535, (bits.x >> 24) & 3, ((bits.x >> 26) & 1) == 1, ((bits.x >> 27) & 1) == 1, ((bits.x >> 28) & 1) == 1,
			((bits.y >> 16) & 255) | ((bits.x >> 8) & 0x7ff00), float(((bits.y >> 24) & 31) - TIMEWORN_WEAR_STEPS) / float(TIMEWORN_WEAR_STEPS));
}

bool timeworn_is_glass(TimewornMarks marks) {
	return marks.surface % TIMEWORN_KIND_STEP == TIMEWORN_GLASS;
}

#ifdef TIMEWORN_PLAIN
ivec2 timeworn_slice_corner(int slice) {
	return ivec2(slice % timeworn_slices_across, slice / timeworn_slices_across) * ivec2(timeworn_fields_layout.xy);
}
#endif

// Where a texel of the records is. Floats divide much faster than integers.
ivec3 timeworn_texel_place(int number) {
	vec2 size = timeworn_fields_layout.xy;
	float texel = float(number);
	float line = floor((float(number & ~3) + 2.0) / size.x);
	float slice = floor((line + 0.5) / size.y);
	return ivec3(vec3(texel - line * size.x, line - slice * size.y, slice + timeworn_fields_layout.w));
}

// Where one row of four floats of a part's record starts.
ivec3 timeworn_record_place(int part, int row) {
	return timeworn_texel_place((part * TIMEWORN_RECORD_ROWS + row) * 4);
}

vec4 timeworn_record_texel(ivec3 place, int column) {
#ifdef TIMEWORN_PLAIN
	return texelFetch(timeworn_fields, timeworn_slice_corner(place.z) + place.xy + ivec2(column, 0), 0);
#else
	return texelFetch(timeworn_fields, place + ivec3(column, 0, 0), 0);
#endif
}

float timeworn_record_float(ivec3 place, int column) {
	return timeworn_float(timeworn_record_texel(place, column));
}

vec4 timeworn_row_at(ivec3 place) {
	return vec4(timeworn_record_float(place, 0), timeworn_record_float(place, 1), timeworn_record_float(place, 2), timeworn_record_float(place, 3));
}

vec4 timeworn_record_row(int part, int row) {
	return timeworn_row_at(timeworn_record_place(part, row));
}

// From the part's mesh to the building as it was baked, wherever the node has moved since.
mat4 timeworn_part_matrix(int part) {
	return transpose(mat4(timeworn_record_row(part, 0), timeworn_record_row(part, 1),
			timeworn_record_row(part, 2), vec4(0.0, 0.0, 0.0, 1.0)));
}

// The value of `missing` past which the part is gone.
float timeworn_break_value(int part, float seed) {
	int order = int(seed) % TIMEWORN_ORDERS;
	return timeworn_record_float(timeworn_record_place(part, 3 + order / 4), order % 4);
}

#ifdef TIMEWORN_PLAIN
vec4 timeworn_read_slice(vec2 voxel, int slice) {
	return textureLod(timeworn_fields, (vec2(timeworn_slice_corner(slice)) + voxel + 0.5) / vec2(textureSize(timeworn_fields, 0)), 0.0);
}
#endif

vec3 timeworn_fields_place(vec3 position, vec3 normal) {
	return min((position + normal * timeworn_fields_lift) * timeworn_fields_scale + timeworn_fields_offset, timeworn_fields_end);
}

vec4 timeworn_read_volume(vec3 at) {
#ifdef TIMEWORN_PLAIN
	vec3 voxel = max(at * timeworn_fields_layout.xyz - 0.5, 0.0);
	return mix(timeworn_read_slice(voxel.xy, int(voxel.z)), timeworn_read_slice(voxel.xy, int(voxel.z) + 1), fract(voxel.z));
#else
	return textureLod(timeworn_fields, at, 0.0);
#endif
}

vec4 timeworn_read_fields(vec3 position, vec3 normal) {
	return timeworn_read_volume(timeworn_fields_place(position, normal));
}

// The soot, whose slices follow the fields' with a quarter of them in each channel; and the share of the height.
vec2 timeworn_read_soot(vec3 position, vec3 normal) {
	vec3 at = timeworn_fields_place(position, normal);
	float slices = floor(timeworn_fields_end.z * timeworn_fields_layout.z + 1.0);
	float depth = timeworn_fields_layout.w - slices - 1.0;
	float slice = max(at.z * timeworn_fields_layout.z - 0.5, 0.0);
	float quarter = min(floor(slice / depth), 3.0);
	vec4 soot = timeworn_read_volume(vec3(at.xy, (slices + slice - quarter * depth + 0.5) / timeworn_fields_layout.z));
	return vec2(soot[int(quarter)], at.y / timeworn_fields_end.y);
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
