//! Brings down what overhangs by more than its kind can span.
//!
//! Each standing part has the footprint, seen from above, through which its load goes straight down to the ground.
//! Parts that overhang and touch each other are a bridge, which is held only between the footprints round it.

use std::f32::consts::FRAC_1_SQRT_2;

use glam::{Vec3Swizzles, Vec4};

use super::balance::Balance;
use super::supports::{ANY_SIDE, Supports};
use crate::model::Kind;
use crate::parts::{Class, Part};

/// The values of `missing` at which it is judged: the first, and the step. They include those of ages 0.8 and 1.
const JUDGED: [f32; 2] = [0.21, 0.11];
/// A part may overhang this many meters more than it does in the whole building.
const SLACK: f32 = 0.15;
/// A block overhangs once its middle is this many meters past what bears it.
const BLOCK_BEARING: f32 = 0.2;

/// What overhangs in the whole building may do so while this share of its neighbors stands.
const BRACED: f32 = 0.7;

/// An octagon seen from above: its least and greatest place along X, Z and the two diagonals. A box round two walls
/// that meet would also hold the free corner across from them.
type Footprint = [Vec4; 2];

fn footprint(part: &Part) -> Footprint {
    let (center, half) = (part.bounds.center().xz(), part.bounds.size().xz() / 2.0);
    let center = center
        .extend((center.x + center.y) * FRAC_1_SQRT_2)
        .extend((center.x - center.y) * FRAC_1_SQRT_2);
    let diagonal = half.element_sum() * FRAC_1_SQRT_2;
    let half = half.extend(diagonal).extend(diagonal);
    [center - half, center + half]
}

/// How far a part may overhang, in meters.
fn span(part: &Part) -> f32 {
    match (part.class, part.kind) {
        (Class::Wall, Kind::Concrete) => 0.7,
        (Class::Wall, kind) if kind.is_mineral() => 0.3,
        (Class::Trim, _) => 0.4,
        (_, Kind::Metal) => 1.3,
        (Class::Rafter, _) if part.bounds.size().y > 0.5 * part.bounds.size().xz().length() => 1.3,
        _ => 0.8,
    }
}

/// A part that overhangs at all, or is only fixed to others, goes once less than this share of its neighbors stands.
fn least_neighbors(part: &Part) -> f32 {
    match part.class {
        Class::Wall => 0.42,
        Class::Rafter => 0.62,
        Class::Roof => 0.42,
        Class::Trim => 0.5,
        Class::Pane => 0.0,
    }
}

fn overhang(part: &Part, [low, high]: Footprint) -> f32 {
    let own = footprint(part);
    let (center, quarter) = (own[0].midpoint(own[1]), (own[1] - own[0]) / 4.0);
    let bearing = match part.class {
        Class::Roof => quarter,
        _ => quarter.min(Vec4::splat(BLOCK_BEARING)),
    };
    ((low - center).max(center - high) - bearing).max_element().max(0.0)
}

fn joined(one: Footprint, other: Footprint) -> Footprint {
    [one[0].min(other[0]), one[1].max(other[1])]
}

pub struct Spans<'a> {
    parts: &'a [Part],
    supports: &'a Supports,
    /// For each part: whether it counts as standing on the ground.
    is_footed: &'a [bool],
    /// For each part, how far it may be from its own supports' footprint, and from its bridge's.
    allowed: Vec<[f32; 2]>,
    balance: Balance,
}

/// For each part: where it is borne, and by how much it overhangs that.
struct Loads {
    borne: Vec<Footprint>,
    overhangs: Vec<f32>,
}

impl<'a> Spans<'a> {
    pub fn new(
        parts: &'a [Part],
        supports: &'a Supports,
        is_footed: &'a [bool],
        balance: Balance,
    ) -> Spans<'a> {
        let allowed = parts.iter().map(|part| [span(part); 2]).collect();
        let mut spans = Spans { parts, supports, is_footed, allowed, balance };
        let mut loads = spans.no_loads();
        for part in supports.sequence.iter().map(|&part| part as usize) {
            spans.bear(part, &mut loads, |_| true);
            spans.allowed[part][0] = span(&parts[part]).max(loads.overhangs[part] + SLACK);
        }
        for (part, own) in spans.bridged(&loads, |_| true) {
            spans.allowed[part][1] = span(&parts[part]).max(own + SLACK);
        }
        spans
    }

    /// What the user's `biases` protect stays, with all that holds it.
    pub fn enforce(&self, values: &mut [f32], biases: &[f32]) {
        let sequence = || self.supports.sequence.iter().map(|&part| part as usize);
        let mut is_needed = Vec::from_iter(biases.iter().map(|&bias| bias < 0.0));
        for part in sequence().rev() {
            for support in self.supports.of[part].iter().map(|support| support.part as usize) {
                is_needed[support] |= is_needed[part] && values[support] >= values[part];
            }
        }
        let mut loads = self.no_loads();
        let times = (0..).map(|step| JUDGED[0] + JUDGED[1] * step as f32);
        for time in times.take_while(|&own| own < 1.0) {
            // With the last neighbor that it lost, if that was since it was last judged.
            let fall = |part: usize, values: &mut [f32]| {
                let lost = self.supports.neighbors[part].iter().map(|&own| values[own as usize]);
                values[part] =
                    lost.filter(|&own| own < time).fold(time - JUDGED[1] / 2.0, f32::max);
            };
            for part in sequence() {
                if values[part] >= time {
                    self.bear(part, &mut loads, |other| values[other] >= time);
                    if loads.overhangs[part] > self.allowed[part][0] && !is_needed[part] {
                        fall(part, values);
                    }
                    values[part] = values[part].min(self.supports.hold(part, values));
                }
            }
            let mut fallen = self.bridged(&loads, |part| values[part] >= time);
            fallen.retain(|&(part, own)| {
                let is_bare = || {
                    self.standing_share(part, values, time, |other| other != Class::Pane) < BRACED
                };
                !is_needed[part]
                    && (own > self.allowed[part][1] || own > span(&self.parts[part]) && is_bare())
            });
            fallen.iter().for_each(|&(part, _)| fall(part, values));
            for part in sequence().rev() {
                let own = &self.parts[part];
                let is_loose = loads.overhangs[part] > 0.0
                    || own.class >= Class::Roof && !self.supports.of[part].is_empty();
                if values[part] < time || own.is_chimney || is_needed[part] {
                    continue;
                }
                let stands = |other: usize| values[other] >= time;
                // Tiles don't brace a rafter, and nor does a shutter a wall.
                let braces = |other: Class| other <= own.class.max(Class::Rafter);
                let mut under = self.supports.of[part]
                    .iter()
                    .map(|own| own.part as usize)
                    .filter(|&own| stands(own))
                    .peekable();
                let is_on_neck = own.class == Class::Wall
                    && under.peek().is_some()
                    && under.all(|own| self.balance.is_neck(own, stands));
                if is_on_neck
                    || self.balance.is_perched(part, stands)
                    || self.balance.tips(part, stands)
                    || is_loose
                        && self.standing_share(part, values, time, braces) < least_neighbors(own)
                {
                    fall(part, values);
                }
            }
            self.supports.settle(values);
        }
    }

    /// Among its neighbors of the classes that count.
    fn standing_share(
        &self,
        part: usize,
        values: &[f32],
        time: f32,
        counts: impl Fn(Class) -> bool,
    ) -> f32 {
        let others = self.supports.neighbors[part].iter().map(|&own| own as usize);
        let (standing, all) = others
            .filter(|&other| counts(self.parts[other].class))
            .fold((0.0, 0.0), |(standing, all), other| {
                (standing + f32::from(values[other] >= time), all + 1.0)
            });
        if all > 0.0 { standing / all } else { 1.0 }
    }

    fn no_loads(&self) -> Loads {
        let count = self.parts.len();
        Loads { borne: vec![[Vec4::ZERO; 2]; count], overhangs: vec![0.0; count] }
    }

    fn bear(&self, part: usize, loads: &mut Loads, stands: impl Fn(usize) -> bool) {
        let (own, all) = (footprint(&self.parts[part]), &self.supports.of[part]);
        let under = all.iter().filter(|own| own.sides & ANY_SIDE > 0 && stands(own.part as usize));
        let boxes = under.map(|support| loads.borne[support.part as usize]);
        let [low, high] = boxes.reduce(joined).filter(|_| !self.is_footed[part]).unwrap_or(own);
        loads.borne[part] = own.map(|corner| corner.max(low).min(high));
        loads.overhangs[part] = overhang(&self.parts[part], [low, high]);
    }

    /// Each part of a bridge, and how far it overhangs all that holds that.
    fn bridged(&self, loads: &Loads, stands: impl Fn(usize) -> bool) -> Vec<(usize, f32)> {
        let (mut found, mut is_seen) = (Vec::new(), vec![false; self.parts.len()]);
        let hangs = |part: usize| loads.overhangs[part] > 0.0;
        for first in (0..self.parts.len()).filter(|&part| stands(part) && hangs(part)) {
            if std::mem::replace(&mut is_seen[first], true) {
                continue;
            }
            let (start, mut held) = (found.len(), loads.borne[first]);
            found.push((first, 0.0));
            let mut next = start;
            while let Some(&(part, _)) = found.get(next) {
                next += 1;
                // A gutter doesn't join two stretches of wall.
                let is_alike = |other: usize| {
                    (self.parts[other].class > Class::Roof)
                        == (self.parts[part].class > Class::Roof)
                };
                let others = self.supports.neighbors[part].iter().map(|&own| own as usize);
                for other in others.filter(|&other| stands(other)) {
                    if is_alike(other) || self.parts[other].class <= Class::Roof {
                        held = joined(held, loads.borne[other]);
                    }
                    if is_alike(other)
                        && hangs(other)
                        && !std::mem::replace(&mut is_seen[other], true)
                    {
                        found.push((other, 0.0));
                    }
                }
            }
            found[start..].iter_mut().for_each(|own| own.1 = overhang(&self.parts[own.0], held));
        }
        found
    }
}
