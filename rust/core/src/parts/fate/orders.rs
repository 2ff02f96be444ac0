//! The value of `missing` at which each part goes, in each seeded order.
//!
//! A part goes at its own time, or when its supports no longer hold it.

use rayon::prelude::*;

use super::balance::Balance;
use super::contacts::Contacts;
use super::houses::{House, houses};
use super::outline::Outline;
use super::spans::Spans;
use super::supports::{SIDES, Supports};
use super::times::{Time, Timer};
use crate::look::packed_seed;
use crate::math::ramp;
use crate::mesh::Soup;
use crate::model::Load;
use crate::parts::{Class, Lifetime, Part};
use crate::random::Dice;
use crate::surface::Kind;

/// How many different ruins one model has. The seed picks one.
pub const ORDERS: usize = 32;
/// A value that `missing` never passes.
pub const NEVER: f32 = 2.0;
/// The times below are those of a plan, which these pairs turn into `missing`. That is 0.1 at age 0.5 and 0.65
/// at age 1, and each quarter of the age must change the picture.
const TIMELINE: [(f32, f32); 5] = [(0.0, 0.0), (0.24, 0.1), (0.42, 0.22), (0.84, 0.65), (1.0, 1.0)];
/// By this value of `missing`, what is in a passage goes. Age 0.8 is 0.43.
const PASSAGE: f32 = 0.4;
/// This share of the boards in a wall drop out early, where that brings nothing down.
const LOOSE_BOARDS: f32 = 0.22;
const LOOSE_TIMES: [f32; 2] = [0.12, 0.8];
/// In meters.
const TALLEST_BOARD: f32 = 0.45;
/// Nothing goes before this.
const FIRST: f32 = 0.02;
/// Walls start to fall here.
const FIRST_WALL: f32 = 0.42;
/// What spans a gap goes this much before what holds it, so that no long slab juts out.
const SAG: f32 = 0.07;
/// A block lasts at most this long after one under it, so that no overhang grows course by course.
const CORBEL: f32 = 0.05;
/// The same for a door or a frame, after one of the blocks that it is fixed to.
const LOOSENED: f32 = 0.04;

/// At 1, the walls have lost this share, as far as the whole building's loss stays within the second.
const WALL_LOSS: f32 = 0.36;
const LOSS: [f32; 2] = [0.48, 0.58];
/// Sheet metal holes and bends, and so loses this share less.
const METAL_KEEPS: f32 = 0.3;
/// This time of the plan is age 1. The outline has then lost between these shares, as far as the loss at 1 stays
/// under the last.
const OLD: f32 = 0.84;
const OUTLINE_LOSS: [f32; 2] = [0.24, 0.42];
const MOST_LOSS: f32 = 0.63;
/// A house whose outline has lost less than the first may lose the second.
const LITTLE_OUTLINE: [f32; 2] = [0.19, 0.8];
/// A step toward that multiplies the pace by this, and at most this many go back.
const PACE_STEP: f32 = 1.12;
const EASINGS: usize = 6;
/// The search for the pace that gives that loss: its bounds, and its steps.
const PACES: [f32; 2] = [0.1, 4.0];
const STEPS: usize = 6;

/// In a building of pieces, the roof is all gone here, and only then do the walls under it fall.
const ROOF_GONE: f32 = 0.8;
/// The same for what stands on the roof.
const PERCH_GONE: f32 = 0.34;

pub fn order_of(seed: i64) -> usize {
    usize::from(packed_seed(seed)) % ORDERS
}

struct Planner<'a> {
    parts: &'a [Part],
    supports: &'a Supports,
    spans: Spans<'a>,
    outline: Outline,
    /// What [`LOSS`] and [`WALL_LOSS`] are multiplied by.
    frailty: f32,
    /// The biases that it has with no wish of the user's.
    usual: Vec<f32>,
}

pub fn break_values(
    soup: &Soup,
    parts: &[Part],
    (supports, contacts): (&Supports, &Contacts),
    block: f32,
) -> Vec<[f32; ORDERS]> {
    let load = soup.model.stacking.map_or(Load::Free, |stacking| stacking.load);
    let mut all = vec![vec![NEVER; parts.len()]; ORDERS];
    for (number, house) in houses(parts, supports, soup.bounds).into_iter().enumerate() {
        let House { numbers, parts, supports, bounds } = &house;
        let timer = Timer::new(parts, supports, *bounds, block);
        let is_footed = timer.tower_feet();
        let planner = Planner {
            parts,
            supports,
            spans: Spans::new(parts, supports, &is_footed, Balance::new(&house, contacts)),
            outline: Outline::new(parts, *bounds),
            frailty: 1.0 - METAL_KEEPS * metal_share(parts),
            usual: is_footed.iter().map(|&own| -f32::from(own)).collect(),
        };
        let biases: Vec<f32> = parts
            .iter()
            .zip(&planner.usual)
            .map(|(part, usual)| (part.bias(soup.model) + usual).max(-1.0))
            .collect();
        let order = |order: usize| {
            planner.order(&timer.times(order + number * (ORDERS + 1)), &biases, load)
        };
        let orders: Vec<Vec<f32>> = (0..ORDERS).into_par_iter().map(order).collect();
        for (all, own) in all.iter_mut().zip(orders) {
            numbers.iter().zip(own).for_each(|(&part, value)| all[part] = value);
        }
    }
    all.par_iter_mut().for_each(|values| supports.settle(values));
    (0..parts.len()).map(|part| std::array::from_fn(|order| all[order][part])).collect()
}

fn metal_share(parts: &[Part]) -> f32 {
    let metal: f32 =
        parts.iter().filter(|part| part.kind == Kind::Metal).map(|part| part.area).sum();
    metal / parts.iter().map(|part| part.area).sum::<f32>().max(1e-9)
}

fn most_loss(outline: f32) -> f32 {
    if outline < LITTLE_OUTLINE[0] { LITTLE_OUTLINE[1] } else { MOST_LOSS }
}

/// From a time of the plan to `missing`.
fn on_timeline(time: f32) -> f32 {
    let after = TIMELINE.iter().position(|step| step.0 > time);
    after.map_or(NEVER, |after| {
        let ((from, early), (to, late)) = (TIMELINE[after.max(1) - 1], TIMELINE[after.max(1)]);
        (early + (late - early) * ramp(from, to, time)).max(FIRST)
    })
}

impl Planner<'_> {
    /// `biases` is the user's wish for each part, from −1 (it stays) to 1 (it goes early).
    fn order(&self, times: &[Time], biases: &[f32], load: Load) -> Vec<f32> {
        let all_gone_by = |last: f32| {
            let mut values = self.values(times, 1.0, biases);
            self.drop_eaves(&mut values);
            let brought_forward = |(value, bias): (f32, &f32)| match *bias {
                ..=-1.0 => value,
                _ => last * (1.0 - libm::expf(-value / last)),
            };
            values.into_iter().zip(biases).map(brought_forward).collect()
        };
        let with_walls_kept = || {
            let kept = |&time| if let Time::Depth(_) = time { Time::Kept } else { time };
            self.values(&times.iter().map(kept).collect::<Vec<_>>(), 1.0, biases)
        };
        let values: Vec<f32> = match load {
            Load::Free => {
                let (pace, usual) = self.eased(times);
                if biases == self.usual {
                    return usual;
                }
                self.values(times, pace, biases)
            }
            Load::Bearing => with_walls_kept(),
            Load::Roofed => {
                let late = |value: f32| match value {
                    1.0.. => value,
                    _ => ROOF_GONE + (1.0 - ROOF_GONE) * ramp(FIRST_WALL, 1.0, value),
                };
                let free = self.values(times, self.pace(times), biases);
                let both = with_walls_kept().into_iter().zip(free);
                let mut values: Vec<f32> = both.map(|(kept, free)| kept.min(late(free))).collect();
                self.supports.settle(&mut values);
                values
            }
            Load::Roof => all_gone_by(ROOF_GONE),
            Load::Perched => all_gone_by(PERCH_GONE),
        };
        self.finished(values, biases)
    }

    /// From times of the plan to values of `missing`, with what the passage and the spans bring down.
    fn finished(&self, values: Vec<f32>, biases: &[f32]) -> Vec<f32> {
        let latest = |part: &Part| if part.is_in_passage { PASSAGE } else { NEVER };
        let timed = values.into_iter().zip(self.parts);
        let mut values =
            Vec::from_iter(timed.map(|(time, part)| on_timeline(time).min(latest(part))));
        self.supports.settle(&mut values);
        self.spans.enforce(&mut values, biases);
        self.loosen_boards(&mut values, biases);
        values
    }

    /// Slows the pace for as long as the spans would bring too much down. Gives its finished values too.
    fn eased(&self, times: &[Time]) -> (f32, Vec<f32>) {
        let (mut pace, mut tries) = (self.pace(times), 0..EASINGS);
        loop {
            let values = self.finished(self.values(times, pace, &self.usual), &self.usual);
            let [least, most] = self.outline.loss(|part| values[part] > on_timeline(OLD));
            if self.loss(&values, None) / self.frailty < most_loss(least) && most < OUTLINE_LOSS[1]
                || tries.next().is_none()
            {
                return (pace, values);
            }
            pace /= PACE_STEP;
        }
    }

    fn loosen_boards(&self, values: &mut [f32], biases: &[f32]) {
        let mut dice = Dice::new(values.iter().map(|value| u64::from(value.to_bits())).sum());
        for (number, part) in self.parts.iter().enumerate() {
            let is_board = part.class == Class::Wall
                && part.kind == Kind::Wood
                && part.bounds.size().y < TALLEST_BOARD
                && biases[number] >= 0.0;
            if is_board && !self.supports.of[number].is_empty() && dice.chance(LOOSE_BOARDS) {
                let (usual, early) = (values[number], dice.between(LOOSE_TIMES));
                values[number] = usual.min(early);
                let mut others = self.supports.neighbors[number].iter().map(|&own| own as usize);
                // At a broken edge, it would leave the boards above on next to nothing.
                let is_at_edge = |other: usize| {
                    self.parts[other].class == Class::Wall
                        && (LOOSE_TIMES[1] / 2.0..usual.min(on_timeline(OLD)) - 0.1)
                            .contains(&values[other])
                };
                if others.any(|other| {
                    is_at_edge(other) || self.supports.hold(other, values) < values[other]
                }) {
                    values[number] = usual;
                }
            }
        }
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

    /// Under 1 it holds everything back, and over 1 it lets the walls fall deeper. It is found without the user's
    /// wishes, so that those change nothing elsewhere.
    fn pace(&self, times: &[Time]) -> f32 {
        let values = |pace: f32| self.values(times, pace, &self.usual);
        let outline_of = |values: &[f32]| self.outline.loss(|part| values[part] > OLD);
        let [mut slow, mut fast] = PACES.map(|pace| (pace, None));
        for _ in 0..STEPS {
            let pace = (slow.0 + fast.0) / 2.0;
            let values = values(pace);
            let [whole, walls] =
                [None, Some(Class::Wall)].map(|class| self.loss(&values, class) / self.frailty);
            let is_too_much = whole > LOSS[1]
                || whole > LOSS[0] && walls > WALL_LOSS
                || outline_of(&values)[1] > OUTLINE_LOSS[1];
            *(if is_too_much { &mut fast } else { &mut slow }) = (pace, Some(values));
        }
        // One block can take much with it, so the two may be far apart.
        let miss =
            |own: &[f32]| (self.loss(own, None) / self.frailty - LOSS[0].midpoint(LOSS[1])).abs();
        let [slow, fast] =
            [slow, fast].map(|(pace, own)| (pace, own.unwrap_or_else(|| values(pace))));
        let (mut pace, own) = if miss(&fast.1) < miss(&slow.1) { fast } else { slow };
        let mut outline = outline_of(&own)[0];
        while outline < OUTLINE_LOSS[0] && pace < PACES[1] {
            let faster = values(pace * PACE_STEP);
            if self.loss(&faster, None) / self.frailty > most_loss(outline) {
                break;
            }
            (pace, outline) = (pace * PACE_STEP, outline_of(&faster)[0]);
        }
        pace
    }

    fn values(&self, times: &[Time], pace: f32, biases: &[f32]) -> Vec<f32> {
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
        self.hold_up(&mut values, &Vec::from_iter(biases.iter().map(|bias| -bias)));
        values
    }

    /// The share of the area of a class, or of all, that is gone at 1.
    fn loss(&self, values: &[f32], class: Option<Class>) -> f32 {
        let all = || {
            self.parts.iter().zip(values).filter(|(part, _)| {
                !part.is_hidden
                    && !part.is_floor
                    && part.lifetime != Lifetime::Protected
                    && class.is_none_or(|class| part.class == class)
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
                (Class::Trim | Class::Pane, Class::Wall | Class::Roof) => LOOSENED,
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
