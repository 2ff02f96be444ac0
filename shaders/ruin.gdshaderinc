// Which vertices a ruin shows, and how it changes the weather on them.
#ifndef TIMEWORN_RUIN_INCLUDED
#define TIMEWORN_RUIN_INCLUDED

#include "assembly.gdshaderinc"
#include "baked.gdshaderinc"
#include "look.gdshaderinc"
#include "spot.gdshaderinc"

// The wear beside a break, which takes plaster off the bricks.
const float TIMEWORN_BARED = 1.12;

group_uniforms set_by_timeworn;
uniform bool timeworn_has_rubble = true;
group_uniforms;

bool timeworn_keeps_debris() {
	return timeworn_has_rubble && !TIMEWORN_IS_ASSEMBLING;
}

// `past` is how far `missing` is past the value of the marks' other record.
bool timeworn_shows(TimewornMarks marks, float goes_at, float missing, float past) {
	if (marks.is_rubble) {
		return missing > goes_at && timeworn_keeps_debris();
	}
	// Until its first part goes, a building is only the user's own surface.
	return missing <= goes_at && (marks.finish == TIMEWORN_SKIN || past > 0.0 || TIMEWORN_IS_ASSEMBLING);
}

// Wear, grime and vine. `past` is how far `missing` is past the loss of the block beside it.
vec3 timeworn_local_amounts(TimewornLook look, TimewornMarks marks, float past) {
	vec3 amounts = vec3(look.wear, look.grime, look.vine * timeworn_ramp(0.6, 0.1, look.burn));
	amounts = min(amounts * (1.0 + min(marks.wear, 0.0)) + 0.6 * max(marks.wear, 0.0) * vec3(1.0, 1.0, 0.0), 1.0);
	if (marks.is_rubble) {
		// It is battered, but has not lain long enough for as much moss.
		amounts *= vec3(1.15, 0.68, 0.62);
	} else if (marks.finish == TIMEWORN_SKIN && !timeworn_is_glass(marks)) {
		amounts.x = mix(amounts.x, TIMEWORN_BARED, 0.85 * timeworn_ramp(-0.04, 0.0, past) * min(amounts.x * 2.0 + 0.6, 1.0));
	}
	return amounts;
}

// The bake knows nothing of holes, so as the roof goes the weather comes in everywhere.
float timeworn_least_exposure(TimewornMarks marks, float missing) {
	return marks.is_rubble ? 0.55 : 0.5 * timeworn_ramp(0.25, 0.75, missing);
}

#endif
