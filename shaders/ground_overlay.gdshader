// Drawn over a TimewornWorld's `grounds` while it rains or snow lies.
shader_type spatial;

#include "ground.gdshaderinc"

void fragment() {
	TimewornCoat coat = TIMEWORN_COAT;
	ALBEDO = TIMEWORN_OUTPUT(coat.color.rgb);
	ALPHA = coat.color.a;
	ROUGHNESS = coat.roughness;
}
