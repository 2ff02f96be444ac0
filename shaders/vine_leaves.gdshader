// The leaves of a VineGrower, which sets all of its uniforms.
shader_type spatial;
render_mode cull_disabled, diffuse_lambert;

#include "vine.gdshaderinc"

const int TIMEWORN_COLUMNS = 8;
const int TIMEWORN_SICK_COLUMN = 4;
const int TIMEWORN_BLOSSOM_COLUMN = 7;
const int TIMEWORN_COLUMN_STEP = 32;
// A leaf opens to half its size over the first of these, in meters of growth, and fills out by the second.
const vec2 UNFOLDING = vec2(0.1, 0.38);
// A cell is never read at fewer pixels than this, or far leaves would fade and columns would mix.
const float LEAST_PIXELS = 8.0;
// What each land, and sickness, does to grass and weeds.
const vec3 WEED_TINTS[5] = {
	vec3(1.0), vec3(0.55, 0.75, 0.8), vec3(2.0, 1.45, 1.2), vec3(1.25, 1.2, 2.4), vec3(0.85, 0.62, 1.3)
};
const vec3 YOUNG = vec3(1.4, 1.32, 0.95);
const vec3 SUNLIT = vec3(1.4, 1.3, 1.05);
const vec3 DULL = vec3(0.55, 0.62, 0.72);
const vec3 SHADED = vec3(0.45, 0.52, 0.55);

uniform sampler2D timeworn_leaf_picture : source_color, filter_linear_mipmap, repeat_disable;

varying vec3 tint;

void vertex() {
	TimewornLook look = timeworn_unpack(TIMEWORN_PACKED_LOOK);
	vec3 stalk = VERTEX - CUSTOM0.xyz;
	vec3 placed = (MODEL_MATRIX * vec4(stalk, 1.0)).xyz;
	float age = timeworn_grown_for(UV2.y, look.seed) - CUSTOM0.w;
	float ripeness = timeworn_ramp(0.0, min(UNFOLDING.y, TIMEWORN_FULLY_GROWN - CUSTOM0.w + 0.05), age);
	float open = max(timeworn_ramp(0.0, UNFOLDING.x, age), ripeness) * mix(0.5, 1.0, ripeness);
	float far = timeworn_farness(placed, MAIN_CAM_INV_VIEW_MATRIX[3].xyz);
	// By area, so that the leaves cover as much at every distance.
	float scale = sqrt(mix(1.0, CUSTOM1.w * CUSTOM1.w, far));
	vec3 card = (CUSTOM0.xyz + CUSTOM1.xyz * (scale - 1.0)) * open;

	int code = int(COLOR.a * 255.0 + 0.5);
	int column = code / TIMEWORN_COLUMN_STEP;
	vec3 wind = timeworn_local_wind(MODEL_MATRIX);
	float gust = timeworn_gust(placed * timeworn_meters_per_unit, TIMEWORN_WIND_TIME);
	float own = timeworn_hash(stalk.xy + stalk.z);
	float flutter = length(wind) * (0.25 + gust) * sin(TIMEWORN_WIND_TIME * (5.0 + 4.0 * own) + own * 40.0);
	float limp = (1.0 - UV.y) * length(CUSTOM1.xyz) * open * min(scale, 1.0);
	VERTEX = stalk + card + UV2.x * timeworn_swing(wind, stalk, gust, TIMEWORN_WIND_TIME);
	VERTEX += limp * (column == 0 ? NORMAL * 0.14 * (flutter + length(wind) * gust) : wind * 0.2 * gust + NORMAL * 0.08 * flutter);
	NORMAL = normalize(NORMAL + vec3(0.0, 0.3 * flutter, 0.0));

	int health = timeworn_is_sick(stalk, look.stain) ? TIMEWORN_SICK_COLUMN : int(look.land);
	tint = mix(DULL, SUNLIT, COLOR.b);
	tint *= mix(vec3(1.0), YOUNG, max(COLOR.r, 0.7 * (1.0 - ripeness)));
	tint *= mix(vec3(1.0), SHADED, COLOR.g * timeworn_ramp(0.3, 1.3, age));
	// In flat ambient light too, a leaf that faces the sky is the brighter one.
	tint *= 0.8 + 0.5 * NORMAL.y;
	if (column == 0) {
		// Its base lies under the leaves above it.
		tint *= 1.2 - 0.45 * UV.y;
		column = health;
	} else if (column != TIMEWORN_BLOSSOM_COLUMN) {
		tint *= WEED_TINTS[health] * (0.95 - 0.45 * UV.y);
	}
	vec2 size = vec2(textureSize(timeworn_leaf_picture, 0));
	int rows = max(int(float(TIMEWORN_COLUMNS) * size.y / size.x + 0.5), 1);
	vec2 cell = vec2(float(column), float(code % TIMEWORN_COLUMN_STEP % rows));
	UV = (cell + 0.01 + UV * 0.98) / vec2(float(TIMEWORN_COLUMNS), float(rows));
}

void fragment() {
	vec2 size = vec2(textureSize(timeworn_leaf_picture, 0));
	float pixels = sqrt(length(dFdx(UV * size)) * length(dFdy(UV * size)));
	vec4 leaf = textureLod(timeworn_leaf_picture, UV, log2(clamp(pixels, 1.0, size.x / float(TIMEWORN_COLUMNS) / LEAST_PIXELS)));
	ALBEDO = TIMEWORN_OUTPUT(TIMEWORN_LINEAR(leaf.rgb) * tint);
	ALPHA = leaf.a;
	ALPHA_SCISSOR_THRESHOLD = 0.45;
	// A card is lit as part of its mass, from whichever side it is seen.
	NORMAL = FRONT_FACING ? NORMAL : -NORMAL;
	ROUGHNESS = 0.9;
	SPECULAR = 0.1;
	BACKLIGHT = vec3(0.36, 0.42, 0.16);
}
