// Everything that a VineGrower draws, in one pass. The node sets all of its uniforms. The vertex layout
// is that of rust/core/src/vine/mesh.
shader_type spatial;
render_mode cull_disabled, diffuse_lambert;

#include "leaf.gdshaderinc"
#include "bark.gdshaderinc"

// What a leaf's color is multiplied by, or the state of wood.
varying vec3 tint;
varying flat int code;
// How far it is dead, burnt, wet and snowed on.
varying vec4 state;

void vertex() {
	TimewornLook look = timeworn_unpack(TIMEWORN_PACKED_LOOK);
	TimewornSprig sprig = timeworn_find_sprig(VERTEX, CUSTOM0, CUSTOM1, timeworn_grown_for(UV2.y, look.seed, CUSTOM2.xy, TIMEWORN_STAGE(look), TIMEWORN_DAMAGE_ADDRESS),
			MODEL_MATRIX, MAIN_CAM_INV_VIEW_MATRIX[3].xyz, TIMEWORN_WIND_TIME);
	bool is_sick = timeworn_is_sick(sprig.pivot, look.stain);
	code = int(COLOR.a * 255.0 + 0.5);
	VERTEX = sprig.pivot + UV2.x * timeworn_swing(sprig, TIMEWORN_WIND_TIME);
	ivec2 weather = timeworn_find_weather();
	state = vec4(0.0, timeworn_ramp(0.3, 0.9, look.burn), timeworn_rain_and_snow(weather));
	float cold = 0.0;
	if (state.zw != vec2(0.0)) {
		vec3 shelter = timeworn_shelter(weather, (MODEL_MATRIX * vec4(sprig.pivot, 1.0)).xyz, vec2(0.0), false);
		state.zw *= 0.3 * shelter.x + 0.7 * shelter.y;
		cold = 0.45 * timeworn_rain_and_snow(weather).y;
		// It lies in caps, on the top of each mass.
		state.w *= 0.32 + 0.6 * NORMAL.y + 0.34 * timeworn_blight(vec3(0.5, 1.3, 0.5) * sprig.pivot) - 0.3 * (COLOR.g + 1.0 - UV.y);
	}
	if (code == TIMEWORN_TIMBER_CODE) {
		VERTEX *= float(sprig.age > 0.0);
		tint = vec3(COLOR.r, 0.0, 0.0);
	} else if (code == TIMEWORN_STEM_CODE) {
		VERTEX += timeworn_extend_stem(sprig);
		tint = vec3(timeworn_ramp(0.1, 0.35, COLOR.r * timeworn_girth(sprig)), float(is_sick), 0.0);
	} else {
		int column = code / TIMEWORN_COLUMN_STEP;
		int health = is_sick ? TIMEWORN_SICK_COLUMN : int(look.land);
		vec3 normal = NORMAL;
		float blight = is_sick && column != TIMEWORN_BLOSSOM_COLUMN ? timeworn_blight(sprig.pivot) : 0.0;
		// Frost browns the weeds, and dulls the ivy.
		state.x = max(timeworn_death(sprig, column == 0, look.burn), column == 0 ? 1.3 * cold : 1.7 * cold);
		// Many dead leaves have dropped, which shows the wood.
		sprig.size *= mix(1.0, 0.8, state.x) * step(0.3 * state.x + 0.5 * state.y, timeworn_hash(11.0 * sprig.pivot.zy + sprig.pivot.x));
		VERTEX += timeworn_unfold_leaf(sprig, column == 0, 1.0 - UV.y, normal, TIMEWORN_WIND_TIME) * mix(1.0, TIMEWORN_SHRIVELED, blight);
		NORMAL = normal;
		ivec2 cell = timeworn_native_cell(ivec2(column == 0 ? health : column, code % TIMEWORN_COLUMN_STEP), int(look.land));
		tint = timeworn_leaf_tint(sprig, COLOR.rgb, column, cell.y == TIMEWORN_NATIVE_ROW && !is_sick ? 0 : health, 1.0 - UV.y, normal) * mix(vec3(1.0), TIMEWORN_BLIGHTED, blight);
		UV = timeworn_leaf_uv(UV, cell.x, cell.y);
	}
}

void fragment() {
	vec2 right = dFdx(UV);
	vec2 below = dFdy(UV);
	vec4 color = vec4(1.0);
	if (code >= TIMEWORN_STEM_CODE) {
		color.rgb = timeworn_wood_color(UV, right, below, code == TIMEWORN_TIMBER_CODE, tint.xy);
	} else {
		// With MSAA, a sliver of a card is shaded from outside itself.
		color = timeworn_read_leaf(UV, right, below) * vec4(clamp(tint, 0.0, 4.0), 1.0);
	}
	vec4 shares = clamp(state, 0.0, 1.0);
	float snow = code >= TIMEWORN_STEM_CODE ? 0.0 : 0.2 * shares.w + 0.75 * timeworn_ramp(0.38, 0.6, shares.w) * (1.0 - 0.2 * shares.w);
	color.rgb = mix(color.rgb, TIMEWORN_DEAD * timeworn_luma(color.rgb), shares.x) * (1.0 - 0.75 * shares.y) * (1.0 - 0.3 * shares.z);
	ALBEDO = TIMEWORN_OUTPUT(mix(color.rgb, TIMEWORN_SNOW, snow));
	ALPHA = color.a;
	ALPHA_SCISSOR_THRESHOLD = 0.45;
	// A card is lit as part of its mass, from whichever side it is seen.
	NORMAL = FRONT_FACING ? NORMAL : -NORMAL;
	ROUGHNESS = 0.9 - 0.58 * shares.z;
	SPECULAR = 0.1 + 0.3 * shares.z;
	BACKLIGHT = code >= TIMEWORN_STEM_CODE ? vec3(0.0) : vec3(0.36, 0.42, 0.16) * (1.0 - max(snow, shares.x));
}
