// Paints floor and wall textures on geometry that has no UVs. Under an AgedBuilding it ages.
shader_type spatial;

#define TIMEWORN_PAINTED
#include "painted_projection.gdshaderinc"

uniform vec4 albedo_color : source_color = vec4(1.0);
uniform float roughness : hint_range(0.0, 1.0) = 1.0;
// For things that move: the textures stay on the mesh, and no longer line up with its neighbors.
uniform bool local_projection = false;

varying vec3 position;
varying vec3 normal;

void vertex() {
	position = local_projection ? VERTEX : (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
	normal = local_projection ? NORMAL : painted_normal(mat3(MODEL_MATRIX), NORMAL);
}

void fragment() {
	ALBEDO = albedo_color.rgb * painted_color(position, normal);
	ROUGHNESS = roughness;
}
