//! One record per part, one per heap of rubble, one for the first part to go, and those of
//! shattering panes, in rows of four floats.
//!
//! A record is the three rows of the matrix from the part's mesh to the building; the value at which
//! the part goes in each order; its pivot and order; its axis and side; and its front's x and z, its
//! radius and the height of its ground.

use serde::{Deserialize, Serialize};

use crate::model::Model;
use crate::parts::{ORDERS, Parts, SHATTERINGS, shattering};

const MATRIX_ROWS: usize = 3;
pub const FLIGHT_ROW: usize = MATRIX_ROWS + ORDERS / 4;
pub const RECORD_ROWS: usize = FLIGHT_ROW + 3;

#[derive(PartialEq, Serialize, Deserialize)]
pub struct PartTable {
    pub floats: Vec<f32>,
}

impl PartTable {
    pub(super) fn new(model: &Model, parts: &Parts) -> PartTable {
        let Parts { ruin, heaps, .. } = parts;
        let mut floats = Vec::new();
        let mut add = |piece: u32, values: &[f32; ORDERS], flight: [[f32; 4]; 3]| {
            let matrix = glam::Mat4::from(model.pieces[piece as usize].placed.transform);
            floats.extend((0..MATRIX_ROWS).flat_map(|row| matrix.row(row).to_array()));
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
        PartTable { floats }
    }
}
