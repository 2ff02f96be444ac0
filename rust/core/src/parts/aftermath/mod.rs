//! What a fall leaves: heaps, pieces that hang, lean or lie, and where the sky comes in.
//!
//! [`Aftermath::of`] is a plain function of when each part goes. A bake keeps its result for each order, and
//! `shaders/debris.gdshaderinc` reads that. [`AddedDebris::of`] is the same for what hits bring down on top.

mod added;
mod heaps;
mod piece;
mod pieces;
mod poses;
mod ridge;
mod sky;
#[cfg(test)]
mod tests;

pub use added::{AddedDebris, NodeDebris};
pub(super) use heaps::TOWER;
use rayon::prelude::*;
pub use sky::LATEST as LATEST_SKY;

use super::entrance::Entrance;
use super::plan::Plan;
use super::{Aftermath, Grounds, NEVER, ORDERS, Ruin};

/// Works out each order's.
pub fn add(ruin: &mut Ruin, plan: Plan, entrances: Vec<Entrance>, is_piece: bool) {
    let grounds = Grounds::new(ruin, plan, entrances, is_piece);
    ruin.interior();
    let fall = |order: usize| {
        let mut values = Vec::from_iter(ruin.values.iter().map(|values| values[order]));
        (Aftermath::of(ruin, &grounds, &mut values, order as u64), values)
    };
    let (aftermaths, orders): (Vec<_>, Vec<_>) = (0..ORDERS).into_par_iter().map(fall).unzip();
    for (part, values) in ruin.values.iter_mut().enumerate() {
        *values = std::array::from_fn(|order| orders[order][part]);
    }
    (ruin.aftermaths, ruin.grounds) = (aftermaths, Some(grounds));
}

/// As [`Aftermath::heights`], once all has been knocked down.
pub fn leveled(ruin: &Ruin, grounds: &Grounds) -> Vec<[u8; 4]> {
    let values =
        Vec::from_iter(ruin.parts.iter().map(|own| if own.is_protected { NEVER } else { 0.9 }));
    heaps::pile(ruin, grounds, &values, 0)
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
}
