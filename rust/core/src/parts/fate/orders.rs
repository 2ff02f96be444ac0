//! The value of `missing` at which each part goes, in each seeded order.
//!
//! A part goes at its own time, or when its supports no longer hold it.

use rayon::prelude::*;

use super::supports::{SIDES, Supports};
use super::times::{Time, Timer};
use crate::look::packed_seed;
use crate::math::ramp;
use crate::mesh::Soup;
use crate::model::Load;
use crate::parts::{Class, Lifetime, Part};
use crate::surface::Kind;

/// How many different ruins one model has. The seed picks one.
pub const ORDERS: usize = 32;
/// A value that `missing` never passes.
pub const NEVER: f32 = 2.0;
/// Nothing goes before this.
const FIRST: f32 = 0.02;
/// Walls start to fall here.
const FIRST_WALL: f32 = 0.42;
/// What spans a gap goes this much before what holds it, so that no long slab juts out.
const SAG: f32 = 0.07;
/// A block lasts at most this long after one under it, so that no overhang grows course by course.
const CORBEL: f32 = 0.11;
/// The same for a door or a frame, after one of the blocks that it is fixed to.
const LOOSENED: f32 = 0.04;

/// At 1, the walls have lost this share, as far as the whole building's loss stays within the second.
const WALL_LOSS: f32 = 0.28;
const LOSS: [f32; 2] = [0.47, 0.57];
/// This many rafters stay, if the loss can still be the second.
const LEAST_RAFTERS: usize = 3;
const LEAST_LOSS: f32 = 0.44;
/// The search for the pace that gives that loss: its bounds, and its steps.
const PACES: [f32; 2] = [0.1, 4.0];
const STEPS: usize = 10;

/// In a building of pieces, the roof is all gone here, and only then do the walls under it fall.
const ROOF_GONE: f32 = 0.8;
/// The same for what stands on the roof.
const PERCH_GONE: f32 = 0.34;

pub fn order_of(seed: i64) -> usize {
    usize::from(packed_seed(seed)) % ORDERS
}

#[derive(Clone, Copy)]
struct FallPlan {
    /// Under 1 it holds everything back, and over 1 it lets the walls fall deeper.
    pace: f32,
    rafters: usize,
}

struct Planner<'a> {
    parts: &'a [Part],
    supports: &'a Supports,
}

pub fn break_values(
    soup: &Soup,
    parts: &[Part],
    supports: &Supports,
    block: f32,
) -> Vec<[f32; ORDERS]> {
    let (planner, timer) =
        (Planner { parts, supports }, Timer::new(parts, supports, soup.bounds, block));
    let biases: Vec<f32> = parts.iter().map(|part| part.bias(soup.model)).collect();
    let load = soup.model.stacking.map_or(Load::Free, |stacking| stacking.load);
    let orders: Vec<Vec<f32>> = (0..ORDERS)
        .into_par_iter()
        .map(|order| planner.order(&timer.times(order), &biases, load))
        .collect();
    (0..parts.len()).map(|part| std::array::from_fn(|order| orders[order][part])).collect()
}

impl Planner<'_> {
    /// `biases` is the user's wish for each part, from −1 (it stays) to 1 (it goes early).
    fn order(&self, times: &[Time], biases: &[f32], load: Load) -> Vec<f32> {
        let usual = FallPlan { pace: 1.0, rafters: 0 };
        let all_gone_by = |last: f32| {
            let mut values = self.values(times, usual, biases);
            self.drop_eaves(&mut values);
            let brought_forward = |(value, bias): (f32, &f32)| match *bias {
                ..=-1.0 => value,
                _ => last * (1.0 - libm::expf(-value / last)),
            };
            values.into_iter().zip(biases).map(brought_forward).collect()
        };
        let with_walls_kept = || {
            let kept = |&time| if let Time::Depth(_) = time { Time::Kept } else { time };
            self.values(&times.iter().map(kept).collect::<Vec<_>>(), usual, biases)
        };
        let values: Vec<f32> = match load {
            Load::Free => self.free_values(times, biases),
            Load::Bearing => with_walls_kept(),
            Load::Roofed => {
                let late = |value: f32| match value {
                    1.0.. => value,
                    _ => ROOF_GONE + (1.0 - ROOF_GONE) * ramp(FIRST_WALL, 1.0, value),
                };
                let both = with_walls_kept().into_iter().zip(self.free_values(times, biases));
                let mut values: Vec<f32> = both.map(|(kept, free)| kept.min(late(free))).collect();
                for part in self.supports.sequence.iter().map(|&part| part as usize) {
                    values[part] = values[part].min(self.supports.hold(part, &values));
                }
                values
            }
            Load::Roof => all_gone_by(ROOF_GONE),
            Load::Perched => all_gone_by(PERCH_GONE),
        };
        values.iter().map(|&value| if value >= 1.0 { NEVER } else { value.max(FIRST) }).collect()
    }

    fn free_values(&self, times: &[Time], biases: &[f32]) -> Vec<f32> {
        // On some models a few rafters need most of the walls.
        let plan = Some(self.plan(times, LEAST_RAFTERS)).filter(|(_, loss)| *loss > LEAST_LOSS);
        let (plan, _) = plan.unwrap_or_else(|| self.plan(times, 0));
        self.values(times, plan, biases)
    }

    /// A roof's lowest parts hang out past the wall, so they go with the last part that they hold.
    fn drop_eaves(&self, values: &mut [f32]) {
        let mut last_held = vec![0.0f32; values.len()];
        for (part, supports) in self.supports.of.iter().enumerate() {
            for support in supports.iter().map(|support| support.part as usize) {
                last_held[support] = last_held[support].max(values[part]);
            }
        }
        for part in (0..values.len()).filter(|&part| self.supports.of[part].is_empty()) {
            values[part] = values[part].min(last_held[part].max(FIRST_WALL));
        }
    }

    /// It is found without the user's wishes, so that those change nothing elsewhere. Gives its loss too.
    fn plan(&self, times: &[Time], rafters: usize) -> (FallPlan, f32) {
        let none = vec![0.0; times.len()];
        let values = |pace: f32| self.values(times, FallPlan { pace, rafters }, &none);
        let [mut slow, mut fast] = PACES;
        for _ in 0..STEPS {
            let pace = (slow + fast) / 2.0;
            let values = values(pace);
            let [whole, walls] = [None, Some(Class::Wall)].map(|class| self.loss(&values, class));
            let is_too_much = whole > LOSS[1] || whole > LOSS[0] && walls > WALL_LOSS;
            (slow, fast) = if is_too_much { (slow, pace) } else { (pace, fast) };
        }
        // One block can take much with it, so the two may be far apart.
        let [slow, fast] =
            [slow, fast].map(|pace| (FallPlan { pace, rafters }, self.loss(&values(pace), None)));
        let miss = |loss: f32| (loss - LOSS[0].midpoint(LOSS[1])).abs();
        if miss(fast.1) < miss(slow.1) { fast } else { slow }
    }

    fn values(
        &self,
        times: &[Time],
        FallPlan { pace, rafters }: FallPlan,
        biases: &[f32],
    ) -> Vec<f32> {
        let own = |(number, part): (usize, &Part)| {
            let value = match times[number] {
                Time::At(time)
                    if part.lifetime == Lifetime::Authored || part.kind == Kind::Cloth =>
                {
                    time
                }
                Time::At(time) => time / pace.min(1.0),
                Time::Depth(depth) => {
                    (FIRST_WALL + (1.0 - FIRST_WALL) * depth / (pace - 1.0).max(0.04))
                        / pace.min(1.0)
                }
                Time::Kept => 2.0 * NEVER,
            };
            let haste = biases[number].max(0.0);
            value / (1.0 + value * haste * haste) * (1.0 - 0.4 * haste)
        };
        let mut values: Vec<f32> = self.parts.iter().enumerate().map(own).collect();
        self.settle(&mut values);
        let mut delays: Vec<f32> = biases.iter().map(|bias| -bias).collect();
        // A ruin keeps a few rafters: those that come nearest to standing anyway.
        if biases.iter().all(|&bias| bias <= 0.0) {
            let is_kept = |&part: &usize| {
                matches!(times[part], Time::Kept) && self.parts[part].class == Class::Rafter
            };
            let mut kept: Vec<usize> = (0..times.len()).filter(is_kept).collect();
            kept.sort_by(|a, b| values[*b].total_cmp(&values[*a]));
            kept.iter()
                .take(rafters)
                .for_each(|&part| delays[part] = delays[part].max(1.001 - values[part]));
        }
        self.hold_up(&mut values, &delays);
        values
    }

    /// The share of the area of a class, or of all, that is gone at 1.
    fn loss(&self, values: &[f32], class: Option<Class>) -> f32 {
        let all = || {
            self.parts.iter().zip(values).filter(|(part, _)| {
                !part.is_hidden && class.is_none_or(|class| part.class == class)
            })
        };
        let gone: f32 = all().filter(|(_, value)| **value < 1.0).map(|(part, _)| part.area).sum();
        gone / all().map(|(part, _)| part.area).sum::<f32>()
    }

    /// No part outlasts its supports.
    fn settle(&self, values: &mut [f32]) {
        for part in self.supports.sequence.iter().map(|&part| part as usize) {
            let hold = self.supports.hold(part, values);
            let sag = if self.supports.is_spanning[part] {
                SAG * ramp(0.3, 0.6, hold) * hold.min(3.0)
            } else {
                0.0
            };
            let grace = |support: usize| match (self.parts[part].class, self.parts[support].class) {
                (Class::Wall, _) => CORBEL,
                (Class::Trim | Class::Pane, Class::Wall) => LOOSENED,
                _ => f32::INFINITY,
            };
            let supports = self.supports.of[part].iter().map(|support| support.part as usize);
            let undercut =
                supports.map(|support| values[support] + grace(support)).fold(f32::MAX, f32::min);
            values[part] = values[part].min(hold - sag).min(undercut);
        }
    }

    /// Delays parts, and what holds them, down to the ground: all under a block, and one support on
    /// each side of anything else.
    fn hold_up(&self, values: &mut [f32], delays: &[f32]) {
        let given = values.to_vec();
        for part in self.supports.sequence.iter().rev().map(|&part| part as usize) {
            values[part] = values[part].max(given[part] + delays[part]);
            if values[part] > given[part] {
                let is_borne =
                    self.parts[part].class == Class::Wall && !self.supports.is_spanning[part];
                for support in self.supports.of[part]
                    .iter()
                    .filter(|_| is_borne)
                    .map(|support| support.part as usize)
                {
                    values[support] = values[support].max(values[part]);
                }
                for side in 0..SIDES {
                    if let Some(support) = self.supports.latest(part, side, values) {
                        values[support] = values[support].max(values[part]);
                    }
                }
            }
        }
    }
}
