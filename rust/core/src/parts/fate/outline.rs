//! How much of a house's outline is gone, seen along each of two level axes.

use std::ops::RangeInclusive;

use crate::math::Bounds;
use crate::parts::{Class, Part};

const COLUMNS: usize = 24;

pub struct Outline {
    /// For each block of wall and patch of roof: its number, the height of its top, and its columns on each axis.
    parts: Vec<(usize, f32, [RangeInclusive<usize>; 2])>,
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
            (number, part.bounds.max.y - bounds.min.y, columns)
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
        let mut tops = [[0.0f32; COLUMNS]; 2];
        for (_, top, columns) in self.parts.iter().filter(|own| stands(own.0)) {
            for (tops, columns) in tops.iter_mut().zip(columns) {
                columns.clone().for_each(|column| tops[column] = tops[column].max(*top));
            }
        }
        tops.map(|tops| tops.iter().sum())
    }
}
