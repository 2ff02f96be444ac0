//! What `pieces` and `ridge` choose, and `poses` lays down.

use glam::Vec3;

/// Parts that move as one.
pub struct Piece {
    pub parts: Vec<usize>,
    /// For a piece of a sagging ridge. Any other finds its own hinge.
    pub fold: Option<Fold>,
}

/// As in a pose.
#[derive(Clone, Copy)]
pub struct Fold {
    pub pivot: Vec3,
    pub turn: Vec3,
    pub drops: f32,
}
