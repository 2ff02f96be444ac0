//! Groups panes of glass into windows, each of which has a lamp of its own.

use glam::{IVec3, Vec2, Vec3};
use rustc_hash::FxHashMap;

use super::Kind;
use crate::math::{Bounds, cell_of};
use crate::mesh::{Regions, Shape};

/// Panes closer than this, in meters, are parted only by a glazing bar.
const BAR_WIDTH: f32 = 0.18;
/// The cells, in meters, in which panes are compared, and how many are compared in each.
const CELL: f32 = 2.0;
const MAX_PER_CELL: usize = 256;

pub struct Windows {
    of_triangle: Vec<Option<u32>>,
    bounds: Vec<Bounds>,
}

impl Windows {
    pub fn new(shape: &Shape, kinds: &[Kind]) -> Windows {
        let triangles = &shape.soup.triangles;
        let glass: Vec<usize> = (0..triangles.len()).filter(|&t| kinds[t] == Kind::Glass).collect();
        let boxes: Vec<Bounds> =
            glass.iter().map(|&t| Bounds::of(triangles[t].points).grown(BAR_WIDTH / 2.0)).collect();
        let mut cells: FxHashMap<IVec3, Vec<usize>> = FxHashMap::default();
        let mut joins = Vec::new();
        for (pane, bounds) in boxes.iter().enumerate() {
            let mut touched = bounds.corners().map(|corner| cell_of(corner / CELL)).to_vec();
            touched.sort_by_key(IVec3::to_array);
            touched.dedup();
            for cell in touched {
                let others = cells.entry(cell).or_default();
                let recent = others.iter().rev().take(MAX_PER_CELL);
                joins.extend(recent.filter(|&&o| boxes[o].touches(bounds)).map(|&o| (o, pane)));
                others.push(pane);
            }
        }
        let windows = Regions::new(glass.len(), joins);
        let mut of_triangle = vec![None; triangles.len()];
        let mut bounds = vec![Bounds::EMPTY; windows.count];
        for (pane, &triangle) in glass.iter().enumerate() {
            of_triangle[triangle] = Some(windows.of(pane) as u32);
            bounds[windows.of(pane)].extend(triangles[triangle].points);
        }
        Windows { of_triangle, bounds }
    }

    pub fn count(&self) -> usize {
        self.bounds.len()
    }

    pub fn of(&self, triangle: usize) -> Option<u32> {
        self.of_triangle[triangle]
    }

    /// Where `point` is in the window, from −1 to 1 across and up.
    pub fn place(&self, window: u32, point: Vec3) -> Vec2 {
        let bounds = self.bounds[window as usize];
        let size = bounds.size().max(Vec3::splat(1e-4));
        let place = (point - bounds.center()) * 2.0 / size;
        Vec2::new(if size.x > size.z { place.x } else { place.z }, place.y)
    }
}
