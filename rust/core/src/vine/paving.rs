//! The cracks that part paving into slabs. `shaders/wear_paving.gdshaderinc` draws the same ones.

use glam::{Vec2, Vec2Swizzles, Vec3, Vec3Swizzles};

/// A slab's side, in meters.
pub const SLAB: f32 = 2.3;

/// A crack runs wherever either number is whole.
fn slab_place(plan: Vec2) -> Vec2 {
    let wave =
        |rate: f32, phase: f32| (plan.yx() * rate + plan * 0.4 * rate + phase).map(libm::sinf);
    (plan + 0.42 * wave(0.9, 1.7) + 0.07 * wave(3.9, 0.3)) / SLAB
}

/// The point of a crack beside `point`, if one is within `range` meters.
pub fn crack_near(point: Vec3, range: f32) -> Option<Vec3> {
    let (mut plan, place) = (point.xz(), slab_place(point.xz()));
    let axis = (place - place.round()).abs().min_position();
    for _ in 0..4 {
        plan[axis] -= (slab_place(plan)[axis] - place[axis].round()) * SLAB;
    }
    (plan.distance(point.xz()) < range).then_some(Vec3::new(plan.x, point.y, plan.y))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn some_points_are_moved_onto_a_crack() {
        let points = (0..400).map(|at| Vec3::new(at as f32 * 0.37, 0.0, (at % 23) as f32 * 0.61));
        let places = Vec::from_iter(
            points.filter_map(|at| crack_near(at, 0.15)).map(|at| slab_place(at.xz())),
        );
        assert!((40..160).contains(&places.len()), "{}", places.len());
        assert!(places.iter().all(|place| (place - place.round()).abs().min_element() < 0.005));
    }
}
