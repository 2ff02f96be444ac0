//! Where rain runs down a wall, found by looking up the wall for what it runs off.

use glam::Vec3;

use super::probe::Probe;
use crate::math::ramp;

/// How far the strongest drip runs, in meters. The field falls in a straight line over it.
pub const DRIP_LENGTH: f32 = 2.6;
/// Water gathers along a sill and leaves it at the ends.
pub const UNDER_SILL_END: f32 = 1.0;
pub const UNDER_LEDGE: f32 = 0.78;
const UNDER_WALL_TOP: f32 = 0.72;
/// A band that juts out less than `SILL_DEPTH` meters sheds this much less.
const SHALLOW_LOSS: f32 = 0.2;
const SILL_DEPTH: f32 = 0.08;
/// How near a sill's end counts as the end, in meters.
const SILL_END: f32 = 0.26;
/// A ledge juts out at least this far, in meters.
const MIN_LEDGE: f32 = 0.025;
/// A ray that gets this many meters above a ledge has missed it.
const PAST_LEDGE: f32 = 0.25;
/// How deep in the wall the search for its top runs, in meters.
const SKIN: f32 = 0.012;
/// How many joints between stacked pieces that search crosses.
const MAX_JOINTS: usize = 4;
/// How high rain splashes from a ledge, in meters.
const SPLASH_HEIGHT: f32 = 0.45;

impl Probe<'_> {
    /// 1 just under the end of a sill, falling to 0 with the way that the water has run.
    pub fn drip(&self, point: Vec3, normal: Vec3) -> f32 {
        let Some(up) = uphill(normal) else { return 0.0 };
        let top = self.wall_top(point, normal, up);
        let from = point + normal * self.shape.length(MIN_LEDGE);
        // What hangs well above the wall's top drips on that, not on the wall.
        let range =
            top.map_or(self.shape.length(DRIP_LENGTH), |top| top + self.shape.length(SILL_DEPTH));
        let ledge = self.across(from, normal, up, range).map(|distance| {
            let sideways = up.cross(normal) * self.shape.length(SILL_END);
            let at_end = [sideways, -sideways].iter().any(|&step| {
                self.shape.rays.is_clear(
                    from,
                    step / self.shape.length(SILL_END),
                    self.shape.length(SILL_END),
                ) && self.shape.rays.is_clear(
                    from + step,
                    up,
                    distance + self.shape.length(PAST_LEDGE),
                )
            });
            let is_shallow = self.shape.rays.is_clear(
                point + normal * self.shape.length(SILL_DEPTH),
                up,
                distance + self.shape.length(PAST_LEDGE),
            );
            let at_source = if at_end { UNDER_SILL_END } else { UNDER_LEDGE };
            at_source
                - SHALLOW_LOSS * f32::from(is_shallow)
                - distance / self.shape.length(DRIP_LENGTH)
        });
        // A kit's wall goes on in the piece above.
        let top = top.filter(|_| !self.shape.soup.model.is_bearing());
        ledge
            .or(top.map(|top| UNDER_WALL_TOP - top / self.shape.length(DRIP_LENGTH)))
            .unwrap_or(0.0)
            .max(0.0)
    }

    /// 1 on a wall just above a ledge or a roof, 0 out of reach of its splashes.
    pub fn splash(&self, point: Vec3, normal: Vec3) -> f32 {
        let from = point + normal * self.shape.length(MIN_LEDGE) * 2.0;
        let ledge = uphill(normal)
            .and_then(|up| self.across(from, normal, -up, self.shape.length(SPLASH_HEIGHT)));
        ledge.map_or(0.0, |distance| ramp(self.shape.length(SPLASH_HEIGHT), 0.0, distance))
    }

    /// The distance to a face that stands across the wall; a wall that only curves away is none.
    fn across(&self, from: Vec3, normal: Vec3, direction: Vec3, range: f32) -> Option<f32> {
        let hit = self.shape.rays.first_hit(from, direction, range)?;
        (self.shape.soup.triangles[hit.triangle].normal.dot(normal).abs() < 0.85)
            .then_some(hit.distance)
    }

    /// The distance up to where the wall ends: a parapet, or the bottom of a window without a sill.
    fn wall_top(&self, point: Vec3, normal: Vec3, up: Vec3) -> Option<f32> {
        const PAST_JOINT: f32 = 0.03;
        let mut risen = 0.0;
        for _ in 0..MAX_JOINTS {
            risen += self.across(
                point + up * risen - normal * SKIN,
                normal,
                up,
                self.shape.length(DRIP_LENGTH),
            )?;
            let above = point + up * (risen + PAST_JOINT) + normal * SKIN;
            if self.shape.rays.is_clear(above, -normal, SKIN * 2.0) {
                return (risen < self.shape.length(DRIP_LENGTH)).then_some(risen);
            }
            risen += PAST_JOINT;
        }
        None
    }
}

/// The steepest way up a face that water runs on.
fn uphill(normal: Vec3) -> Option<Vec3> {
    (-0.45..0.95).contains(&normal.y).then(|| (Vec3::Y - normal * normal.y).normalize())
}
