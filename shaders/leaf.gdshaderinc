// A card of ivy, grass, weed or blossom.
#ifndef TIMEWORN_LEAF_INCLUDED
#define TIMEWORN_LEAF_INCLUDED

#include "growth.gdshaderinc"

const int TIMEWORN_COLUMNS = 8;
const int TIMEWORN_SICK_COLUMN = 4;
const int TIMEWORN_WEED_COLUMN = 6;
const int TIMEWORN_BLOSSOM_COLUMN = 7;
const int TIMEWORN_NATIVE_ROW = 3;
const int TIMEWORN_COLUMN_STEP = 32;
// A leaf opens to half its size over the first of these, in meters of growth, and fills out by the second.
const vec2 TIMEWORN_UNFOLDING = vec2(0.1, 0.38);
// A cell is never read at fewer pixels than this, or far leaves would fade and columns would mix.
const float TIMEWORN_LEAST_PIXELS = 8.0;
// What each land, and sickness, does to grass and weeds.
const vec3 TIMEWORN_WEED_TINTS[5] = {
	vec3(1.0), vec3(0.55, 0.75, 0.8), vec3(2.4, 1.45, 1.35), vec3(1.3, 1.15, 2.2), vec3(0.85, 0.62, 1.3)
};
const vec3 TIMEWORN_YOUNG = vec3(1.4, 1.32, 0.95);
const vec3 TIMEWORN_SUNLIT = vec3(1.4, 1.3, 1.05);
const vec3 TIMEWORN_DRY = vec3(1.45, 0.78, 0.9);
const vec3 TIMEWORN_DULL = vec3(0.55, 0.62, 0.72);
const vec3 TIMEWORN_SHADED = vec3(0.36, 0.43, 0.46);
// Sick ivy blackens and shrivels in patches.
const vec3 TIMEWORN_BLIGHTED = vec3(0.24, 0.18, 0.3);
const float TIMEWORN_SHRIVELED = 0.7;
// The color of a dead leaf, at a brightness of 1.
const vec3 TIMEWORN_DEAD = vec3(1.15, 0.76, 0.44);

group_uniforms set_by_timeworn;
uniform sampler2D timeworn_leaf_picture : source_color, filter_linear_mipmap, repeat_disable;
group_uniforms;

float timeworn_ripeness(TimewornSprig sprig) {
	float span = min(TIMEWORN_UNFOLDING.y, TIMEWORN_FULLY_GROWN - sprig.fold.w + 0.05);
	return timeworn_ramp(0.0, span, sprig.age);
}

// 0 to 1, in patches of about half a meter.
float timeworn_blight(vec3 position) {
	vec3 waves = sin(position * vec3(5.3, 4.1, 4.7) + 1.7 * sin(position.yzx * vec3(2.9, 3.3, 2.3)));
	return timeworn_ramp(-0.25, 0.45, waves.x + waves.y + waves.z + 1.2 * (timeworn_hash(position.xy + position.z) - 0.5));
}

// Gives the corner's place from its pivot. `along` is 0 at the card's base and 1 at its tip.
vec3 timeworn_unfold_leaf(TimewornSprig sprig, bool is_ivy, float along, inout vec3 normal, float time) {
	float ripeness = timeworn_ripeness(sprig);
	float open = max(timeworn_ramp(0.0, TIMEWORN_UNFOLDING.x, sprig.age), ripeness) * mix(0.5, 1.0, ripeness);
	// By area, so that the leaves cover as much at every distance.
	float scale = sqrt(mix(1.0, sprig.link.w * sprig.link.w, sprig.farness));
	float own = timeworn_hash(sprig.pivot.xy + sprig.pivot.z);
	float breeze = length(sprig.wind);
	float flutter = breeze * (0.25 + sprig.gust) * sin(time * (5.0 + 4.0 * own) + own * 40.0);
	// Ivy only lifts off its wall, and weeds bow.
	vec3 push = is_ivy ? normal * 0.14 * (flutter + breeze * sprig.gust) : sprig.wind * 0.2 * sprig.gust + normal * 0.08 * flutter;
	normal = normalize(normal + vec3(0.0, 0.3 * flutter, 0.0));
	return (sprig.fold.xyz + sprig.link.xyz * (scale - 1.0) + push * along * length(sprig.link.xyz) * min(scale, 1.0)) * open * sprig.size;
}

// `tints` is youth, shade and sun. `health` is the column of the land, or the sick one.
vec3 timeworn_leaf_tint(TimewornSprig sprig, vec3 tints, int column, int health, float along, vec3 normal) {
	vec3 tint = mix(TIMEWORN_DULL, TIMEWORN_SUNLIT, tints.b);
	tint *= mix(vec3(1.0), TIMEWORN_YOUNG, max(tints.r, 0.7 * (1.0 - timeworn_ripeness(sprig))));
	tint *= mix(vec3(1.0), TIMEWORN_SHADED, tints.g * timeworn_ramp(0.3, 1.3, sprig.age));
	// In flat ambient light too, a leaf that faces the sky is the brighter one.
	tint *= 0.8 + 0.5 * normal.y;
	// Some stretches of a plant are drier than others.
	float dry = timeworn_blight(0.3 * sprig.pivot) * timeworn_hash(7.0 * sprig.pivot.xz + sprig.pivot.y);
	tint *= column == TIMEWORN_BLOSSOM_COLUMN ? vec3(1.0) : mix(vec3(0.92), TIMEWORN_DRY, dry * dry);
	// Its base lies under other leaves.
	if (column == 0) {
		return tint * (0.75 + 0.45 * along);
	}
	return column == TIMEWORN_BLOSSOM_COLUMN ? tint : tint * TIMEWORN_WEED_TINTS[health] * (0.5 + 0.45 * along);
}

// How far it has died: old ivy in a few large patches, and all in a fire.
float timeworn_death(TimewornSprig sprig, bool is_ivy, float burn) {
	float own = timeworn_hash(5.0 * sprig.pivot.xy + sprig.pivot.z);
	vec3 waves = sin(sprig.pivot * vec3(1.9, 0.8, 1.7) + 1.3 * sin(sprig.pivot.yzx * vec3(1.1, 1.5, 1.3)));
	float old = timeworn_ramp(1.0, 1.35, waves.x + waves.y + waves.z + 0.9 * (own - 0.5)) * timeworn_ramp(2.0, 2.8, sprig.age + sprig.fold.w);
	return max(is_ivy ? old : 0.0, timeworn_ramp(0.0, 0.2, burn - 0.05 - 0.2 * own));
}

// Its cells are square, so its shape tells.
int timeworn_leaf_rows() {
	vec2 size = vec2(textureSize(timeworn_leaf_picture, 0));
	return max(int(float(TIMEWORN_COLUMNS) * size.y / size.x + 0.5), 1);
}

// Dry and cold land have their own weeds and grass, if the picture has a row for those. `cell` is a column and a row.
ivec2 timeworn_native_cell(ivec2 cell, int land) {
	bool is_weed = cell.x == TIMEWORN_WEED_COLUMN;
	if (land < 2 || !is_weed && cell.x != TIMEWORN_WEED_COLUMN - 1 || timeworn_leaf_rows() <= TIMEWORN_NATIVE_ROW) {
		return cell;
	}
	return ivec2(4 * (land - 2) + (is_weed ? cell.y : 3), TIMEWORN_NATIVE_ROW);
}

// From a card's own UV to the picture's.
vec2 timeworn_leaf_uv(vec2 uv, int column, int row) {
	int rows = timeworn_leaf_rows();
	return (vec2(float(column), float(row % rows)) + 0.01 + uv * 0.98) / vec2(float(TIMEWORN_COLUMNS), float(rows));
}

// `right` and `below` are the steps of `uv` from pixel to pixel.
vec4 timeworn_read_leaf(vec2 uv, vec2 right, vec2 below) {
	vec2 size = vec2(textureSize(timeworn_leaf_picture, 0));
	float pixels = sqrt(length(right * size) * length(below * size));
	float most = max(size.x / float(TIMEWORN_COLUMNS) / TIMEWORN_LEAST_PIXELS, 1.0);
	vec4 leaf = textureLod(timeworn_leaf_picture, uv, log2(clamp(pixels, 1.0, most)));
	return vec4(TIMEWORN_LINEAR(leaf.rgb), leaf.a);
}

#endif
