//! The seeded value of `missing` at which each part goes.

use super::groups::{Breaks, Part};
use crate::random::Dice;
use crate::surface::Kind;

/// How many different ruins one model has. The seed picks one.
pub const ORDERS: usize = 32;
/// A value that `missing` never passes.
const NEVER: f32 = 2.0;
/// Values lie between these, so nothing is gone at 0 and everything that breaks is gone at 1.
const FIRST: f32 = 0.02;
const LAST: f32 = 0.99;

/// The value for each order. `number` is the part's place in its model.
pub fn break_values(part: &Part, number: usize) -> [f32; ORDERS] {
    // Under 1, a kind holds on longer: glass goes first, then tiles, then trim.
    let frailty = match part.breaks {
        Breaks::Never => return [NEVER; ORDERS],
        Breaks::Authored | Breaks::Shell(Kind::Glass) => 1.0,
        Breaks::Shell(Kind::Roof) => 0.4,
        Breaks::Shell(_) => 0.28,
    };
    let mut dice = Dice::new(number as u64);
    std::array::from_fn(|_| FIRST + (LAST - FIRST) * libm::powf(dice.roll(), frailty))
}
