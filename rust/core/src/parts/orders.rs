//! The seeded value of `missing` at which each part goes.

use super::groups::{Breaks, Part};
use crate::random::Dice;
use crate::surface::Kind;

/// How many different ruins one model has. The seed picks one.
pub const ORDERS: usize = 32;
/// A value that `missing` never passes.
const NEVER: f32 = 2.0;
/// Parts that overlap can each seem to rest on the other, so a pile is followed only this far.
const MAX_PILE: usize = 32;
/// Values lie between these, so nothing is gone at 0 and everything that breaks is gone at 1.
const FIRST: f32 = 0.02;
const LAST: f32 = 0.99;

/// The value for each order: the part's own, or that of the pile on top of it if that goes later.
pub fn break_values(parts: &[Part], number: usize) -> [f32; ORDERS] {
    let pile =
        std::iter::successors(Some(number), |&below| parts[below].load.map(|load| load as usize));
    pile.take(MAX_PILE)
        .map(|number| own_values(&parts[number], number))
        .fold([0.0; ORDERS], |latest, own| {
            std::array::from_fn(|order| latest[order].max(own[order]))
        })
}

fn own_values(part: &Part, number: usize) -> [f32; ORDERS] {
    // Under 1, a kind holds on longer: tiles go before trim.
    let frailty = match part.breaks {
        Breaks::Never => return [NEVER; ORDERS],
        Breaks::Authored => 1.0,
        Breaks::Shell(Kind::Roof) => 0.4,
        Breaks::Shell(_) => 0.28,
    };
    let mut dice = Dice::new(number as u64);
    std::array::from_fn(|_| FIRST + (LAST - FIRST) * libm::powf(dice.roll(), frailty))
}
