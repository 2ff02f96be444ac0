// Lays a flat picture on geometry that has no UVs. It depends on position and facing alone, so
// neighboring pieces line up.
//
// Define TIMEWORN_PAINTED before including it to get painted_color() and its two textures.
#ifndef TIMEWORN_PROJECTION_INCLUDED
#define TIMEWORN_PROJECTION_INCLUDED

// Faces snap to the nearest of 26 directions. This factor puts the switch at 21 degrees, which no
// common polygon has.
const float PAINTED_SNAP = 1.3;
// A face whose normal points further up or down than this is a floor or a ceiling.
const float PAINTED_FLOOR = 0.65;

// A normal under any scale, mirrored or uneven.
vec3 painted_normal(mat3 basis, vec3 normal) {
	mat3 cofactors = mat3(cross(basis[1], basis[2]), cross(basis[2], basis[0]), cross(basis[0], basis[1]));
	return normalize(cofactors * normal) * sign(dot(basis[0], cofactors[0]));
}

// The triangle's own normal, on the side of `normal`: smooth shading must not bend the picture.
// It is not of unit length.
vec3 painted_face(vec3 position, vec3 normal) {
	vec3 face = cross(dFdx(position), dFdy(position));
	return dot(face, normal) < 0.0 ? -face : face;
}

// In meters: x runs level along the face, and y down it.
vec2 painted_uv(vec3 position, vec3 face) {
	vec3 size = abs(face);
	vec3 axis = floor(face * (PAINTED_SNAP / max(max(size.x, size.y), max(size.z, 1e-30))) + 0.5);
	float level = dot(axis.xz, axis.xz);
	vec3 across = level > 0.5 ? vec3(axis.z, 0.0, -axis.x) * (level > 1.5 ? 0.70711 : 1.0) : vec3(1.0, 0.0, 0.0);
	float parts = level + axis.y * axis.y;
	vec3 down = cross(across, axis) * (parts > 2.5 ? 0.57735 : (parts > 1.5 ? 0.70711 : 1.0));
	return vec2(dot(position, across), dot(position, down));
}

#ifdef TIMEWORN_PAINTED
group_uniforms painted;
uniform sampler2D wall_texture : source_color, hint_default_white, filter_linear_mipmap_anisotropic, repeat_enable;
uniform sampler2D floor_texture : source_color, hint_default_white, filter_linear_mipmap_anisotropic, repeat_enable;
// The side of one repeat of each texture, in meters.
uniform float wall_size : hint_range(0.05, 20.0, 0.01) = 2.0;
uniform float floor_size : hint_range(0.05, 20.0, 0.01) = 2.0;
group_uniforms;

vec3 painted_color(vec3 position, vec3 normal) {
	vec3 face = painted_face(position, normal);
	vec2 uv = painted_uv(position, face);
	vec3 on_wall = texture(wall_texture, uv / wall_size).rgb;
	vec3 on_floor = texture(floor_texture, uv / floor_size).rgb;
	return abs(face.y) > PAINTED_FLOOR * length(face) ? on_floor : on_wall;
}
#endif

#endif
