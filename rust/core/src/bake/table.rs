//! One record per part, one for the first part to go, and those of shattering panes, in rows of four
//! floats; and then each order's aftermath.
//!
//! A record is the three rows of the matrix from the part's mesh to the building; the value at which
//! the part goes in each order; its pivot and order; its axis and side; and its front's x and z, its
//! radius and the height of its ground.
//!
//! The aftermaths are three tables of texels, as `shaders/debris.gdshaderinc` reads them: each part's pose number
//! in each order, a byte each; each order's poses; and for each node and order, its heap's heights and its sky.

use super::Bake;
use crate::parts::Pose;
use crate::parts::{ORDERS, SHATTERINGS, shattering};

const MATRIX_ROWS: usize = 3;
pub const FLIGHT_ROW: usize = MATRIX_ROWS + ORDERS / 4;
pub const RECORD_ROWS: usize = FLIGHT_ROW + 3;
pub const POSE_TEXELS: usize = 16;

pub struct PartTable {
    pub floats: Vec<f32>,
    /// The texels that follow those.
    pub aftermaths: Vec<[u8; 4]>,
    /// The texels at which their three tables start, and how many poses an order has room for.
    pub layout: [u32; 4],
}

impl PartTable {
    pub fn new(bake: &Bake) -> PartTable {
        let ruin = &bake.site.ruin;
        let mut floats = Vec::new();
        let mut add = |piece: u32, values: &[f32; ORDERS], flight: [[f32; 4]; 3]| {
            let matrix = glam::Mat4::from(bake.places[piece as usize]);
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
        add(0, &ruin.openings, [[0.0; 4]; 3]);
        (0..SHATTERINGS).for_each(|number| add(0, &shattering(number), [[0.0; 4]; 3]));
        let (all, mut aftermaths, mut layout) = (&ruin.aftermaths, Vec::new(), [0; 4]);
        let most = all.iter().map(|own| own.poses.len()).max().unwrap_or(0);
        layout[0] = floats.len() as u32;
        for part in 0..ruin.parts.len() {
            let number = |order: usize| all.get(order).map_or(0, |own| own.pose_numbers[part]);
            aftermaths.extend(std::array::from_fn::<_, ORDERS, _>(number).as_chunks::<4>().0);
        }
        layout[1] = (floats.len() + aftermaths.len()) as u32;
        for own in all {
            let rows =
                own.poses.iter().map(pose_floats).chain(std::iter::repeat([0.0; POSE_TEXELS]));
            aftermaths.extend(rows.take(most).flatten().map(f32::to_le_bytes));
        }
        (layout[2], layout[3]) = ((floats.len() + aftermaths.len()) as u32, most as u32);
        for node in 0..all.first().map_or(0, |own| own.heights.len()) {
            let texels = all
                .iter()
                .map(|own| [own.heights[node], [own.skies[node][0], own.skies[node][1], 0, 0]]);
            aftermaths.extend(texels.flatten());
        }
        PartTable { floats, aftermaths, layout }
    }
}

fn pose_floats(pose: &Pose) -> [f32; POSE_TEXELS] {
    let node = pose.node.map_or(-1.0, f32::from);
    let rows = [
        pose.pivot.extend(if pose.bends { -pose.starts } else { pose.starts }),
        pose.turn.extend(pose.drops),
        pose.rotation.into(),
        pose.shift.extend(node),
    ];
    bytemuck::cast(rows)
}
