//! What falls once some parts have been knocked out of a building.
//!
//! Each part has a box, seen from above, through which its load reaches the ground, and is sound while its middle
//! is in that. One in a short, straight row between two sound parts is a bridge, and so is sound too. Any other
//! falls, unless it juts out by less than its kind can span. Each of these can only be lost by taking a part
//! away, so a hit brings nothing back.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{Vec2, Vec3, Vec3Swizzles, Vec4, Vec4Swizzles};
use rustc_hash::FxHashMap;

use super::fate::{ANY_SIDE, Bonds, SIDES};
use crate::math::Bounds;
use crate::model::Kind;
use crate::parts::{Class, Part, Ruin};

/// The widest hole that a wall or a roof bridges, in meters.
const WIDEST: f32 = 4.6;
/// How far a row may stray to either side, in meters: in a wall, and in a roof.
const ROW_WIDTHS: [f32; 2] = [0.25, 0.45];
/// A box that is smaller by no more than this many meters is as it was.
const SLACK: f32 = 0.08;

/// The least x and z, and minus the greatest. The box round two is then their minimum.
type Footprint = Vec4;
const NOWHERE: Footprint = Vec4::INFINITY;

fn footprint(Bounds { min, max }: Bounds) -> Footprint {
    Vec4::new(min.x, min.z, -max.x, -max.z)
}

/// How far a part may jut out past all that holds it, in meters.
fn span(part: &Part) -> f32 {
    match part.kind {
        Kind::Metal => 1.3,
        Kind::Concrete | Kind::Wood => 0.9,
        _ if part.class == Class::Wall => 0.5,
        _ => 0.9,
    }
}

/// Any other part goes with what it is fixed to.
fn bears(part: &Part) -> bool {
    !part.is_interior && (part.class <= Class::Roof || part.is_in_passage && part.kind.is_mineral())
}

/// Whether another part can be in a row with it.
fn braces(other: &Part, part: &Part) -> bool {
    let is_level = || {
        (other.center.y - part.center.y).abs()
            < 0.4 * (other.bounds.size().y + part.bounds.size().y)
    };
    bears(other)
        && if is_block(part) { is_block(other) && is_level() } else { other.class <= part.class }
}

fn is_block(part: &Part) -> bool {
    !matches!(part.class, Class::Rafter | Class::Roof)
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Held,
    /// It is protected, or holds what is.
    Kept,
    /// It stood on another piece of a kit, which has gone from under it.
    Undermined,
    Fallen,
    /// Age has taken it.
    Missing,
}

pub struct Collapse<'a> {
    ruin: &'a Ruin,
    bonds: &'a Bonds,
    states: Vec<State>,
    /// The boxes of the parts that are no longer borne as they were.
    borne: FxHashMap<usize, Footprint>,
}

impl<'a> Collapse<'a> {
    /// Of the building as its age has left it.
    pub fn new(ruin: &'a Ruin, order: usize, missing: f32) -> Collapse<'a> {
        let (bonds, count) = (ruin.bonds(), ruin.parts.len());
        let mut states = vec![State::Held; count];
        let value = |part: usize| ruin.values[part][order];
        let mut waiting = Vec::from_iter(bonds.protected.iter().map(|&part| part as usize));
        while let Some(part) = waiting.pop() {
            if std::mem::replace(&mut states[part], State::Kept) != State::Kept {
                let latest = |side: usize| {
                    let all =
                        ruin.supports.of[part].iter().filter(|own| own.sides >> side & 1 == 1);
                    all.map(|own| own.part as usize).max_by(|a, b| value(*a).total_cmp(&value(*b)))
                };
                waiting.extend((0..SIDES).filter_map(latest));
            }
        }
        if missing > ruin.openings[order] {
            (0..count)
                .filter(|&part| value(part) < missing)
                .for_each(|part| states[part] = State::Missing);
        }
        Collapse { ruin, bonds, states, borne: FxHashMap::default() }
    }

    pub fn is_kept(&self, part: usize) -> bool {
        self.states[part] == State::Kept
    }

    pub fn stands(&self, part: usize) -> bool {
        !matches!(self.states[part], State::Fallen | State::Missing)
    }

    /// Gives, in rising order, the parts that were there and have fallen. `undermined` have lost their ground.
    pub fn knock_out(
        &mut self,
        broken: impl Iterator<Item = usize>,
        undermined: &[usize],
    ) -> Vec<usize> {
        let mut fallen = Vec::from_iter(broken.filter(|&part| self.states[part] == State::Held));
        fallen.iter().for_each(|&part| self.states[part] = State::Fallen);
        let undermined = Vec::from_iter(
            undermined.iter().copied().filter(|&own| self.states[own] == State::Held),
        );
        undermined.iter().for_each(|&part| self.states[part] = State::Undermined);
        loop {
            let loose = self.loosen(&mut fallen, &undermined);
            self.bridge(&loose);
            let count = fallen.len();
            fallen.extend(loose.into_iter().filter(|&part| self.tips(part)));
            if fallen.len() == count {
                fallen.sort_unstable();
                return fallen;
            }
            fallen[count..].iter().for_each(|&part| self.states[part] = State::Fallen);
        }
    }

    /// Finds, from the ground up, the parts that their supports no longer bear as they did. Fittings fall at once.
    fn loosen(&mut self, fallen: &mut Vec<usize>, undermined: &[usize]) -> Vec<usize> {
        let (ruin, bonds, mut loose, mut last) = (self.ruin, self.bonds, Vec::new(), None);
        let turn = |part: usize| Reverse((bonds.ranks[part], part));
        let held =
            fallen.iter().flat_map(|&part| bonds.held_by(part)).filter(|&part| self.stands(part));
        let mut waiting = BinaryHeap::from_iter(held.chain(undermined.iter().copied()).map(turn));
        self.borne.clear();
        while let Some(Reverse((_, part))) = waiting.pop() {
            if last.replace(part) == Some(part) || !self.stands(part) || self.is_kept(part) {
                continue;
            }
            let (own, borne) = (&ruin.parts[part], self.by_supports(part));
            if !bears(own) && !self.is_fixed(part) {
                self.states[part] = State::Fallen;
                fallen.push(part);
            } else if borne != footprint(own.bounds) {
                self.borne.insert(part, borne);
                loose.push(part);
            } else {
                continue;
            }
            waiting.extend(bonds.held_by(part).map(turn));
        }
        loose
    }

    /// Finds the bridges, and what those bear, for as long as there are more. `loose` rises from the ground.
    fn bridge(&mut self, loose: &[usize]) {
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            for &part in loose {
                let (whole, known) = (footprint(self.ruin.parts[part].bounds), self.borne_by(part));
                let mut borne = self.by_supports(part).min(known);
                if borne != whole {
                    let bridges = self.rows(part).filter(|[one, other]| one.0 + other.0 <= WIDEST);
                    let held =
                        bridges.fold(NOWHERE, |held, [one, other]| held.min(one.1).min(other.1));
                    borne = borne.min(Vec4::select(held.cmpgt(whole + SLACK), held, whole));
                }
                has_grown |= borne != known;
                self.borne.insert(part, borne);
            }
        }
    }

    /// For each row that it lies in, and on either side: how far it is to a sound part, and the box round all of those.
    fn rows(&self, part: usize) -> impl Iterator<Item = [(f32, Footprint); 2]> {
        let own = &self.ruin.parts[part];
        let count = if is_block(own) { 1 } else { 2 } * usize::from(bears(own));
        let ways = [Vec3::Y.cross(own.front), own.front].into_iter().take(count);
        ways.map(move |way| [way, -way].map(|way| self.way_to_sound(part, way)))
    }

    fn way_to_sound(&self, part: usize, way: Vec3) -> (f32, Footprint) {
        let (parts, mut row, mut least, mut next) =
            (&self.ruin.parts, vec![part], f32::INFINITY, 0);
        let (own, across, mut held) = (&parts[part], Vec3::Y.cross(way), NOWHERE);
        while let Some(&last) = row.get(next) {
            next += 1;
            for number in self.ruin.neighbors_of(last).filter(|&other| self.stands(other)) {
                let other = &parts[number];
                let (offset, half) =
                    (other.bounds.center() - own.center, other.bounds.size() / 2.0);
                let [ahead, aside] = [
                    offset.dot(way) - half.dot(way.abs()),
                    offset.dot(across).abs() - half.dot(across.abs()),
                ];
                let is_in_row = offset.dot(way) > 0.0
                    && ahead < WIDEST
                    && aside < ROW_WIDTHS[usize::from(!is_block(own))];
                if is_in_row && braces(other, own) && !row.contains(&number) {
                    if self.overhang(number) == 0.0 {
                        (least, held) =
                            (least.min(ahead.max(0.0)), held.min(self.borne_by(number)));
                    }
                    row.push(number);
                }
            }
        }
        (least, held)
    }

    /// How far its middle is outside its box.
    fn overhang(&self, part: usize) -> f32 {
        let (center, borne) = (self.ruin.parts[part].center.xz(), self.borne_by(part));
        (borne.xy() - center).max(center + borne.zw()).max(Vec2::ZERO).length()
    }

    fn borne_by(&self, part: usize) -> Footprint {
        match self.stands(part) {
            true => self
                .borne
                .get(&part)
                .copied()
                .unwrap_or_else(|| footprint(self.ruin.parts[part].bounds)),
            false => NOWHERE,
        }
    }

    /// Its own box, but for each side on which its supports reach less far than they did.
    fn by_supports(&self, part: usize) -> Footprint {
        let (own, supports) =
            (footprint(self.ruin.parts[part].bounds), &self.ruin.supports.of[part]);
        let (mut whole, mut left, mut is_held) = (NOWHERE, NOWHERE, false);
        for support in
            supports.iter().filter(|own| self.states[own.part as usize] != State::Missing)
        {
            let borne = self.borne_by(support.part as usize);
            whole = whole.min(footprint(self.ruin.parts[support.part as usize].bounds));
            (left, is_held) =
                (left.min(borne), is_held || borne != NOWHERE && support.sides & ANY_SIDE > 0);
        }
        match is_held {
            true => Vec4::select(left.cmpgt(whole.max(own) + SLACK), left, own),
            false => NOWHERE,
        }
    }

    /// Whether a support stands on each side that has any.
    fn is_fixed(&self, part: usize) -> bool {
        let (all, standing) =
            self.ruin.supports.of[part].iter().fold((0, 0), |(all, standing), own| {
                (all | own.sides, standing | (own.sides * u8::from(self.stands(own.part as usize))))
            });
        all > 0 && all == standing
    }

    fn tips(&self, part: usize) -> bool {
        let (own, overhang) = (&self.ruin.parts[part], self.overhang(part));
        let most = if bears(own) { span(own) } else { f32::MAX };
        overhang > most && self.rows(part).flatten().all(|way| way.0 > most)
    }
}
