// Grass with dry patches. It is duller than the vines, so that they stand out.
shader_type spatial;
render_mode specular_disabled;

uniform sampler2D noise : filter_linear_mipmap, repeat_enable;
uniform vec3 grass : source_color = vec3(0.36, 0.41, 0.26);
uniform vec3 earth : source_color = vec3(0.44, 0.44, 0.32);

varying vec2 meters;

void vertex() {
	meters = VERTEX.xz;
}

void fragment() {
	float patches = texture(noise, meters / 131.0).r;
	float tufts = texture(noise, meters / 3.1).r;
	ALBEDO = mix(grass, earth, smoothstep(0.35, 1.0, patches + 0.25 * tufts)) * (0.86 + 0.28 * tufts);
}
