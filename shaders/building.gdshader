// The aging shader.
//
// An AgedBuilding puts the defines for a user's material in front of this text, so each variant
// declares only what it uses. As it stands, it is for meshes and MultiMeshes that you manage
// yourself with BuildingLook.apply_to() and apply_to_instance().
shader_type spatial;

#ifdef STANDARD_MODES
STANDARD_MODES
#else
#define TIMEWORN_PAINTED
#define TIMEWORN_FLICKER
#define STANDARD_OWN_ALBEDO
#endif

#include "painted_projection.gdshaderinc"
#include "aging.gdshaderinc"
#include "standard_material.gdshaderinc"

void vertex() {
#include "standard_vertex.gdshaderinc"
}

void fragment() {
#include "standard_fragment.gdshaderinc"
}
