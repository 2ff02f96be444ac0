//! What each part covers, as points seen from above. The map of shelter is drawn from them.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{Class, Ruin};
use crate::math::Bounds;

/// A roof is kept as points this many meters apart, each of which covers its cell of that map and those beside it.
const SPACING: f32 = 0.35;
/// A face that is steeper than this, as a cosine, covers nothing.
const STEEPEST: f32 = 0.2;

impl Ruin {
    /// For each part, the highest point of it in each square that it covers.
    pub(crate) fn roofs(&self) -> &[Vec<Vec3>] {
        self.roofs.get_or_init(|| roof_points(self))
    }
}

fn roof_points(ruin: &Ruin) -> Vec<Vec<Vec3>> {
    let of_part = |part: usize| {
        let mut points = Vec::new();
        // Snow falls between rafters and joists.
        for &[a, b, c] in
            ruin.faces_of(part).iter().filter(|_| ruin.parts[part].class != Class::Rafter)
        {
            let normal = (b - a).cross(c - a);
            if normal.y.abs() <= STEEPEST * normal.length() {
                continue;
            }
            points.push((a + b + c) / 3.0);
            let Bounds { min, max } = Bounds::of([a, b, c]);
            let (low, high) =
                ((min / SPACING).ceil().as_ivec3(), (max / SPACING).floor().as_ivec3());
            for (x, z) in (low.x..=high.x).flat_map(|x| (low.z..=high.z).map(move |z| (x, z))) {
                let at = Vec2::new(x as f32, z as f32) * SPACING - a.xz();
                let [u, v] = [(c - a).xz().perp_dot(at), at.perp_dot((b - a).xz())]
                    .map(|area| area / normal.y);
                if u >= -1e-4 && v >= -1e-4 && u + v <= 1.0001 {
                    points.push(a + (b - a) * u + (c - a) * v);
                }
            }
        }
        let square = |point: &Vec3| (point.xz() * 2.0 / SPACING).round().as_ivec2().to_array();
        points.sort_unstable_by(|a, b| square(a).cmp(&square(b)).then(b.y.total_cmp(&a.y)));
        points.dedup_by_key(|point| square(point));
        points
    };
    (0..ruin.parts.len()).map(of_part).collect()
}
