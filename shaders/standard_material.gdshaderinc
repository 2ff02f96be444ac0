// The declarations with which building.gdshader draws a StandardMaterial3D or an ORMMaterial3D.
// rust/core/src/shading sets the STANDARD_ defines, and the uniforms have the names of the properties.
#ifndef TIMEWORN_STANDARD_MATERIAL_INCLUDED
#define TIMEWORN_STANDARD_MATERIAL_INCLUDED

uniform vec4 albedo_color : source_color = vec4(1.0);
uniform float roughness : hint_range(0.0, 1.0) = 1.0;
uniform float metallic : hint_range(0.0, 1.0) = 0.0;
uniform float metallic_specular : hint_range(0.0, 1.0) = 0.5;
uniform vec3 uv1_scale = vec3(1.0);
uniform vec3 uv1_offset = vec3(0.0);

#ifdef STANDARD_UNIFORMS
STANDARD_UNIFORMS
#endif
#ifdef STANDARD_OWN_ALBEDO
uniform sampler2D albedo_texture : source_color, hint_default_white, filter_linear_mipmap, repeat_enable;
#define STANDARD_ALBEDO_MAP texture(albedo_texture, standard_uv_1)
#endif

#ifdef STANDARD_TANGENT_SPACE
// A vertex in a space that textures are cast in, and what takes a direction there back to the mesh.
struct StandardSpace {
	vec3 place;
	vec3 facing;
	mat3 back;
};

vec3 standard_shares(vec3 facing, float sharpness) {
	vec3 weights = pow(abs(facing), vec3(sharpness));
	return weights / (weights.x + weights.y + weights.z);
}
#endif
#ifdef STANDARD_CAST_1
varying vec3 standard_place_1;
varying vec3 standard_weights_1;
#endif
#ifdef STANDARD_CAST_2
varying vec3 standard_place_2;
varying vec3 standard_weights_2;
#endif

#ifdef STANDARD_HEIGHT
// From 0 at the face to 1 at the deepest. `right` and `below` are the steps of the UV from pixel to pixel.
float standard_depth(vec2 uv, vec2 right, vec2 below) {
	return 0.5 + (0.5 - STANDARD_HEIGHT_AT(uv).r) * STANDARD_HEIGHT.z;
}

// The UV that is seen through `uv`. `view` points to the eye, in tangent space.
vec2 standard_parallax(vec2 uv, vec3 view) {
	vec2 right = dFdx(uv);
	vec2 below = dFdy(uv);
	vec2 deepest = view.xy * heightmap_scale * 0.01;
	float depth = standard_depth(uv, right, below);
#ifdef STANDARD_DEEP_HEIGHT
	float layer = 1.0 / mix(heightmap_max_layers, heightmap_min_layers, abs(view.z));
	float reached = 0.0;
	for (; reached < depth; reached += layer) {
		uv -= deepest * layer;
		depth = standard_depth(uv, right, below);
	}
	// The ray met the relief between its last two steps.
	float under = depth - reached;
	float over = standard_depth(uv + deepest * layer, right, below) - (reached - layer);
	return uv + deepest * layer * under / (under - over);
#else
	return uv - deepest * depth;
#endif
}
#endif

#if defined(STANDARD_REFRACTION) || defined(STANDARD_PROXIMITY_FADE)
uniform sampler2D standard_depths : hint_depth_texture, repeat_disable, filter_nearest;

// The view-space z of what a depth stands for. Compatibility, whose output is sRGB, has depths from -1.
float standard_behind(vec2 pixel, float depth, mat4 to_view, bool is_compatibility) {
	vec4 point = to_view * vec4(pixel * 2.0 - 1.0, is_compatibility ? depth * 2.0 - 1.0 : depth, 1.0);
	return point.z / point.w;
}
#endif
#ifdef STANDARD_REFRACTION
uniform sampler2D standard_screen : hint_screen_texture, repeat_disable, filter_linear_mipmap;
#endif

#endif
