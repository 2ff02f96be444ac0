//! Boxes that nothing grows in.

use glam::{Affine3A, Vec3};
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

use crate::math::{Bounds, UNIT_CUBE};

pub struct ClearZone {
    /// To a cube of side 1 round the origin.
    to_unit: Affine3A,
    bounds: Bounds,
}

/// Each box's bounds, with what takes it to a cube of side 1.
pub struct Zones(RTree<GeomWithData<Rectangle<[f32; 3]>, Affine3A>>);

impl ClearZone {
    /// `place` takes a cube of side 1 round the origin to the box.
    pub fn new(place: Affine3A) -> ClearZone {
        let corners = UNIT_CUBE.corners().map(|corner| place.transform_point3(corner));
        ClearZone { to_unit: place.inverse(), bounds: Bounds::of(corners) }
    }

    /// The box that spans `extent` along three axes at right angles, counted from `origin`.
    pub fn spanning(origin: Vec3, axes: [Vec3; 3], extent: Bounds) -> ClearZone {
        let frame = glam::Mat3::from_cols(axes[0], axes[1], axes[2]);
        let scaled = frame * glam::Mat3::from_diagonal(extent.size());
        ClearZone::new(Affine3A::from_mat3_translation(scaled, origin + frame * extent.center()))
    }
}

impl Zones {
    pub fn new(all: Vec<ClearZone>) -> Zones {
        let usable = all
            .into_iter()
            .filter(|zone| zone.to_unit.is_finite() && zone.bounds.size().is_finite());
        let entry = |ClearZone { to_unit, bounds }| {
            GeomWithData::new(
                Rectangle::from_corners(bounds.min.into(), bounds.max.into()),
                to_unit,
            )
        };
        Zones(RTree::bulk_load(usable.map(entry).collect()))
    }

    /// Whether any box touches the shape with these corners. It may say so of a near miss.
    pub fn touch(&self, corners: &[Vec3]) -> bool {
        if self.0.size() == 0 {
            return false;
        }
        let Bounds { min, max } = Bounds::of(corners.iter().copied());
        self.0.locate_in_envelope_intersecting(AABB::from_corners(min.into(), max.into())).any(
            |zone| {
                Bounds::of(corners.iter().map(|&corner| zone.data.transform_point3(corner)))
                    .touches(&UNIT_CUBE)
            },
        )
    }
}
