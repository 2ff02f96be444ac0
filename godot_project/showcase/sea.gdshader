// Opaque water. UV.y is 0 on the open sea, and 1 at a coast.
shader_type spatial;

uniform vec3 deep : source_color = vec3(0.09, 0.27, 0.38);
uniform vec3 shallow : source_color = vec3(0.3, 0.58, 0.56);
uniform sampler2D ripples : filter_linear_mipmap, repeat_enable;

varying vec2 place;

void vertex() {
	place = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xz;
}

void fragment() {
	vec2 slope = texture(ripples, place * 0.021 + TIME * vec2(0.008, 0.003)).xy - 0.5;
	slope += texture(ripples, place.yx * vec2(0.083, 0.059) - TIME * vec2(0.004, 0.019)).yx - 0.5;
	slope *= 3.0;
	float near = clamp(UV.y, 0.0, 1.0);
	float surf = sin(near * 26.0 - TIME * 1.1 + slope.x * 0.9) * 0.06;
	float foam = smoothstep(0.84, 0.9, near + surf + slope.y * 0.015);
	ALBEDO = mix(mix(deep, shallow, smoothstep(0.0, 0.95, near)), vec3(0.85), foam * 0.8);
	NORMAL = normalize(mat3(VIEW_MATRIX) * vec3(slope.x * 0.06, 1.0, slope.y * 0.06));
	ROUGHNESS = mix(0.22, 0.9, foam);
}
