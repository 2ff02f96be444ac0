//! A MultiMesh's buffer as it is filled.

use glam::{Affine3A, Vec3};

use super::place_to_rows;
use crate::math::Bounds;

pub struct Instances {
    pub floats: Vec<f32>,
    pub count: usize,
    pub bounds: Bounds,
    /// The engine culls faces by the node's transform alone, so a mirroring is moved there.
    pub mirror: Affine3A,
    /// The most units that a meter of the mesh takes.
    pub scale: f32,
    has_colors: bool,
}

impl Instances {
    /// Compatibility needs colors: it turns `COLOR` black if there is custom data and no color.
    pub fn new(has_colors: bool) -> Instances {
        let (bounds, mirror) = (Bounds::EMPTY, Affine3A::IDENTITY);
        Instances { floats: Vec::new(), count: 0, bounds, mirror, scale: 0.0, has_colors }
    }

    /// All must be mirrored, or none. `bounds` are in the mesh's space.
    pub fn push(&mut self, place: Affine3A, custom: [f32; 4], bounds: Bounds) {
        self.mirror = Affine3A::from_scale(Vec3::ONE.with_x(place.matrix3.determinant().signum()));
        let place = self.mirror * place;
        self.floats.extend(place_to_rows(place));
        self.floats.extend(if self.has_colors { &[1.0; 4][..] } else { &[] });
        self.floats.extend(custom);
        let Bounds { min, max } = bounds.moved(place);
        self.bounds.extend([min, max]);
        self.scale = self.scale.max(place.y_axis.length());
        self.count += 1;
    }
}
