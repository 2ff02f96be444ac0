//! When and how each part flies as the building assembles.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::supports::Supports;
use crate::parts::{Building, Class, Part};
use crate::random::Dice;
use crate::ranking::Ranking;

/// How much later than a wall at its height each class comes, in block lengths.
const DELAYS: [f32; 5] = [0.0, 0.0, 1.5, 1.0, 1.0];
/// The parts of a node with an order of its own spread over this much.
const NODE_SPREAD: f32 = 0.04;
/// A node's origin is its pivot if it is within this many meters of it.
const MAX_PIVOT_GAP: f32 = 1.5;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Flight {
    pub pivot: Vec3,
    /// Of unit length.
    pub axis: Vec3,
    /// 0 for the first part and 1 for the last.
    pub order: f32,
    /// 1 to the front, −1 to the back.
    pub side: f32,
    /// From the pivot to its farthest corner.
    pub radius: f32,
    /// The height of the ground under it.
    pub ground: f32,
}

pub(crate) fn flights(
    building: Building,
    parts: &[Part],
    supports: &Supports,
    block: f32,
) -> Vec<Flight> {
    let mut levels = vec![0.0f32; parts.len()];
    for number in supports.sequence.iter().map(|&part| part as usize) {
        let part = &parts[number];
        let own = part.bounds.min.y
            + block * (DELAYS[part.class as usize] + Dice::new(number as u64).roll() * 0.6);
        levels[number] = supports.of[number]
            .iter()
            .map(|support| levels[support.part as usize])
            .fold(own, f32::max);
    }
    // The sort is stable, so a part stays after a support of the same level.
    let mut sequence = supports.sequence.clone();
    sequence.sort_rising(|own| levels[*own as usize]);
    let (mut orders, mut time) = (vec![0.0; parts.len()], 0.0);
    for &part in &sequence {
        orders[part as usize] = time;
        // A heap of small trim shouldn't take longer than the walls.
        time += (parts[part as usize].bounds.size().length() / block).clamp(0.05, 1.5);
    }
    let last = orders.iter().copied().fold(1e-6, f32::max);

    let flight = |(part, order): (&Part, f32)| {
        let piece = &building.shape.soup.model.pieces[part.piece as usize];
        let (origin, own_axis) =
            (Vec3::from(piece.placed.transform.translation), piece.placed.transform.x_axis);
        let along = Vec3::Y.cross(part.front);
        let (pivot, axis) = match part.is_node && part.bounds.grown(MAX_PIVOT_GAP).contains(origin)
        {
            true => (origin, Vec3::from(own_axis).normalize_or(along)),
            false => (part.center, along),
        };
        let is_outdoors =
            part.class != Class::Wall || building.shape.openness[part.donor as usize] > 0.0;
        let order = order / last;
        Flight {
            pivot,
            axis,
            order: piece.orders.order.map_or(order, |own| own + (order - own) * NODE_SPREAD),
            side: if piece.orders.flies_in_front.unwrap_or(is_outdoors) { 1.0 } else { -1.0 },
            radius: part
                .bounds
                .corners()
                .iter()
                .map(|corner| corner.distance(pivot))
                .fold(1e-3, f32::max),
            ground: part.center.y - building.ground.clearance(part.center),
        }
    };
    parts.iter().zip(orders).map(flight).collect()
}
