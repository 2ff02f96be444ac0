//! Finds the points near a point.

use glam::{IVec3, Vec3};
use rustc_hash::FxHashMap;

use crate::math::cell_of;

/// Points are numbered in the order that they were added.
pub struct Nearby {
    cell: f32,
    cells: FxHashMap<IVec3, Vec<(Vec3, u32)>>,
    count: u32,
}

impl Nearby {
    /// For searches that reach about `range` meters.
    pub fn new(range: f32) -> Nearby {
        Nearby { cell: 2.0 * range, cells: FxHashMap::default(), count: 0 }
    }

    pub fn add(&mut self, point: Vec3) {
        self.cells.entry(self.cell_of(point)).or_default().push((point, self.count));
        self.count += 1;
    }

    pub fn within(&self, of: Vec3, range: f32) -> impl Iterator<Item = usize> {
        let (low, high) = (self.cell_of(of - range), self.cell_of(of + range));
        let columns = (low.z..=high.z).flat_map(move |z| (low.x..=high.x).map(move |x| (x, z)));
        columns
            .flat_map(move |(x, z)| (low.y..=high.y).map(move |y| IVec3::new(x, y, z)))
            .filter_map(|cell| self.cells.get(&cell))
            .flatten()
            .filter(move |(point, _)| point.distance_squared(of) <= range * range)
            .map(|(_, number)| *number as usize)
    }

    pub fn has_any_within(&self, of: Vec3, range: f32) -> bool {
        // `any` walks nested iterators much faster than `next` does.
        self.within(of, range).any(|_| true)
    }

    /// Adds `point` if no other is within `range`, and says whether it did.
    pub fn add_if_alone(&mut self, point: Vec3, range: f32) -> bool {
        let is_alone = !self.has_any_within(point, range);
        if is_alone {
            self.add(point);
        }
        is_alone
    }

    fn cell_of(&self, point: Vec3) -> IVec3 {
        cell_of(point / self.cell)
    }
}
