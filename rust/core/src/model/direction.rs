//! How the user directs the ruin and the assembly.

use std::hash::{Hash, Hasher};

use glam::{Affine3A, Vec3};

use super::hash_floats;
use crate::math::{axis_lengths, smoothstep};

/// What is set for one mesh node.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Orders {
    pub is_protected: bool,
    /// When its parts fly, from 0 (first) to 1 (last).
    pub order: Option<f32>,
    /// Whether its parts swing out to the front.
    pub flies_in_front: Option<bool>,
}

/// A box with more or less wear and ruin, each from −1 (none) to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Volume {
    from_building: Affine3A,
    size: Vec3,
    /// Outside the box it fades over this many meters.
    fade: f32,
    pub wear: f32,
    pub ruin: f32,
}

impl Volume {
    /// `place` takes a cube of side 1 round the origin to the box. `None` if that has no volume.
    pub fn new(place: Affine3A, fade: f32, wear: f32, ruin: f32) -> Option<Volume> {
        let (from_building, size) = (place.inverse(), axis_lengths(place.matrix3));
        from_building.is_finite().then_some(Volume { from_building, size, fade, wear, ruin })
    }

    /// What stays the same as it moves.
    pub fn settings(&self) -> impl Hash {
        (
            (self.size * 100.0).round().as_ivec3(),
            [self.fade, self.wear, self.ruin].map(f32::to_bits),
        )
    }

    /// 1 inside the box, falling to 0 outside.
    pub(crate) fn weight(&self, point: Vec3) -> f32 {
        let outside = (self.from_building.transform_point3(point).abs() - 0.5).max(Vec3::ZERO);
        smoothstep(self.fade + 1e-4, 0.0, (outside * self.size).length())
    }
}

impl Hash for Orders {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.is_protected, self.order.map(f32::to_bits), self.flies_in_front).hash(hasher);
    }
}

impl Hash for Volume {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let numbers = [self.fade, self.wear, self.ruin];
        hash_floats(self.from_building.to_cols_array().into_iter().chain(numbers), hasher);
    }
}
