//! Ground that is an image of heights, centered on the origin. Its outermost pixels lie on its edges.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use glam::{FloatExt, Vec2, Vec3, Vec3Swizzles};
use rustc_hash::FxHasher;

use super::lattice::{GroundSpot, LatticeSites};
use super::{Colors, GroundPaint, GroundPicture};
use crate::math::Bounds;
use crate::model::hash_floats;

/// An image of heights, and their range. A pixel that is no number is a hole.
pub struct Relief {
    image: GroundPicture<f32>,
    range: [f32; 2],
}

pub struct Heights {
    relief: Arc<Relief>,
    colors: Option<Arc<Colors>>,
    /// Its width and depth, and the height of a pixel of 1.
    size: Vec3,
    pub(super) bounds: Bounds,
}

impl Relief {
    /// `None` if it is all holes.
    pub fn new(image: GroundPicture<f32>) -> Option<Relief> {
        let solid = image.pixels().iter().filter(|height| height.is_finite());
        let widen = |[low, high]: [f32; 2], height: &f32| [low.min(*height), high.max(*height)];
        let range = solid.fold([f32::INFINITY, f32::NEG_INFINITY], widen);
        (range[0] <= range[1]).then_some(Relief { image, range })
    }
}

impl Heights {
    pub fn new(relief: Arc<Relief>, colors: Option<Arc<Colors>>, size: Vec3) -> Heights {
        let [low, high] = relief.range;
        let bounds =
            Bounds::of([Vec3::new(-0.5, low, -0.5) * size, Vec3::new(0.5, high, 0.5) * size]);
        Heights { relief, colors, size, bounds }
    }

    pub(super) fn key(&self) -> u64 {
        let mut key = FxHasher::default();
        (&self.relief.image, &self.colors).hash(&mut key);
        hash_floats(self.size.to_array(), &mut key);
        key.finish()
    }

    /// The height and the normal.
    pub(super) fn under(&self, place: Vec2) -> Option<(f32, Vec3)> {
        let image = &self.relief.image;
        let (uv, steps) = (self.uv(place), (image.size() - 1).as_vec2());
        let ([a, b, c, d], along) = image.round(uv * steps, |pixel| image.inside(pixel));
        let height = a.lerp(b, along.x).lerp(c.lerp(d, along.x), along.y) * self.size.y;
        let rise = Vec2::new((b - a).lerp(d - c, along.y), (c - a).lerp(d - b, along.x));
        let slope = rise * self.size.y * steps / self.size.xz();
        let is_inside = uv.cmpge(Vec2::ZERO).all() && uv.cmple(Vec2::ONE).all();
        (is_inside && height.is_finite())
            .then(|| (height, Vec3::new(-slope.x, 1.0, -slope.y).normalize_or(Vec3::X)))
    }

    pub(super) fn spots(&self, sites: &LatticeSites) -> Vec<GroundSpot> {
        let spot = |(site, place): (u32, Vec2)| {
            let (height, normal) = self.under(place)?;
            let position = Vec3::new(place.x, height, place.y);
            Some(GroundSpot {
                site,
                position,
                flatness: normal.y,
                triangle: [0; 2],
                weights: Vec2::ZERO,
            })
        };
        (0..).zip(sites.all.iter().map(|site| site.position)).filter_map(spot).collect()
    }

    pub(super) fn look_at(&self, spot: &GroundSpot) -> (Vec3, Vec3) {
        let place = spot.position.xz();
        let color = self.colors.as_ref().map(|colors| colors.clamped(self.uv(place)));
        (
            self.under(place).map_or(Vec3::Y, |under| under.1),
            color.unwrap_or(GroundPaint::MEADOW.color),
        )
    }

    fn uv(&self, place: Vec2) -> Vec2 {
        place / self.size.xz() + 0.5
    }
}
