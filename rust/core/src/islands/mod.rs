//! Places discs inside walls, one at a time, by gradient descent on a penalty. Gaps are edge to edge.
//!
//! # Method
//!
//! Islands are placed one at a time, the largest first. Each descends from a seeded random start, with a line search,
//! on the sum of three squares: how far it is inside the margin, how far its nearest gap is out of range, and
//! `evenness` times the difference between its two nearest gaps. A last descent leaves the third out. A place that
//! fails the final check starts again, up to 96 times, and a small layout with a misfit is tried up to 8 times.
//! It is a search, so it can miss a tight packing that exists.

mod descent;
mod placed;
#[cfg(test)]
mod tests;

use glam::{DVec2, Vec2};
use placed::{Disc, PlacedDiscs};

use crate::random::{Dice, mix};

pub const MAX_ISLANDS: usize = 100_000;
/// The farthest that a wall may be from the origin, and the longest margin, gap or radius.
pub const MAX_LENGTH: f32 = 1e7;
/// How many starts an island gets, and how many if one that was hardly larger has found no room.
const STARTS: [usize; 2] = [96, 4];
const HARDLY_LARGER: f64 = 1.05;
/// Whole layouts are tried until all fit: at most this many, with at most the second of islands in all.
const LAYOUTS: [usize; 2] = [8, 256];

#[derive(Clone, Copy, Debug)]
pub struct Rules {
    /// The walls.
    pub min: Vec2,
    pub max: Vec2,
    pub wall_margin: f32,
    pub min_gap: f32,
    pub max_gap: f32,
    /// The weight of the difference between the gaps to the two nearest neighbors.
    pub evenness: f32,
    pub seed: i64,
}

#[derive(Clone, Copy, Debug)]
pub struct Island {
    pub radius: f32,
    pub pin: Option<Vec2>,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum RulesError {
    #[error("bounds has no area, is NaN, or reaches past {MAX_LENGTH}. Give it a size")]
    Bounds,
    #[error("{0} is negative, NaN or over {MAX_LENGTH}. Correct it")]
    Number(&'static str),
    #[error("min_gap ({0}) is over max_gap ({1}). Swap them")]
    Gaps(f32, f32),
    #[error("there are {0} islands, and the limit is {MAX_ISLANDS}. Use several placers")]
    TooMany(usize),
}

/// Why one island has no place. It reads on from the island's name.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum Misfit {
    #[error("has a radius that is negative, NaN or infinite. Correct it")]
    Radius,
    #[error("is larger than the area inside wall_margin. Make it smaller, or widen bounds")]
    TooLarge,
    #[error("found no room. Widen bounds, lower min_gap or wall_margin, or raise max_gap")]
    NoRoom,
    #[error("is pinned inside wall_margin, or under min_gap from another pinned one. Move it")]
    BadPin,
    #[error("is pinned over max_gap from every other island. Move it, or add more islands")]
    LonePin,
}

pub type IslandPlaces = Vec<Result<Vec2, Misfit>>;

/// One for each island. No place in it breaks a rule. The largest are placed first.
pub fn place(rules: &Rules, islands: &[Island]) -> Result<IslandPlaces, RulesError> {
    rules.check(islands.len())?;
    let mut order: Vec<usize> = (0..islands.len()).collect();
    order.sort_by(|&a, &b| {
        let [a, b] = [islands[a], islands[b]];
        b.pin.is_some().cmp(&a.pin.is_some()).then(b.radius.total_cmp(&a.radius))
    });
    let mut dice = Dice::new(mix(rules.seed as u64));
    let unlucky = |layout: &IslandPlaces| {
        layout
            .iter()
            .filter(|outcome| matches!(outcome, Err(Misfit::NoRoom | Misfit::LonePin)))
            .count()
    };
    let mut best = lay_out(rules, islands, &order, &mut dice);
    for _ in 1..LAYOUTS[0].min(LAYOUTS[1] / islands.len().max(1)) {
        if unlucky(&best) > 0 {
            best = std::cmp::min_by_key(best, lay_out(rules, islands, &order, &mut dice), unlucky);
        }
    }
    Ok(best)
}

fn lay_out(rules: &Rules, islands: &[Island], order: &[usize], dice: &mut Dice) -> IslandPlaces {
    let (mut layout, mut placed) =
        (vec![Err(Misfit::NoRoom); islands.len()], PlacedDiscs::default());
    let (mut least_failed, mut lone_pins) = (f64::INFINITY, Vec::new());
    for &number in order {
        let (Island { pin, .. }, radius) = (islands[number], f64::from(islands[number].radius));
        let found = match (rules.room_for(radius), pin) {
            (Err(misfit), _) => Err(misfit),
            (Ok(_), Some(pin)) => {
                let disc = Disc { center: pin.as_dvec2(), radius };
                let is_clear = pin.is_finite() && rules.is_clear(disc, placed.closest(disc));
                lone_pins.extend(is_clear.then_some((number, disc)));
                is_clear.then_some(disc).ok_or(Misfit::BadPin)
            }
            (Ok(room), None) => {
                while lone_pins.pop_if(|(_, pin)| !rules.is_alone(*pin, &placed)).is_some() {}
                let beside = lone_pins.last().map(|(_, pin)| *pin);
                let starts = STARTS[usize::from(radius * HARDLY_LARGER >= least_failed)];
                let found = (0..starts).find_map(|start| {
                    let roll = Vec2::new(dice.roll(), dice.roll()).as_dvec2();
                    let center = match beside.filter(|_| start < starts / 2) {
                        Some(pin) => {
                            pin.center + (roll - 0.5).normalize_or(DVec2::X) * (pin.radius + radius)
                        }
                        None => room[0] + (room[1] - room[0]) * roll,
                    };
                    descent::settle(rules, &placed, Disc { center, radius })
                });
                least_failed =
                    if found.is_none() && starts == STARTS[0] { radius } else { least_failed };
                found.ok_or(Misfit::NoRoom)
            }
        };
        found.iter().for_each(|disc| placed.add(*disc));
        layout[number] = found.map(|disc| disc.center.as_vec2());
    }
    for (number, _) in lone_pins.into_iter().filter(|(_, pin)| rules.is_alone(*pin, &placed)) {
        layout[number] = Err(Misfit::LonePin);
    }
    layout
}

impl Rules {
    fn check(&self, count: usize) -> Result<(), RulesError> {
        let numbers = [
            ("wall_margin", self.wall_margin),
            ("min_gap", self.min_gap),
            // It may be infinite, for no limit.
            ("max_gap", if self.max_gap > MAX_LENGTH { MAX_LENGTH } else { self.max_gap }),
            ("evenness", self.evenness),
        ];
        let is_near = |corner: Vec2| corner.abs().cmple(Vec2::splat(MAX_LENGTH)).all();
        if !(self.min.cmplt(self.max).all() && is_near(self.min) && is_near(self.max)) {
            Err(RulesError::Bounds)
        } else if let Some((name, _)) =
            numbers.iter().find(|named| !(0.0..=MAX_LENGTH).contains(&named.1))
        {
            Err(RulesError::Number(name))
        } else if self.min_gap > self.max_gap {
            Err(RulesError::Gaps(self.min_gap, self.max_gap))
        } else if count > MAX_ISLANDS {
            Err(RulesError::TooMany(count))
        } else {
            Ok(())
        }
    }

    /// The corners between which a disc's center may be.
    fn room(&self, radius: f64) -> [DVec2; 2] {
        let inset = f64::from(self.wall_margin) + radius;
        [self.min.as_dvec2() + inset, self.max.as_dvec2() - inset]
    }

    fn room_for(&self, radius: f64) -> Result<[DVec2; 2], Misfit> {
        match self.room(radius) {
            _ if !(0.0..f64::INFINITY).contains(&radius) => Err(Misfit::Radius),
            [min, max] if min.cmpgt(max).any() => Err(Misfit::TooLarge),
            room => Ok(room),
        }
    }

    /// How far a place may move when it is rounded to 32-bit floats.
    fn rounding(&self) -> f64 {
        f64::from(self.min.abs().max(self.max.abs()).max_element() * 2.0 * f32::EPSILON)
    }

    /// The least and the most gap. If they are equal, no 32-bit place is exactly at it.
    fn gaps(&self) -> [f64; 2] {
        let [least, most] = [self.min_gap, self.max_gap].map(f64::from);
        let slack = (self.rounding() - (most - least) / 2.0).max(0.0);
        [least - slack, most + slack]
    }

    fn is_clear(&self, disc: Disc, closest: Option<Disc>) -> bool {
        let [min, max] = self.room(disc.radius);
        disc.center.clamp(min, max) == disc.center
            && closest.is_none_or(|other| disc.gap_to(other) >= self.gaps()[0])
    }

    /// For a disc that has been placed, and so is its own nearest. The only one is not alone.
    fn is_alone(&self, disc: Disc, placed: &PlacedDiscs) -> bool {
        placed.nearest(disc).nth(1).is_some_and(|other| disc.gap_to(other) > self.gaps()[1])
    }
}
