//! Where rain runs down a wall, found by looking up the wall for what it runs off.

use glam::Vec3;

use crate::math::ramp;
use crate::mesh::Shape;

/// How far the strongest drip runs, in meters. The field falls in a straight line over it.
pub const DRIP_LENGTH: f32 = 2.6;
/// Water gathers along a sill and leaves it at the ends.
const UNDER_SILL_END: f32 = 1.0;
const UNDER_LEDGE: f32 = 0.78;
const UNDER_WALL_TOP: f32 = 0.72;
/// A band that juts out less than `SILL_DEPTH` meters sheds this much less.
const SHALLOW_LOSS: f32 = 0.2;
const SILL_DEPTH: f32 = 0.08;
/// How near a sill's end counts as the end, in meters.
const SILL_END: f32 = 0.17;
/// A ledge juts out at least this far, in meters.
const MIN_LEDGE: f32 = 0.025;
/// How deep in the wall the search for its top runs, in meters.
const SKIN: f32 = 0.012;
/// How many joints between stacked pieces that search crosses.
const MAX_JOINTS: usize = 4;
/// How high rain splashes from a ledge, in meters.
const SPLASH_HEIGHT: f32 = 0.45;

/// 1 just under the end of a sill, falling to 0 with the way that the water has run.
pub fn drip(shape: &Shape, point: Vec3, normal: Vec3) -> f32 {
    let Some(up) = uphill(normal) else { return 0.0 };
    let top = wall_top(shape, point, normal, up);
    let from = point + normal * MIN_LEDGE;
    // What hangs well above the wall's top drips on that, not on the wall.
    let range = top.map_or(DRIP_LENGTH, |top| top + 0.1);
    let ledge = across(shape, from, normal, up, range).map(|distance| {
        let sideways = up.cross(normal) * SILL_END;
        let at_end = [sideways, -sideways].iter().any(|&step| {
            shape.rays.is_clear(from, step / SILL_END, SILL_END)
                && shape.rays.is_clear(from + step, up, distance + 0.25)
        });
        let is_shallow = shape.rays.is_clear(point + normal * SILL_DEPTH, up, distance + 0.25);
        let at_source = if at_end { UNDER_SILL_END } else { UNDER_LEDGE };
        at_source - SHALLOW_LOSS * f32::from(is_shallow) - distance / DRIP_LENGTH
    });
    ledge.or(top.map(|top| UNDER_WALL_TOP - top / DRIP_LENGTH)).unwrap_or(0.0).max(0.0)
}

/// 1 on a wall just above a ledge or a roof, 0 out of reach of its splashes.
pub fn splash(shape: &Shape, point: Vec3, normal: Vec3) -> f32 {
    let from = point + normal * MIN_LEDGE * 2.0;
    let ledge = uphill(normal).and_then(|up| across(shape, from, normal, -up, SPLASH_HEIGHT));
    ledge.map_or(0.0, |distance| ramp(SPLASH_HEIGHT, 0.0, distance))
}

/// The steepest way up a face that water runs on.
fn uphill(normal: Vec3) -> Option<Vec3> {
    (-0.45..0.95).contains(&normal.y).then(|| (Vec3::Y - normal * normal.y).normalize())
}

/// The distance to a face that stands across the wall; a wall that only curves away is none.
fn across(shape: &Shape, from: Vec3, normal: Vec3, direction: Vec3, range: f32) -> Option<f32> {
    let hit = shape.rays.first_hit(from, direction, range)?;
    (shape.soup.triangles[hit.triangle].normal.dot(normal).abs() < 0.85).then_some(hit.distance)
}

/// The distance up to where the wall ends: a parapet, or the bottom of a window without a sill.
fn wall_top(shape: &Shape, point: Vec3, normal: Vec3, up: Vec3) -> Option<f32> {
    const PAST_JOINT: f32 = 0.03;
    let mut risen = 0.0;
    for _ in 0..MAX_JOINTS {
        risen += across(shape, point + up * risen - normal * SKIN, normal, up, DRIP_LENGTH)?;
        let above = point + up * (risen + PAST_JOINT) + normal * SKIN;
        if shape.rays.is_clear(above, -normal, SKIN * 2.0) {
            return (risen < DRIP_LENGTH).then_some(risen);
        }
        risen += PAST_JOINT;
    }
    None
}
