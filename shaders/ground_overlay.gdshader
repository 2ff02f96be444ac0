// Drawn over a TimewornWorld's `grounds` while it rains or snow lies.
shader_type spatial;

#include "ground.gdshaderinc"

void fragment() {
	TimewornCoat coat = TIMEWORN_COAT;
	ALBEDO = TIMEWORN_OUTPUT(coat.color.rgb);
	ALPHA = coat.color.a;
	ROUGHNESS = coat.roughness;
	SPECULAR = 0.6 - 0.45 * coat.roughness;
	NORMAL = normalize(NORMAL + mat3(VIEW_MATRIX) * coat.tilt);
}
