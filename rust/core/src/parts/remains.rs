//! The heaps and the pieces of one fall, as a bake keeps them, and where they are at a value of `missing`.

use glam::{Affine3A, Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::entrance::Entrance;
use super::plan::Plan;
use crate::math::{rotation_by, smoothstep};

/// The values of `missing` at which heaps are worked out. They have no height at the first.
pub const STAGES: [f32; 5] = [0.12, 0.3, 0.47, 0.65, 1.0];
/// The surface lies this many meters under the floor where it has no height.
pub const SUNK: f32 = 0.03;
/// A piece turns about its hinge over this much of `missing`.
pub const HINGE_SPAN: f32 = 0.07;
/// Metal bends over this many meters from its hinge.
pub const BEND_LENGTH: f32 = 1.3;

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
    pub(super) limits: Vec<[f32; 2]>,
    /// Two neighboring nodes, and the part at the foot of the wall between them.
    pub(super) gates: Vec<([u32; 2], u32)>,
    /// For each node, the parts of the model that are over it, and those of its interior.
    pub(super) covers: Vec<[Vec<u32>; 2]>,
    /// Whether it is one piece of a building, whose other walls it doesn't know.
    pub(super) is_piece: bool,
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

/// Where the heaps' mesh is.
pub struct HeapRoom {
    /// As [`Grounds::limits`]: they fall to nothing where the mesh ends, but keep no passage clear.
    pub limits: Vec<[f32; 2]>,
    /// For each node, the number of the cell whose first corner it is.
    pub cells: Vec<u16>,
}

/// One square of the lattice. A wall that crosses it parts the heap outside from the one inside.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct HeapCell {
    /// Its first corner, whose height is over 0 if any of its corners' is.
    pub node: u16,
    /// Each corner is on the floor, and rises with a node.
    pub faces: Vec<[(Vec3, u16); 3]>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Pose {
    /// Between these values of `missing` it hangs on its hinge.
    pub starts: f32,
    pub drops: f32,
    /// The part that it hangs on.
    pub holder: u32,
    pub pivot: Vec3,
    /// Its axis times its angle.
    pub turn: Vec3,
    /// Whether it is sheet metal, which turns less near its hinge.
    pub bends: bool,
    /// After that it lies here, raised by the heap at this node. With none, it is lost in the heap.
    pub rotation: Quat,
    pub shift: Vec3,
    pub node: Option<u16>,
}

impl Pose {
    pub fn at(&self, missing: f32, heap: impl FnOnce(usize) -> f32) -> Option<Affine3A> {
        if missing <= self.drops {
            return Some(about(self.pivot, self.turn_at(missing)));
        }
        let lift = Vec3::Y * heap(self.node?.into());
        Some(Affine3A::from_rotation_translation(self.rotation, self.shift + lift))
    }

    /// A point of it as it is bent, before [`Pose::at`] moves that.
    pub fn bent(&self, point: Vec3, missing: f32) -> Vec3 {
        if !self.bends || missing > self.drops {
            return point;
        }
        let far = (point - self.pivot).cross(self.turn.normalize_or_zero()).length();
        let back = self.turn_at(missing) * ((far / BEND_LENGTH).min(1.0) - 1.0);
        about(self.pivot, back).transform_point3(point)
    }

    fn turn_at(&self, missing: f32) -> Vec3 {
        self.turn * smoothstep(self.starts, self.starts + HINGE_SPAN, missing)
    }
}

pub fn about(pivot: Vec3, turn: Vec3) -> Affine3A {
    let rotation = rotation_by(turn);
    Affine3A::from_rotation_translation(rotation, pivot - rotation * pivot)
}

impl Aftermath {
    /// In meters over the node's floor. Under 0 where no heap is near.
    pub fn heap_at(&self, grounds: &Grounds, node: usize, missing: f32) -> f32 {
        let stage = STAGES[1..4].iter().filter(|&&stage| missing > stage).count();
        let steps = |at: usize| at.checked_sub(1).map_or(0.0, |at| self.heights[node][at].into());
        let share = crate::math::ramp(STAGES[stage], STAGES[stage + 1], missing);
        (steps(stage) + (steps(stage + 1) - steps(stage)) * share - 1.0) * grounds.height_step
    }

    pub fn pose_of(&self, part: usize) -> Option<&Pose> {
        self.poses.get(usize::from(*self.pose_numbers.get(part)?).checked_sub(1)?)
    }

    /// What takes a part that has gone to where it is now, if it is still to be seen.
    pub fn motion(&self, grounds: &Grounds, part: usize, missing: f32) -> Option<Affine3A> {
        self.pose_of(part)?.at(missing, |node| self.heap_at(grounds, node, missing).max(0.0))
    }

    /// The triangles of the heaps that have any height, counterclockwise seen from above.
    pub fn heap_faces(&self, grounds: &Grounds, missing: f32) -> impl Iterator<Item = [Vec3; 3]> {
        let faces =
            grounds.cells.iter().filter(|_| !self.heights.is_empty()).flat_map(|cell| &cell.faces);
        faces.filter_map(move |corners| {
            let heights =
                corners.map(|(_, node)| self.heap_at(grounds, node.into(), missing).max(0.0));
            let lifted = || [0, 1, 2].map(|at| corners[at].0 + Vec3::Y * heights[at]);
            heights.iter().any(|&height| height > SUNK).then(lifted)
        })
    }
}
