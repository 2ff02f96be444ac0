//! Where a building's pattern is fixed. Neighbors line up because it is projected in the world, and it stays
//! on what moves because that is done from where the building stood in its first frame.

use glam::Affine3A;

use crate::math::axis_lengths;

/// Scales that differ by less than this share are the same.
const SAME_SCALE: f32 = 1e-3;

#[derive(Default)]
pub struct Anchor {
    /// The place, and the frame in which it was taken.
    fixed: Option<(Affine3A, u64)>,
    last: Affine3A,
    /// In the frame in which it comes back: where it left, and where it was fixed then.
    left: Option<[Affine3A; 2]>,
}

impl Anchor {
    /// The place to project from, for what is now at `place`. Another size makes it another building.
    pub fn follow(&mut self, place: Affine3A, frame: u64) -> Affine3A {
        let size = axis_lengths(place.matrix3);
        let holds = |&(fixed, since): &(Affine3A, u64)| {
            since < frame
                && axis_lengths(fixed.matrix3).abs_diff_eq(size, SAME_SCALE * size.max_element())
        };
        if let Some((fixed, _)) = self.fixed.filter(holds) {
            (self.last, self.left) = (place, None);
            return fixed;
        }
        let left = self.left.filter(|[left, _]| left.abs_diff_eq(place, SAME_SCALE));
        self.last = place;
        self.fixed.insert((left.map_or(place, |[_, fixed]| fixed), frame)).0
    }

    /// For what comes back into the world. It is fixed anew unless it is put where it left.
    pub fn come_back(&mut self) {
        self.left = self.fixed.take().map(|(fixed, _)| [self.last, fixed]);
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;

    #[test]
    fn it_follows_for_one_frame_and_again_after_a_resize_or_a_return_elsewhere() {
        let at = |x: f32| Affine3A::from_translation(Vec3::X * x);
        let mut anchor = Anchor::default();
        let places = [(1.0, 7), (2.0, 7), (3.0, 8)].map(|(x, frame)| anchor.follow(at(x), frame));
        assert_eq!(places, [at(1.0), at(2.0), at(2.0)]);
        anchor.come_back();
        anchor.follow(at(0.0), 9);
        assert_eq!(anchor.follow(at(3.0), 9), at(2.0));
        anchor.come_back();
        assert_eq!(anchor.follow(at(4.0), 10), at(4.0));
        let larger = Affine3A::from_scale(Vec3::splat(2.0));
        assert_eq!(anchor.follow(larger, 11), larger);
    }
}
