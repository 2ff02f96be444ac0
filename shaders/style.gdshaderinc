// The game's own colors and pattern size. An AgedBuilding sets them from its AgingStyle.
#ifndef TIMEWORN_STYLE_INCLUDED
#define TIMEWORN_STYLE_INCLUDED

group_uniforms aging_style;
uniform vec3 timeworn_moss_color : source_color = vec3(0.33, 0.36, 0.21);
uniform vec3 timeworn_grime_color : source_color = vec3(0.27, 0.24, 0.19);
uniform vec3 timeworn_rust_color : source_color = vec3(0.52, 0.27, 0.13);
uniform vec3 timeworn_under_plaster_color : source_color = vec3(0.66, 0.62, 0.55);
uniform vec3 timeworn_brick_color : source_color = vec3(0.51, 0.37, 0.3);
uniform vec3 timeworn_interior_color : source_color = vec3(0.74, 0.7, 0.62);
uniform vec3 timeworn_stain_color : source_color = vec3(0.78, 0.47, 0.5);
uniform vec3 timeworn_glow_color : source_color = vec3(1.0, 0.72, 0.38);
uniform float timeworn_glow_energy : hint_range(0.0, 16.0) = 1.6;
uniform float timeworn_pattern_size : hint_range(0.1, 10.0) = 1.0;
group_uniforms;

#endif
