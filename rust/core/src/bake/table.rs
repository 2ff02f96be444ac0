//! One record per part, one per heap of rubble, one for the first part to go, and those of
//! shattering panes, as rows of RGBA floats.
//!
//! A record is the three rows of the matrix from the part's mesh to the building; the value at which
//! the part goes in each order; its pivot and order; its axis and side; and its front's x and z, its
//! radius and the height of its ground.

use serde::{Deserialize, Serialize};

use crate::model::Model;
use crate::parts::{ORDERS, Parts, SHATTERINGS, shattering};

const MATRIX_TEXELS: usize = 3;
pub const FLIGHT_TEXEL: usize = MATRIX_TEXELS + ORDERS / 4;
pub const PART_TEXELS: usize = FLIGHT_TEXEL + 3;
pub const PARTS_PER_ROW: usize = 64;

#[derive(PartialEq, Serialize, Deserialize)]
pub struct PartTable {
    /// In texels.
    pub width: usize,
    /// Whole rows.
    pub floats: Vec<f32>,
}

impl PartTable {
    pub(super) fn new(model: &Model, parts: &Parts) -> PartTable {
        let Parts { ruin, heaps, .. } = parts;
        let mut floats = Vec::new();
        let mut add = |piece: u32, values: &[f32; ORDERS], flight: [[f32; 4]; 3]| {
            let matrix = glam::Mat4::from(model.pieces[piece as usize].placed.transform);
            floats.extend((0..MATRIX_TEXELS).flat_map(|row| matrix.row(row).to_array()));
            floats.extend(values.iter().chain(flight.as_flattened()));
        };
        for ((part, values), flight) in ruin.parts.iter().zip(&ruin.values).zip(&ruin.flights) {
            let flight = [
                flight.pivot.extend(flight.order).into(),
                flight.axis.extend(flight.side).into(),
                [part.front.x, part.front.z, flight.radius, flight.ground],
            ];
            add(part.piece, values, flight);
        }
        heaps.iter().for_each(|(piece, starts)| add(*piece, starts, [[0.0; 4]; 3]));
        add(0, &ruin.openings(), [[0.0; 4]; 3]);
        (0..SHATTERINGS).for_each(|number| add(0, &shattering(number), [[0.0; 4]; 3]));
        let width = (parts.opening() + 1 + SHATTERINGS).min(PARTS_PER_ROW) * PART_TEXELS;
        floats.resize(floats.len().next_multiple_of(width * 4), 0.0);
        PartTable { width, floats }
    }
}
