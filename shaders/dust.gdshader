// The dust of a fall. INSTANCE_CUSTOM is a cloud's density, its own number, and the share of its life.
shader_type spatial;
render_mode cull_disabled, depth_draw_never, diffuse_lambert_wrap, specular_disabled, skip_vertex_transform;

#include "shared.gdshaderinc"
#include "spot.gdshaderinc"

const vec3 DUST = vec3(0.36, 0.32, 0.26);

varying flat vec3 cloud;

void vertex() {
	cloud = INSTANCE_CUSTOM.xyz;
	float radius = length(MODEL_MATRIX[1].xyz);
	// It stands before its middle, so that the ground and the walls cut it where it is thin.
	vec3 middle = MODELVIEW_MATRIX[3].xyz;
	VERTEX = middle - normalize(middle) * 0.6 * radius + vec3(VERTEX.xy * 2.0 * radius, 0.0);
	NORMAL = normalize(VIEW_MATRIX[1].xyz + vec3(0.0, 0.0, 0.5));
}

void fragment() {
	vec2 place = UV * 2.0 - 1.0;
	vec2 uv = place * (0.16 - 0.05 * cloud.z) + cloud.y * vec2(7.0, 13.0);
	float billows = timeworn_noise(uv, 1.0).g;
	float above = timeworn_noise(uv - vec2(0.0, 0.018), 1.0).g;
	float inside = timeworn_ramp(1.0, 0.0, length(place));
	ALBEDO = TIMEWORN_OUTPUT(DUST * (0.9 - 0.25 * place.y + 0.9 * (billows - above)));
	ALPHA = 0.6 * cloud.x * smoothstep(0.0, 0.75, inside * (0.25 + 1.5 * billows) - 0.12 * cloud.z) * timeworn_ramp(0.2, 1.5, -VERTEX.z);
	ROUGHNESS = 1.0;
}
