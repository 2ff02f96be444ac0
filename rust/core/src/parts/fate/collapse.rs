//! What falls once some parts have been knocked out of a building.
//!
//! A part that has lost its supports may be braced by those beside it. Each then has an overhang: the level way
//! from it to a part that is held as before, found as by Dijkstra. That may be long over a hole, where the
//! wall is an arch, but only as long as its kind can span where it has no other end.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{BVec3, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::supports::SIDES;
use crate::math::Bounds;
use crate::model::Kind;
use crate::parts::{Class, Part, Ruin};

/// The longest overhang in meters of what is held at both ends: half the widest hole.
const ARCH: f32 = 2.3;
/// How often what juts out is taken away, and the rest is judged again.
const TRIMS: usize = 5;
/// In meters.
const SLACK: f32 = 0.1;
const UNHELD: f32 = f32::INFINITY;

/// The supports, the other way round.
pub struct Bonds {
    /// For each part, where those that it holds start in the next.
    starts: Vec<u32>,
    held: Vec<u32>,
    protected: Vec<u32>,
}

impl Bonds {
    pub fn new(ruin: &Ruin) -> Bonds {
        let (supports, count) = (&ruin.supports.of, ruin.parts.len());
        let mut starts = vec![0u32; count + 1];
        supports.iter().flatten().for_each(|own| starts[own.part as usize] += 1);
        (0..count).for_each(|part| starts[part + 1] += starts[part]);
        let mut held = vec![0; starts[count] as usize];
        for (part, all) in (0..).zip(supports) {
            for own in all {
                starts[own.part as usize] -= 1;
                held[starts[own.part as usize] as usize] = part;
            }
        }
        let protected = (0..).zip(&ruin.parts).filter(|own| own.1.is_protected).map(|own| own.0);
        Bonds { starts, held, protected: protected.collect() }
    }

    fn held_by(&self, part: usize) -> impl Iterator<Item = usize> {
        let own = self.starts[part] as usize..self.starts[part + 1] as usize;
        self.held[own].iter().map(|&other| other as usize)
    }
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

fn braces(other: &Part, part: &Part) -> bool {
    !part.is_interior
        && !other.is_interior
        && other.class <= part.class
        && (part.class <= Class::Roof || part.is_in_passage && part.kind.is_mineral())
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Held,
    /// It is protected, or holds what is.
    Kept,
    Loose,
    /// Its own supports no longer count: its ground has gone, or it is past their edge.
    Undermined,
    Gone,
}

pub struct Collapse<'a> {
    ruin: &'a Ruin,
    bonds: &'a Bonds,
    states: Vec<State>,
    overhangs: Vec<f32>,
    /// Those that were there, and are no longer held as they were.
    affected: Vec<usize>,
}

impl<'a> Collapse<'a> {
    /// Of the building as its age has left it.
    pub fn new(ruin: &'a Ruin, order: usize, missing: f32) -> Collapse<'a> {
        let (bonds, count) = (ruin.bonds(), ruin.parts.len());
        let (mut states, mut overhangs) = (vec![State::Held; count], vec![0.0; count]);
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
            for part in (0..count).filter(|&part| value(part) < missing) {
                (states[part], overhangs[part]) = (State::Gone, UNHELD);
            }
        }
        Collapse { ruin, bonds, states, overhangs, affected: Vec::new() }
    }

    pub fn is_kept(&self, part: usize) -> bool {
        self.states[part] == State::Kept
    }

    /// Gives, in rising order, the parts that were there and have fallen. `undermined` have lost their ground.
    pub fn knock_out(
        &mut self,
        broken: impl Iterator<Item = usize>,
        undermined: &[usize],
    ) -> Vec<usize> {
        broken.for_each(|part| self.loosen(part, State::Gone));
        undermined.iter().for_each(|&part| self.loosen(part, State::Undermined));
        self.settle(0);
        for _ in 0..TRIMS {
            let known = self.affected.len();
            let borne = self.loosen_corbels();
            if self.affected.len() > known {
                self.settle(known);
            }
            let jutting = self.jutting(&borne);
            if jutting.is_empty() {
                break;
            }
            jutting.into_iter().for_each(|part| self.states[part] = State::Gone);
            self.find_overhangs();
        }
        self.affected.sort_unstable();
        self.affected.iter().copied().filter(|&part| !self.stands(part)).collect()
    }

    pub fn stands(&self, part: usize) -> bool {
        self.overhangs[part] != UNHELD
    }

    fn loosen(&mut self, part: usize, state: State) {
        if self.states[part] == State::Held {
            (self.states[part], self.overhangs[part]) = (state, UNHELD);
            self.affected.push(part);
        }
    }

    /// Loosens all that the affected parts held, from the `next` of those on, and finds what still stands.
    fn settle(&mut self, mut next: usize) {
        self.affected.iter().for_each(|&part| self.overhangs[part] = UNHELD);
        while let Some(&part) = self.affected.get(next) {
            next += 1;
            for other in self.bonds.held_by(part) {
                if self.states[other] == State::Held && self.borne(other) == UNHELD {
                    self.loosen(other, State::Loose);
                }
            }
        }
        self.find_overhangs();
    }

    /// A block may rest on half of its bed, but course after course that makes an overhang. Gives the box
    /// through which each such block's load still goes down.
    fn loosen_corbels(&mut self) -> FxHashMap<usize, Bounds> {
        let (ruin, bonds, mut borne) = (self.ruin, self.bonds, FxHashMap::default());
        let above = |part: usize| {
            let blocks = bonds.held_by(part).filter(|&own| ruin.parts[own].class == Class::Wall);
            blocks.map(|own| Reverse(((ruin.parts[own].center.y * 1024.0) as i64, own)))
        };
        let fallen = self.affected.iter().copied().filter(|&part| !self.stands(part));
        let (mut waiting, mut corbels) =
            (BinaryHeap::from_iter(fallen.flat_map(above)), Vec::new());
        while let Some(Reverse((_, part))) = waiting.pop() {
            if self.states[part] != State::Held || borne.contains_key(&part) {
                continue;
            }
            let (mut whole, mut left, own) =
                (Bounds::EMPTY, Bounds::EMPTY, ruin.parts[part].bounds);
            for other in ruin.supports_of(part) {
                let all = ruin.parts[other].bounds;
                let bears = borne.get(&other).unwrap_or(&all);
                whole.extend([all.min, all.max]);
                left.extend([bears.min, bears.max].into_iter().filter(|_| self.stands(other)));
            }
            let level = BVec3::new(true, false, true);
            let min = Vec3::select(
                left.min.cmpgt(whole.min.max(own.min) + SLACK) & level,
                left.min,
                own.min,
            );
            let max = Vec3::select(
                left.max.cmplt(whole.max.min(own.max) - SLACK) & level,
                left.max,
                own.max,
            );
            if (min, max) != (own.min, own.max) {
                let is_out = (min - own.center()).max(own.center() - max).max_element() > SLACK;
                corbels.extend(is_out.then_some(part));
                borne.insert(part, Bounds { min: min.min(max), max: max.max(min) });
                waiting.extend(above(part));
            }
        }
        corbels.into_iter().for_each(|part| self.loosen(part, State::Undermined));
        borne
    }

    /// The overhang that it has from its supports: that of the best on its worst side.
    fn borne(&self, part: usize) -> f32 {
        let (mut best, mut sides) = ([UNHELD; SIDES], 0);
        for support in &self.ruin.supports.of[part] {
            sides |= support.sides;
            for side in (0..SIDES).filter(|side| support.sides >> side & 1 == 1) {
                best[side] = best[side].min(self.overhangs[support.part as usize]);
            }
        }
        (0..SIDES).filter(|side| sides >> side & 1 == 1).map(|side| best[side]).fold(0.0, f32::max)
    }

    fn bracing(&self, part: usize) -> impl Iterator<Item = usize> {
        let (parts, others) = (&self.ruin.parts, &self.ruin.supports.neighbors[part]);
        let others = others.iter().map(|&other| other as usize);
        others.filter(move |&other| self.stands(other) && braces(&parts[other], &parts[part]))
    }

    fn overhang(&self, part: usize) -> f32 {
        let own = &self.ruin.parts[part];
        let braced = self.bracing(part).map(|other| {
            let Bounds { min, max } = self.ruin.parts[other].bounds;
            let way = own.center.max(min).min(max) - own.center;
            self.overhangs[other] + 2.0 * way.with_y(way.y.max(0.0)).length() + 0.01
        });
        let borne = if self.states[part] == State::Loose { self.borne(part) } else { UNHELD };
        braced.filter(|&own| own <= ARCH).fold(borne, f32::min)
    }

    fn find_overhangs(&mut self) {
        self.affected.iter().for_each(|&part| self.overhangs[part] = UNHELD);
        let turn = |own: &Collapse, part: usize| {
            let is_open =
                matches!(own.states[part], State::Loose | State::Undermined) && !own.stands(part);
            let overhang = is_open.then(|| own.overhang(part)).filter(|&own| own != UNHELD);
            overhang.map(|own| Reverse((own.to_bits(), part)))
        };
        let mut waiting =
            BinaryHeap::from_iter(self.affected.iter().filter_map(|&at| turn(self, at)));
        while let Some(Reverse((overhang, part))) = waiting.pop() {
            if !self.stands(part) {
                self.overhangs[part] = f32::from_bits(overhang);
                let beside = self.ruin.supports.neighbors[part].iter().map(|&own| own as usize);
                let others = beside.chain(self.bonds.held_by(part));
                waiting.extend(others.filter_map(|other| turn(self, other)));
            }
        }
    }

    /// The parts that reach too far past what holds the overhanging stretch that they are in.
    fn jutting(&self, borne: &FxHashMap<usize, Bounds>) -> Vec<usize> {
        let parts = &self.ruin.parts;
        let hangs = |part: usize| self.stands(part) && self.overhangs[part] > 0.0;
        let (mut is_seen, mut jutting) = (vec![false; parts.len()], Vec::new());
        for &first in &self.affected {
            let is_wall = parts[first].class == Class::Wall;
            if !hangs(first)
                || !braces(&parts[first], &parts[first])
                || std::mem::replace(&mut is_seen[first], true)
            {
                continue;
            }
            let (mut stretch, mut held, mut next) = (vec![first], Bounds::EMPTY, 0);
            while let Some(&part) = stretch.get(next) {
                next += 1;
                let others = self.ruin.supports.neighbors[part].iter().map(|&own| own as usize);
                for other in others.filter(|&other| self.stands(other) && !parts[other].is_interior)
                {
                    let own = &parts[other];
                    let bears = borne.get(&other).unwrap_or(&own.bounds);
                    let is_alike =
                        own.class <= Class::Roof && (own.class == Class::Wall) == is_wall;
                    if !is_alike || !hangs(other) {
                        let is_holder =
                            is_alike || self.ruin.supports_of(part).any(|own| own == other);
                        held.extend([bears.min, bears.max].into_iter().filter(|_| is_holder));
                    } else if !std::mem::replace(&mut is_seen[other], true) {
                        stretch.push(other);
                    }
                }
            }
            jutting.extend(stretch.into_iter().filter(|&part| {
                let center = parts[part].center.xz();
                center.distance(center.max(held.min.xz()).min(held.max.xz())) > span(&parts[part])
            }));
        }
        jutting
    }
}
