//! One record per part, as rows of RGBA floats.
//!
//! A record is the three rows of the matrix from the part's mesh to the building, then the value at
//! which the part goes in each order.

use crate::model::Model;
use crate::parts::{ORDERS, Parts, break_values};

const MATRIX_TEXELS: usize = 3;
pub const PART_TEXELS: usize = MATRIX_TEXELS + ORDERS / 4;
pub const PARTS_PER_ROW: usize = 64;

#[derive(PartialEq)]
pub struct PartTable {
    pub count: usize,
    /// In texels.
    pub width: usize,
    /// Whole rows.
    pub floats: Vec<f32>,
}

impl PartTable {
    pub(super) fn new(model: &Model, parts: &Parts) -> PartTable {
        let mut floats = Vec::new();
        for (number, part) in parts.all.iter().enumerate() {
            let matrix = glam::Mat4::from(model.pieces[part.piece as usize].placed.transform);
            floats.extend((0..MATRIX_TEXELS).flat_map(|row| matrix.row(row).to_array()));
            floats.extend(break_values(&parts.all, number));
        }
        let width = parts.all.len().min(PARTS_PER_ROW) * PART_TEXELS;
        floats.resize(floats.len().next_multiple_of(width * 4), 0.0);
        PartTable { count: parts.all.len(), width, floats }
    }

    /// The value of `missing` past which a part is gone.
    pub fn break_value(&self, part: usize, seed: u16) -> f32 {
        self.floats[(part * PART_TEXELS + MATRIX_TEXELS) * 4 + usize::from(seed) % ORDERS]
    }
}
