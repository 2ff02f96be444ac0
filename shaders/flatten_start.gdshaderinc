// The start of a flattened fragment(). Each point is seen from straight in front, and none is cut out.
	NORMAL = FRONT_FACING ? NORMAL : -NORMAL;
	vec3 timeworn_vertex_normal = NORMAL;
	vec3 timeworn_plane = cross(dFdx(VERTEX), dFdy(VERTEX));
	vec3 timeworn_flat_view = normalize(faceforward(timeworn_plane, timeworn_plane, -NORMAL));
	vec3 timeworn_flat_right = dFdx(VERTEX);
	float timeworn_flat_alpha = 1.0;
	float timeworn_flat_cut = 0.0;
	float timeworn_flat_unused = 0.0;
	bool timeworn_flat_discards = false;
#define VIEW timeworn_flat_view
#define FRONT_FACING true
#define ALPHA timeworn_flat_alpha
#define ALPHA_SCISSOR_THRESHOLD timeworn_flat_cut
#define ALPHA_HASH_SCALE timeworn_flat_unused
#define discard timeworn_flat_discards = true
// A building's hidden vertices have no varyings, and only plants keep their color in the vertices.
#ifdef TIMEWORN_LEAF_INCLUDED
	{
#else
	if (timeworn_pass != TIMEWORN_READOUT_PASS) {
#endif
