//! What grass grows on: meshes, or an image of heights.

use glam::{Vec3, Vec3Swizzles};

use super::lattice::{GroundSpot, LatticeSites};
use super::{Heights, Meshes};
use crate::math::Bounds;

pub enum GrassGround {
    Meshes(Meshes),
    Heights(Heights),
}

impl GrassGround {
    pub fn key(&self) -> u64 {
        match self {
            GrassGround::Meshes(meshes) => meshes.key,
            GrassGround::Heights(heights) => heights.key(),
        }
    }

    pub fn bounds(&self) -> Bounds {
        match self {
            GrassGround::Meshes(meshes) => meshes.bounds,
            GrassGround::Heights(heights) => heights.bounds,
        }
    }

    /// How far a point is above or below the nearest ground in its column; `None` where there is none,
    /// and until a cell has been grown.
    pub fn clearance(&self, point: Vec3) -> Option<f32> {
        match self {
            GrassGround::Meshes(meshes) => meshes.clearance(point),
            GrassGround::Heights(heights) => Some((point.y - heights.under(point.xz())?.0).abs()),
        }
    }

    pub(super) fn touches(&self, column: Bounds) -> bool {
        match self {
            GrassGround::Meshes(meshes) => meshes.touches(column),
            GrassGround::Heights(heights) => heights.bounds.touches(&column),
        }
    }

    /// No less than its area in a box, seen from above.
    pub(super) fn area_in(&self, within: Bounds) -> f32 {
        match self {
            GrassGround::Meshes(meshes) => meshes.area_in(within),
            GrassGround::Heights(_) => within.size().xz().element_product(),
        }
    }

    pub(super) fn flattest(&self) -> f32 {
        match self {
            GrassGround::Meshes(meshes) => meshes.flattest(),
            GrassGround::Heights(_) => 1.0,
        }
    }

    pub(super) fn spots(&self, sites: &LatticeSites) -> Vec<GroundSpot> {
        match self {
            GrassGround::Meshes(meshes) => meshes.spots(sites),
            GrassGround::Heights(heights) => heights.spots(sites),
        }
    }

    /// The normal that it is shaded with, and its color in sRGB.
    pub(super) fn look_at(&self, spot: &GroundSpot) -> (Vec3, Vec3) {
        match self {
            GrassGround::Meshes(meshes) => meshes.look_at(spot),
            GrassGround::Heights(heights) => heights.look_at(spot),
        }
    }
}
