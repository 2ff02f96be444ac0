//! When a stem or a leaf goes, in each order that its building may fall in.

use serde::{Deserialize, Serialize};

use super::VARIANTS;
use crate::parts::ORDERS;

/// A seed picks both a growth and an order, so a growth meets this many orders.
const SLOTS: usize = ORDERS / VARIANTS as usize;
/// `missing` is kept in this many steps, and one more stands for "never".
pub const LIFE_STEPS: u8 = 126;

/// For each order that a growth meets, the step of `missing` past which it is gone.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Life(pub(super) [u8; SLOTS]);

impl Life {
    pub const ENDLESS: Life = Life([LIFE_STEPS + 1; SLOTS]);

    pub fn lasts(self, order: usize, missing: f32) -> bool {
        missing * f32::from(LIFE_STEPS) <= f32::from(self.0[order / usize::from(VARIANTS)])
    }

    /// Seven bits a step. With bit 29 set, each word is an ordinary float.
    pub(super) fn to_words(self) -> [u32; 2] {
        [0, 4].map(|first| {
            (0..4).fold(1 << 29, |word, at| word | u32::from(self.0[first + at]) << (7 * at))
        })
    }

    pub(super) fn merged(self, other: Life, pick: fn(u8, u8) -> u8) -> Life {
        Life(std::array::from_fn(|slot| pick(self.0[slot], other.0[slot])))
    }
}
