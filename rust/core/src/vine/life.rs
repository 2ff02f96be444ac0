//! When a stem or a leaf goes, in each order that its building may fall in.

use serde::{Deserialize, Serialize};

use super::{Stage, VARIANTS};
use crate::damage::Outcome;
use crate::parts::ORDERS;

/// A seed picks both a growth and an order, so a growth meets this many orders.
pub(super) const SLOTS: usize = ORDERS / VARIANTS as usize;
/// `missing` is kept in this many steps, and one more stands for "never".
pub const LIFE_STEPS: u8 = 126;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Life {
    /// For each order that a growth meets, the step of `missing` past which it is gone.
    pub(super) steps: [u8; SLOTS],
    /// The part that it holds on to, plus one, or 0. It goes when a hit takes that.
    pub(super) part: u16,
    /// For a plant in a ruin, the step at which it comes, or else 0.
    pub(super) first: u8,
}

impl Life {
    pub const ENDLESS: Life = Life { steps: [LIFE_STEPS + 1; SLOTS], part: 0, first: 0 };

    pub fn survives(self, damage: &Outcome) -> bool {
        self.part == 0 || !damage.is_gone(usize::from(self.part) - 1)
    }

    /// What a vertex has in `UV2.y`: its pergola's number plus one, or else minus its part's with its first
    /// step in 256ths.
    pub(super) fn owner(self, pergola: f32) -> f32 {
        if pergola > 0.0 { pergola } else { -f32::from(self.part) - f32::from(self.first) / 256.0 }
    }

    pub fn lasts(self, Stage { order, missing, has_rubble, .. }: Stage) -> bool {
        let now = missing * f32::from(LIFE_STEPS);
        now <= f32::from(self.steps[order / usize::from(VARIANTS)])
            && (self.first == 0 || has_rubble && now > f32::from(self.first))
    }

    /// Seven bits a step. With bit 29 set, each word is an ordinary float.
    pub(super) fn to_words(self) -> [u32; 2] {
        [0, 4].map(|first| {
            (0..4).fold(1 << 29, |word, at| word | u32::from(self.steps[first + at]) << (7 * at))
        })
    }

    /// It keeps its own part, if it has one.
    pub(super) fn merged(self, other: Life, pick: fn(u8, u8) -> u8) -> Life {
        let steps = std::array::from_fn(|slot| pick(self.steps[slot], other.steps[slot]));
        Life { steps, part: if self.part == 0 { other.part } else { self.part }, ..self }
    }
}
