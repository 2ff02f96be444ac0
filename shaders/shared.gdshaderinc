// The one texture that all buildings share: the noise in layer 0, and the table of looks in the others.
// rust/extension/src/assets/shared_texture.rs fills it.
#ifndef TIMEWORN_SHARED_INCLUDED
#define TIMEWORN_SHARED_INCLUDED

const float TIMEWORN_SHARED_PIXELS = 512.0;

group_uniforms set_by_timeworn;
#ifdef TIMEWORN_PLAIN
// A plain scene has only the noise, since headless Godot can't save a texture array.
uniform sampler2D timeworn_shared : hint_default_white, filter_linear_mipmap, repeat_enable;
#define TIMEWORN_NOISE_AT(uv) (uv)
#else
uniform highp sampler2DArray timeworn_shared : hint_default_white, filter_linear_mipmap, repeat_enable;
#define TIMEWORN_NOISE_AT(uv) vec3(uv, 0.0)
#endif
group_uniforms;

// A texel's four bytes as one float.
float timeworn_float(vec4 texel) {
	return uintBitsToFloat(packUnorm4x8(texel));
}

#ifndef TIMEWORN_PLAIN
// There are four to an address.
int timeworn_word(int at) {
	return int(packUnorm4x8(texelFetch(timeworn_shared, ivec3(at & 511, (at >> 9) & 511, (at >> 18) + 1), 0)));
}
#endif

vec4 timeworn_noise(vec2 uv, float level) {
	return textureLod(timeworn_shared, TIMEWORN_NOISE_AT(uv), level);
}

#endif
