//! What a fall leaves: heaps, pieces that hang, lean or lie, and where the sky comes in.
//!
//! [`Aftermath::of`] is a plain function of when each part goes. A bake keeps its result for each order, and
//! `shaders/debris.gdshaderinc` reads that.

mod heaps;
mod pieces;
mod poses;
mod sky;
#[cfg(test)]
mod tests;

use glam::{Affine3A, Vec3};
use serde::{Deserialize, Serialize};

pub use heaps::{HeapCell, STAGES};
pub use poses::{HINGE_SPAN, Pose};
pub use sky::LATEST as LATEST_SKY;

use super::Ruin;
use super::entrance::Entrance;
use super::plan::Plan;

/// Where a building's parts may come to rest. It doesn't depend on which have fallen.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct Grounds {
    pub plan: Plan,
    pub entrances: Vec<Entrance>,
    /// The meters that one step of a heap's height stands for.
    pub height_step: f32,
    /// The heaps' surface, while they have no height.
    pub cells: Vec<HeapCell>,
    /// For each node: how high a heap may be there, and how high it must be as a ramp to an entrance.
    limits: Vec<[f32; 2]>,
    /// Two neighboring nodes, and the part at the foot of the wall between them.
    gates: Vec<([u32; 2], u32)>,
    /// For each node, the parts of the model that are over it, and those of its interior.
    covers: Vec<[Vec<u32>; 2]>,
    /// Whether it is one piece of a building, whose other walls it doesn't know.
    is_piece: bool,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
pub struct Aftermath {
    /// For each node and stage: 0 if no heap is near, or else its height in steps, plus one.
    pub heights: Vec<[u8; 4]>,
    /// For each node, in 255ths: when the sky reaches the top floor round it, and the ground floor.
    pub skies: Vec<[u8; 2]>,
    /// For each part: 0 if it is lost in the heaps, or else the number of its pose, plus one.
    pub pose_numbers: Vec<u8>,
    pub poses: Vec<Pose>,
}

impl Aftermath {
    /// `values` says when each part goes. Parts that fall as one piece are brought forward to go together.
    pub fn of(ruin: &Ruin, grounds: &Grounds, values: &mut [f32], seed: u64) -> Aftermath {
        let pieces = pieces::choose(ruin, grounds, values, seed);
        let mut aftermath = Aftermath {
            heights: heaps::pile(ruin, grounds, values, seed),
            skies: sky::openings(grounds, values),
            pose_numbers: vec![0; values.len()],
            poses: Vec::new(),
        };
        poses::lay(ruin, grounds, (values, seed), &pieces, &mut aftermath);
        aftermath
    }

    /// In meters over the node's floor. Under 0 where no heap is near.
    pub fn heap_at(&self, grounds: &Grounds, node: usize, missing: f32) -> f32 {
        let stage = STAGES[1..4].iter().filter(|&&stage| missing > stage).count();
        let steps = |at: usize| at.checked_sub(1).map_or(0.0, |at| self.heights[node][at].into());
        let share = crate::math::ramp(STAGES[stage], STAGES[stage + 1], missing);
        (steps(stage) + (steps(stage + 1) - steps(stage)) * share - 1.0) * grounds.height_step
    }

    /// What takes a part that has gone to where it is now, if it is still to be seen.
    pub fn motion(&self, grounds: &Grounds, part: usize, missing: f32) -> Option<Affine3A> {
        let pose = &self.poses[usize::from(*self.pose_numbers.get(part)?).checked_sub(1)?];
        pose.at(missing, |node| self.heap_at(grounds, node, missing).max(0.0))
    }

    /// The triangles of the heaps that have any height, counterclockwise seen from above.
    pub fn heap_faces(&self, grounds: &Grounds, missing: f32) -> impl Iterator<Item = [Vec3; 3]> {
        let faces =
            grounds.cells.iter().filter(|_| !self.heights.is_empty()).flat_map(|cell| &cell.faces);
        faces.filter_map(move |corners| {
            let heights =
                corners.map(|(_, node)| self.heap_at(grounds, node.into(), missing).max(0.0));
            let lifted = || [0, 1, 2].map(|at| corners[at].0 + Vec3::Y * heights[at]);
            heights.iter().any(|&height| height > heaps::SUNK).then(lifted)
        })
    }
}
