// Draws nothing. What can't fly wears it while its building assembles.
shader_type spatial;
render_mode unshaded;

void vertex() {
	VERTEX = vec3(0.0);
}
