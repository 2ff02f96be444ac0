// For an export: draws a mesh flat, at the places in CUSTOM3, and shows one thing about it in each pass.
// rust/core/src/shading/flatten.rs puts this into a copy of a shader, and rust/core/src/export reads the pictures.
#ifndef TIMEWORN_FLATTEN_INCLUDED
#define TIMEWORN_FLATTEN_INCLUDED

const int TIMEWORN_READOUT_PASS = 0;
const int TIMEWORN_MASK_PASS = 1;
const int TIMEWORN_COLOR_PASS = 2;
const int TIMEWORN_NORMAL_PASS = 3;
const int TIMEWORN_ORM_PASS = 4;
const int TIMEWORN_EMISSION_PASS = 5;
// A vertex's row of the readout is this many pixels long.
const int TIMEWORN_READOUT_ROW = 16;
// Digits start at this level, since renderers are least exact near black.
const float TIMEWORN_DIGIT_FLOOR = 0.25;

uniform int timeworn_pass = 0;
// The camera is in the middle of a cube of this side, which holds the mesh.
uniform float timeworn_readout_range = 1.0;

// What ALBEDO must be for the picture to have these numbers.
vec3 timeworn_as_numbers(vec3 numbers, bool is_srgb) {
	vec3 curve = pow((max(numbers, 0.0) + 0.055) / 1.055, vec3(2.4));
	return is_srgb ? numbers : mix(curve, numbers / 12.92, lessThan(numbers, vec3(0.04045)));
}

// `shares` are from -0.4 to 0.4. Each digit is 16 times finer than the last.
vec3 timeworn_digit(vec3 shares, int place) {
	return mix(vec3(TIMEWORN_DIGIT_FLOOR), vec3(1.0), fract((shares + 0.5) * float(1 << (4 * place))));
}

// Its last two pixels are the flags and the color.
vec3 timeworn_readout(int pixel, vec3 position, vec3 normal, vec3 uv_and_alpha) {
	if (pixel < 5) {
		return timeworn_digit(position / timeworn_readout_range, pixel);
	}
	return pixel < 7 ? timeworn_digit(0.4 * normal, pixel - 5) : timeworn_digit(0.4 * clamp(uv_and_alpha, 0.0, 1.0), pixel - 7);
}

#endif
