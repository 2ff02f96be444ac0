// A GrassGrower's blades. The node sets all of its uniforms. The instances and the meshes are those of
// rust/core/src/grass/blades.rs.
shader_type spatial;
render_mode cull_disabled, skip_vertex_transform;

#include "blade_shape.gdshaderinc"
#include "blade_color.gdshaderinc"
#include "shelter.gdshaderinc"

varying vec3 tint;
// How much light comes through it, and how much it gleams.
varying vec2 finish;

void vertex() {
	TimewornBlade blade = timeworn_find_blade(MODEL_MATRIX, COLOR.a, INSTANCE_CUSTOM, VERTEX);
	ivec2 weather = timeworn_find_weather();
	vec2 fallen = timeworn_rain_and_snow(weather);
	if (fallen != vec2(0.0)) {
		fallen *= timeworn_shelter(weather, blade.root, vec2(0.0), false).y;
		// Snow bears most blades down.
		blade.height *= 1.0 - fallen.y * (0.85 - 0.6 * blade.own.y * blade.own.y);
	}
	TimewornBladePoint point = timeworn_shape_blade(blade, VERTEX.x, TIMEWORN_WIND_TIME);
	VERTEX = (VIEW_MATRIX * vec4(blade.root, 1.0)).xyz + mat3(VIEW_MATRIX) * point.offset / timeworn_meters_per_unit;
	NORMAL = normalize(mat3(VIEW_MATRIX) * point.normal);
	tint = timeworn_blade_color(blade, point, COLOR.rgb) * (1.0 - 0.3 * fallen.x);
	tint = mix(tint, TIMEWORN_SNOW * 0.9, timeworn_ramp(0.0, 0.5, 1.3 * fallen.y - 0.2 - 0.75 * point.along * blade.own.y));
	finish = vec2(point.along, point.along * point.along * (1.0 - 0.7 * blade.farness) * (1.0 + 2.0 * fallen.x)) * (1.0 - fallen.y);
}

void fragment() {
	// With MSAA, a sliver is shaded from outside itself.
	ALBEDO = TIMEWORN_OUTPUT(clamp(tint, 0.0, 1.0));
	// Both sides are lit alike.
	NORMAL = FRONT_FACING ? NORMAL : -NORMAL;
	ROUGHNESS = 1.0;
	SPECULAR = 0.0;
}

void light() {
	vec2 shares = clamp(finish, 0.0, 1.0);
	vec3 light = LIGHT_COLOR * ATTENUATION / PI;
	float facing = dot(NORMAL, LIGHT);
	// A blade is thin, so some light reaches whichever side is turned away.
	DIFFUSE_LIGHT += light * max(facing * 0.85 + 0.15, 0.12 * shares.x);
	float against = max(-dot(VIEW, LIGHT), 0.0);
	DIFFUSE_LIGHT += light * TIMEWORN_GLOW * against * against * against * shares.x;
	SPECULAR_LIGHT += light * TIMEWORN_GLEAM * shares.y * pow(max(dot(NORMAL, normalize(VIEW + LIGHT)), 0.0), 24.0);
}
