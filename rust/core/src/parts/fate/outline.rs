//! How much of a house's outline is gone, seen along each of two level axes.

use std::ops::RangeInclusive;

use crate::math::Bounds;
use crate::parts::{Class, Part};

const COLUMNS: usize = 24;
const ROWS: u32 = 64;

pub struct Outline {
    /// For each block of wall and patch of roof: its number, a bit for each of its rows, and its columns on each axis.
    parts: Vec<(usize, u64, [RangeInclusive<usize>; 2])>,
    whole: [f32; 2],
}

impl Outline {
    pub fn new(parts: &[Part], bounds: Bounds) -> Outline {
        let counts = |(_, part): &(usize, &Part)| {
            matches!(part.class, Class::Wall | Class::Roof) && !part.is_hidden
        };
        let placed = |(number, part): (usize, &Part)| {
            let [low, high] = [part.bounds.min, part.bounds.max]
                .map(|at| (at - bounds.min) / bounds.size() * (COLUMNS - 1) as f32 + 0.5);
            let columns =
                [0, 2].map(|axis| low[axis] as usize..=(high[axis] as usize).min(COLUMNS - 1));
            let [foot, top] = [part.bounds.min, part.bounds.max].map(|at| {
                (((at.y - bounds.min.y) / bounds.size().y * ROWS as f32) as u32).min(ROWS - 1)
            });
            (number, u64::MAX << foot & u64::MAX >> (ROWS - 1 - top), columns)
        };
        let parts = parts.iter().enumerate().filter(counts).map(placed).collect();
        let own = Outline { parts, whole: [0.0; 2] };
        Outline { whole: own.areas(|_| true), ..own }
    }

    /// The lesser of the two shares, and the greater.
    pub fn loss(&self, stands: impl Fn(usize) -> bool) -> [f32; 2] {
        let left = self.areas(stands);
        let [x, z] = [0, 1].map(|axis| 1.0 - left[axis] / self.whole[axis]);
        [x.min(z), x.max(z)]
    }

    fn areas(&self, stands: impl Fn(usize) -> bool) -> [f32; 2] {
        let mut covered = [[0u64; COLUMNS]; 2];
        for (_, rows, columns) in self.parts.iter().filter(|own| stands(own.0)) {
            for (covered, columns) in covered.iter_mut().zip(columns) {
                columns.clone().for_each(|column| covered[column] |= rows);
            }
        }
        covered.map(|all| all.iter().map(|rows| rows.count_ones()).sum::<u32>() as f32)
    }
}
