// Cobbles and two pavements along X, which the grass takes back toward the street's end.
shader_type spatial;

const vec2 COBBLE = vec2(0.19, 0.27);
const vec2 FLAG = vec2(0.9, 0.62);
const float CURB = 3.3;

uniform sampler2D mottling : filter_linear_mipmap, repeat_enable;
// How far the weeds have taken it, from -1 (black) to 1.
uniform sampler2D wildness : repeat_disable;
// In meters.
uniform float half_width = 7.0;

varying vec2 place;

float dice(vec2 cell) {
	return fract(sin(dot(cell, vec2(12.99, 78.23))) * 4375.85);
}

void vertex() {
	place = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xz;
}

void fragment() {
	float broad = texture(mottling, place / 37.0).r;
	float fine = texture(mottling, place / 4.3).r;
	bool is_pavement = abs(place.y) > CURB;
	vec2 size = is_pavement ? FLAG : COBBLE;
	vec2 at = vec2(place.x, abs(place.y) - CURB) / size + (fine - 0.5) * (is_pavement ? 0.03 : 0.35);
	at += is_pavement ? vec2(dice(floor(at.yy)), 0.0) : vec2(0.0, dice(floor(at.xx)));
	vec2 inside = min(fract(at), 1.0 - fract(at)) * size;
	float blur = length(fwidth(place));
	float detail = 1.0 - smoothstep(0.1, 0.7, blur);
	float joint = mix(0.2, 1.0 - smoothstep(0.004, (is_pavement ? 0.015 : 0.035) + blur * 0.5, min(inside.x, inside.y)), detail);
	float own = mix(0.5, dice(floor(at) + sign(place.y)), detail);
	vec3 stone = mix(vec3(0.17, 0.16, 0.155), vec3(0.27, 0.235, 0.19), own) * (0.7 + 0.6 * broad) * (is_pavement ? 1.45 : 1.0);
	stone *= 1.0 - 0.55 * smoothstep(0.3, 0.0, abs(CURB - abs(place.y) - 0.08)) * float(!is_pavement);

	float wild = texture(wildness, UV).r * 2.0 - 1.0 + (fine - 0.5) * 0.7 + (own - 0.5) * 0.3;
	vec3 earth = mix(vec3(0.06, 0.052, 0.042), vec3(0.06, 0.1, 0.025), smoothstep(0.1, 0.4, wild));
	vec3 color = mix(stone, earth, max(joint, 0.75 * smoothstep(0.66, 0.8, wild)));
	ALBEDO = OUTPUT_IS_SRGB ? pow(color, vec3(1.0 / 2.2)) : color;
	ROUGHNESS = 0.85;
	SPECULAR = 0.2;
	ALPHA = min(0.8 - wild, half_width - abs(place.y) - fine) + 0.5;
	ALPHA_SCISSOR_THRESHOLD = 0.5;
}
