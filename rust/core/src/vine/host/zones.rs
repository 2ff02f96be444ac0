//! Boxes that nothing grows in.

use glam::{Affine3A, IVec3, Vec3};
use rustc_hash::FxHashMap;

use crate::math::{Bounds, UNIT_CUBE, cell_of};

/// Boxes are looked up in cells of at least this many meters, and at most this many along the model.
const CELL: f32 = 1.0;
const MAX_CELLS_ALONG: f32 = 48.0;
/// No plant stands out farther from the model, in meters.
const OUTREACH: f32 = 4.0;

pub struct ClearZone {
    /// To a cube of side 1 round the origin.
    to_unit: Affine3A,
    bounds: Bounds,
}

pub struct Zones {
    all: Vec<ClearZone>,
    cells: FxHashMap<IVec3, Vec<u32>>,
    cell: f32,
}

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
    pub fn new(all: Vec<ClearZone>, model: Bounds) -> Zones {
        let cell = CELL.max(model.size().max_element() / MAX_CELLS_ALONG);
        let (near, mut cells) = (model.grown(OUTREACH), FxHashMap::<_, Vec<_>>::default());
        for (number, zone) in (0..).zip(&all).filter(|(_, zone)| zone.to_unit.is_finite()) {
            // Grown, so that the cell of a shape's middle holds every box that the shape can touch.
            let Bounds { min, max } = zone.bounds.grown(cell / 2.0);
            let [low, high] = [min.max(near.min), max.min(near.max)].map(|at| cell_of(at / cell));
            for z in low.z..=high.z {
                for y in low.y..=high.y {
                    for x in low.x..=high.x {
                        cells.entry(IVec3::new(x, y, z)).or_default().push(number);
                    }
                }
            }
        }
        Zones { all, cells, cell }
    }

    /// Whether any box touches the shape with these corners. It may say so of a near miss.
    pub fn touch(&self, corners: &[Vec3]) -> bool {
        if self.all.is_empty() {
            return false;
        }
        let bounds = Bounds::of(corners.iter().copied());
        let touches = |zone: &ClearZone| {
            let inside = corners.iter().map(|&corner| zone.to_unit.transform_point3(corner));
            zone.bounds.touches(&bounds) && Bounds::of(inside).touches(&UNIT_CUBE)
        };
        if bounds.size().max_element() > self.cell {
            return self.all.iter().any(touches);
        }
        let near = self.cells.get(&cell_of(bounds.center() / self.cell));
        near.is_some_and(|near| near.iter().any(|&zone| touches(&self.all[zone as usize])))
    }
}
