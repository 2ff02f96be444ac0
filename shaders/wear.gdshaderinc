// Wear: what it does to each kind of surface.
#ifndef TIMEWORN_WEAR_INCLUDED
#define TIMEWORN_WEAR_INCLUDED

#include "baked.gdshaderinc"
#include "wear_front.gdshaderinc"
#include "wear_paving.gdshaderinc"
#include "wear_plaster.gdshaderinc"
#include "wear_masonry.gdshaderinc"
#include "wear_wood.gdshaderinc"
#include "wear_metal.gdshaderinc"
#include "wear_roof.gdshaderinc"
#include "wear_fading.gdshaderinc"

void timeworn_wear(inout TimewornSurface surface, TimewornSpot spot, float wear, float base) {
	TimewornFront front = timeworn_wear_front(spot, wear, base);
	timeworn_dull(surface, spot, wear);
	if (spot.kind == TIMEWORN_PLASTER) {
		timeworn_wear_plaster(surface, spot, front);
	} else if (spot.kind == TIMEWORN_MASONRY) {
		timeworn_wear_stone(surface, spot, front, wear);
	} else if (spot.kind == TIMEWORN_BRICK) {
		timeworn_wear_brick(surface, spot, front, wear);
	} else if (spot.kind == TIMEWORN_CONCRETE) {
		timeworn_wear_concrete(surface, spot, front, wear);
	} else if (spot.kind == TIMEWORN_PAVING) {
		timeworn_wear_paving(surface, spot, front, wear);
	} else if (spot.kind == TIMEWORN_WOOD) {
		timeworn_wear_wood(surface, spot, front, wear);
	} else if (spot.kind == TIMEWORN_METAL) {
		timeworn_wear_metal(surface, spot, front, wear);
	} else if (spot.kind == TIMEWORN_ROOF) {
		timeworn_wear_roof(surface, spot, front, wear);
	} else {
		timeworn_fade(surface, spot, wear);
	}
	timeworn_run_rust(surface, spot, spot.rust * wear);
}

#endif
