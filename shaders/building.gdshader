// The aging shader.
//
// An AgedBuilding puts the defines for a user's material in front of this text, so each variant
// declares only what it uses. As it stands, it is for meshes and MultiMeshes that you manage
// yourself with BuildingLook.apply_to() and apply_to_instance().
shader_type spatial;

#ifdef TIMEWORN_RENDER_MODE
render_mode TIMEWORN_RENDER_MODE;
#else
#define TIMEWORN_PAINTED
#define TIMEWORN_FLICKER
#define TIMEWORN_FILTER filter_linear_mipmap, repeat_enable
#define TIMEWORN_ALBEDO_MAP
#endif

#include "painted_projection.gdshaderinc"
#include "standard_material.gdshaderinc"
#include "aging.gdshaderinc"

void vertex() {
#ifdef TIMEWORN_TRIPLANAR
	TIMEWORN_UNFOLD
#endif
	STANDARD_VERTEX
	TIMEWORN_VERTEX
}

void fragment() {
	STANDARD_FRAGMENT
#ifdef TIMEWORN_PAINTED
	// The textures keep their size in a miniature, as they do in painted_surface.gdshader.
	ALBEDO *= painted_color(timeworn_position.xyz / timeworn_meters_per_unit, timeworn_normal.xyz);
#endif
	TIMEWORN_FRAGMENT
#ifdef TIMEWORN_NORMAL_MAP
	NORMAL_MAP_DEPTH = normal_scale * timeworn_surface.relief;
#endif
}
