//! Which of a building's parts are in their places: a pure function of its bake and a few numbers.
//!
//! Drawing, collision and queries all ask this, so that they agree. The shaders do the same sums.

use crate::parts::Ruin;

/// Everything that decides which parts are in their places.
#[derive(Clone, Copy, PartialEq)]
pub struct Condition {
    /// Which of the bake's orders of falling the seed has picked.
    pub order: usize,
    pub missing: f32,
    /// Of its assembly, and the share of the parts that are in the air at once.
    pub progress: f32,
    pub flying_share: f32,
}

impl Default for Condition {
    fn default() -> Condition {
        Condition { order: 0, missing: 0.0, progress: 1.0, flying_share: 1.0 }
    }
}

impl Condition {
    /// Whether a part is in its place: neither gone, nor still to land.
    pub fn stands(&self, ruin: &Ruin, part: usize) -> bool {
        let lands_at = self.flying_share + ruin.flights[part].order * (1.0 - self.flying_share);
        ruin.stands(part, self.order, self.missing) && self.progress >= lands_at.min(1.0)
    }

    /// Whether a body would run into it: it stands, and its node isn't hidden.
    pub fn is_solid(&self, ruin: &Ruin, part: usize) -> bool {
        self.stands(ruin, part) && !ruin.parts[part].is_hidden
    }
}
