//! Where a town needs collision: round the bodies that move, and in the boxes that were asked for.

use glam::Vec3;

use crate::math::Bounds;

/// Collision is begun this many seconds ahead of a body.
const LOOK_AHEAD: f32 = 1.0;
/// It can't wait within this many meters of one, or this many seconds ahead.
const URGENT: (f32, f32) = (4.0, 0.25);

#[derive(Default)]
pub struct SolidRegions {
    /// Each with the seconds that it has left.
    requests: Vec<(Bounds, f32)>,
}

impl SolidRegions {
    pub fn request(&mut self, within: Bounds, seconds: f32) {
        self.requests.retain(|(known, _)| *known != within);
        self.requests.push((within, seconds));
    }

    /// Lets `seconds` pass, and gives the boxes that need collision and those that need it now. `movers`
    /// are positions and velocities, and `distance` is in meters.
    pub fn advance(
        &mut self,
        movers: &[(Vec3, Vec3)],
        distance: f32,
        meters_per_unit: f32,
        seconds: f32,
    ) -> [Vec<Bounds>; 2] {
        let ahead = |(position, velocity): (Vec3, Vec3), meters: f32, seconds: f32| {
            Bounds::of([position, position + velocity * seconds]).grown(meters / meters_per_unit)
        };
        // On a lattice, so that they stay the same while a body moves a little.
        let step = distance / meters_per_unit / 2.0;
        let mut near = Vec::from_iter(movers.iter().map(|&mover| {
            let Bounds { min, max } = ahead(mover, distance, LOOK_AHEAD);
            Bounds { min: (min / step).floor() * step, max: (max / step).ceil() * step }
        }));
        near.sort_by_key(|own| {
            [own.min, own.max].map(|corner| corner.to_array().map(f32::to_bits))
        });
        near.dedup();
        let urgent = movers.iter().map(|&mover| ahead(mover, URGENT.0.min(distance), URGENT.1));
        let asked = self.requests.iter().map(|(within, _)| *within);
        let boxes =
            [near.into_iter().chain(asked.clone()).collect(), urgent.chain(asked).collect()];
        self.requests.retain_mut(|(_, left)| {
            *left -= seconds;
            *left > 0.0
        });
        boxes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn boxes_lead_a_body_hold_still_for_small_moves_and_expire() {
        let (mut regions, asked) = (SolidRegions::default(), Bounds::of([Vec3::X * 900.0]));
        regions.request(asked, 1.5);
        let mut at = |x: f32| regions.advance(&[(Vec3::X * x, Vec3::Z * 100.0); 2], 20.0, 1.0, 1.0);
        let ([near, urgent], [later, _], [last, _]) = (at(1.0), at(2.0), at(2.0));
        assert!(near[0].contains(Vec3::Z * 115.0) && !near[0].contains(Vec3::Z * -35.0));
        assert!(urgent[0].contains(Vec3::Z * 25.0) && !urgent[0].contains(Vec3::Z * 35.0));
        assert!(
            near == later && near[1..] == [asked] && urgent.contains(&asked) && last == near[..1]
        );
    }
}
