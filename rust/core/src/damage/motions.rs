//! What moves in one piece after a change: chunks that fall, parts that shake or fly back, and heaps that grow.

use std::collections::BTreeMap;

use glam::{Affine3A, Quat, Vec3};

use super::chunks::{Chunk, Hull, chunks};
use super::{Command, Outcome, Piece, Puff, state};
use crate::condition::Assembly;
use crate::math::{ramp, rotation_by, smoothstep};
use crate::parts::{Flight, NodeDebris};
use crate::ranking::Ranking;

/// In seconds: how long a chunk takes to sink into the heap, and a part shakes.
const SINKS_FOR: f32 = 0.45;
const SHAKES_FOR: f32 = 0.35;
/// No fall is shorter, in seconds.
const LEAST_FALL: f32 = 0.4;
/// How far it shakes, in meters.
const SHAKE: f32 = 0.035;
/// In seconds: a repaired part's flight, the wait for each further part, and the longest wait.
const MENDING: [f32; 3] = [0.7, 0.012, 3.5];
/// An engine's body drives a chunk for at most this many seconds.
const DRIVEN_FOR: f32 = 5.0;
/// More chunks than this are not drawn as they fall.
const MOST_FALLING: usize = 1500;

struct Falling {
    chunk: Chunk,
    number: u32,
    starts: f32,
    motion: Affine3A,
    /// From 0 in its place to 1 on the heap.
    share: f32,
    landed: Option<f32>,
    is_driven: bool,
    has_parted: bool,
}

struct Returning {
    part: u16,
    starts: f32,
    flight: Flight,
    /// To the side of its wall, and away from the middle.
    aside: Vec3,
    /// Where it lay, if it did.
    from: Option<Affine3A>,
}

#[derive(Default)]
pub struct Motions {
    /// In seconds.
    clock: f32,
    falling: Vec<Falling>,
    next_number: u32,
    returning: Vec<Returning>,
    assembly: Option<Assembly>,
    /// The parts, when they were hit, and which way.
    shaking: Vec<(Vec<u16>, f32, Vec3)>,
    /// The heaps that showed at the last change, and between which times they give way.
    heaps: (Vec<NodeDebris>, [f32; 2]),
    /// Dust that has been raised since it was last taken, in the bake's space.
    pub puffs: Vec<Puff>,
}

/// Where some parts are drawn for now, and the state that they show.
pub(super) struct Moved<'a> {
    pub parts: &'a [u16],
    pub state: u8,
    pub motion: Option<Affine3A>,
}

fn blended(from: Affine3A, to: Affine3A, center: Vec3, share: f32) -> Affine3A {
    let rotation = Quat::from_mat3a(&from.matrix3).slerp(Quat::from_mat3a(&to.matrix3), share);
    let point = from.transform_point3(center).lerp(to.transform_point3(center), share);
    Affine3A::from_rotation_translation(rotation, point - rotation * center)
}

fn shrunk(motion: Affine3A, center: Vec3, scale: f32) -> Affine3A {
    motion
        * Affine3A::from_scale_rotation_translation(
            Vec3::splat(scale.max(1e-3)),
            Quat::IDENTITY,
            center * (1.0 - scale),
        )
}

/// The top of the heap.
fn floor_under(piece: &Piece, outcome: &Outcome, point: Vec3) -> f32 {
    let Some(grounds) = &piece.ruin.grounds else { return piece.bounds.min.y };
    let (node, condition) = (grounds.plan.lattice.nearest(point), piece.condition);
    let aged =
        piece.ruin.aftermaths[condition.order].heap_at(grounds, node, condition.missing).max(0.0);
    let added = outcome.debris.as_ref().map_or(0.0, |own| own.height_at(grounds, node));
    grounds.plan.floors[node] + (aged + 0.6 * added) * f32::from(condition.has_rubble)
        - condition.rise
}

impl Motions {
    /// `hits` are in the bake's space.
    pub(super) fn start(
        &mut self,
        piece: &Piece,
        [last, now]: [&Outcome; 2],
        hits: &[Command],
        assembly: Assembly,
    ) {
        let only = |own: &Outcome, other: &Outcome| {
            Vec::from_iter(own.with_state(state::GONE).filter(|&part| !other.is_gone(part)))
        };
        let (fallen, mut back) = (only(now, last), only(last, now));
        self.returning.retain(|own| !now.is_gone(own.part.into()));
        self.falling
            .iter_mut()
            .for_each(|own| own.chunk.parts.retain(|&part| now.is_gone(part.into())));
        let mut times = [f32::MAX, 0.0f32];
        for chunk in chunks(piece, &fallen, hits)
            .into_iter()
            .take(MOST_FALLING.saturating_sub(self.falling.len()))
        {
            let lands = chunk.falls_for(chunk.center.y - floor_under(piece, now, chunk.center));
            times = [times[0].min(lands), times[1].max(lands + 0.5 * SINKS_FOR)];
            let (number, starts, motion) = (self.next_number, self.clock, Affine3A::IDENTITY);
            self.falling.push(Falling {
                chunk,
                number,
                starts,
                motion,
                share: 0.0,
                landed: None,
                is_driven: false,
                has_parted: false,
            });
            self.next_number += 1;
        }
        let flights = &piece.ruin.flights;
        back.sort_rising(|own| flights[*own].order);
        let wait = MENDING[1].min(MENDING[2] / back.len() as f32);
        for (place, &part) in back.iter().enumerate() {
            let (flight, starts) = (flights[part], place as f32 * wait);
            let outward = (flight.pivot - piece.bounds.center()).with_y(0.0);
            let aside = piece.ruin.parts[part].front * flight.side * assembly.swing
                + outward / (outward.length() + 0.5) * assembly.push;
            let from = last.lying().find(|own| own.0 == part).map(|own| own.1);
            self.returning.push(Returning {
                part: part as u16,
                starts: self.clock + starts,
                flight,
                aside,
                from,
            });
            times = [0.0, times[1].max(starts + 0.5 * MENDING[0])];
        }
        for hit in hits.iter().filter(|own| own.bounds().touches(&piece.bounds)) {
            let is_hit = |&part: &usize| {
                !now.is_gone(part) && piece.ruin.distance_to(part, hit.center, hit.radius).is_some()
            };
            let parts =
                Vec::from_iter(now.parts.iter().map(|own| usize::from(own.part)).filter(is_hit));
            let way = parts.first().map_or(Vec3::ZERO, |&part| -piece.ruin.parts[part].normal);
            self.shaking.push((
                parts.into_iter().map(|part| part as u16).collect(),
                self.clock,
                way,
            ));
            self.puffs.push(Puff::new(hit.center, 0.25 + 0.5 * hit.radius.min(2.0), -way));
        }
        if times[0] < f32::MAX {
            self.heaps = (
                self.nodes(last),
                [self.clock + times[0], self.clock + times[1].max(times[0] + 0.1)],
            );
        }
        self.assembly = Some(assembly);
    }

    pub fn is_mending(&self) -> bool {
        !self.returning.is_empty()
    }

    /// Lets `seconds` pass, and says whether anything still moves.
    pub fn advance(&mut self, piece: &Piece, outcome: &Outcome, seconds: f32) -> bool {
        self.clock += seconds;
        let clock = self.clock;
        for own in self.falling.iter_mut().filter(|own| own.landed.is_none()) {
            let (chunk, time) = (&own.chunk, clock - own.starts);
            if !own.is_driven {
                own.motion = chunk.motion(time);
            }
            let center = own.motion.transform_point3(chunk.center);
            let floor = floor_under(piece, outcome, center) + 0.15 * chunk.radius;
            own.share = ramp(chunk.center.y.max(floor + 0.5), floor, center.y)
                .min((time - chunk.parts_at.min(0.6)) / LEAST_FALL);
            let size = (0.45 + 0.55 * chunk.radius).min(3.0);
            if time > chunk.parts_at
                && !std::mem::replace(&mut own.has_parted, true)
                && own.number % 3 == 0
            {
                self.puffs.push(Puff::new(center, 0.7 * size, Vec3::NEG_Y));
            }
            if if own.is_driven {
                time > DRIVEN_FOR
            } else {
                center.y < floor && time > chunk.parts_at.min(0.6) + LEAST_FALL
            } {
                let outward = (center - piece.bounds.center()).with_y(0.0).normalize_or_zero();
                let height = (chunk.center.y - floor).max(0.0).sqrt();
                self.puffs.extend((chunk.volume > 0.02).then(|| {
                    Puff::new(
                        center.with_y(floor.max(center.y)),
                        size * (0.7 + 0.2 * height),
                        outward * height,
                    )
                }));
                own.landed = Some(clock);
            }
        }
        self.falling.retain(|own| own.landed.is_none_or(|then| clock < then + SINKS_FOR));
        self.returning.retain(|own| clock < own.starts + MENDING[0]);
        self.shaking.retain(|own| clock < own.1 + SHAKES_FOR);
        !self.falling.is_empty()
            || !self.returning.is_empty()
            || !self.shaking.is_empty()
            || clock < self.heaps.1[1]
    }

    /// Hands the largest chunks that have just come to be over to the engine's bodies. Gives their numbers too.
    pub fn drive_largest(&mut self, piece: &Piece, count: usize) -> Vec<(u32, Hull)> {
        let is_new = |own: &&mut Falling| {
            own.starts == self.clock
                && !own.is_driven
                && own.chunk.volume > 0.0
                && !own.chunk.parts.is_empty()
        };
        let mut new = Vec::from_iter(self.falling.iter_mut().filter(is_new));
        new.sort_falling(|own| own.chunk.volume);
        let driven = |own: &mut Falling| {
            own.is_driven = true;
            (own.number, own.chunk.hull(piece))
        };
        new.into_iter().take(count).map(driven).collect()
    }

    /// Puts such a chunk where its body is. Says whether it still needs one.
    pub fn drive(&mut self, number: u32, motion: Affine3A) -> bool {
        let own = self.falling.iter_mut().find(|own| {
            own.number == number && own.landed.is_none() && !own.chunk.parts.is_empty()
        });
        own.map(|own| own.motion = motion).is_some()
    }

    /// The heaps and the light as they show for now.
    pub(super) fn nodes(&self, outcome: &Outcome) -> Vec<NodeDebris> {
        let (from, [start, end]) = &self.heaps;
        let share = if self.clock < *end { smoothstep(*start, *end, self.clock) } else { 1.0 };
        let mut both = BTreeMap::<u16, [NodeDebris; 2]>::new();
        from.iter()
            .filter(|_| share < 1.0)
            .for_each(|own| both.entry(own.node).or_default()[0] = *own);
        outcome
            .debris
            .iter()
            .flat_map(|own| &own.nodes)
            .for_each(|own| both.entry(own.node).or_default()[1] = *own);
        let mixed = |(node, [from, to]): (u16, [NodeDebris; 2])| {
            let steps =
                f32::from(from.steps) + (f32::from(to.steps) - f32::from(from.steps)) * share;
            NodeDebris { node, steps: steps.ceil() as u8, light: to.light.max(from.light) }
        };
        both.into_iter().map(mixed).collect()
    }

    /// A later one overrules an earlier one. `lying` says where a part comes to rest, if it does.
    pub(super) fn each_moved(
        &self,
        lying: &BTreeMap<usize, Affine3A>,
        mut show: impl FnMut(Moved),
    ) {
        for (parts, since, way) in &self.shaking {
            let time = (self.clock - since) / SHAKES_FOR;
            let shift = way * SHAKE * libm::sinf(time * 19.0) * (1.0 - time);
            show(Moved { parts, state: 0, motion: Some(Affine3A::from_translation(shift)) });
        }
        for Falling { chunk, motion, share, landed, is_driven, .. } in &self.falling {
            let sunk = landed.map_or(0.0, |then| (self.clock - then) / SINKS_FOR);
            let sinking = Affine3A::from_translation(Vec3::NEG_Y * 0.5 * chunk.radius * sunk)
                * shrunk(*motion, chunk.center, 1.0 - sunk * sunk);
            show(Moved { parts: &chunk.parts, state: state::GONE, motion: Some(sinking) });
            let near = if *is_driven { sunk } else { smoothstep(0.3, 1.0, *share) };
            for part in chunk.parts.chunks(1) {
                let motion = lying
                    .get(&part[0].into())
                    .map(|&rest| blended(*motion, rest, chunk.center, near));
                motion.into_iter().for_each(|motion| {
                    show(Moved { parts: part, state: state::GONE, motion: Some(motion) })
                });
            }
        }
        for own in &self.returning {
            let (time, parts) =
                ((self.clock - own.starts) / MENDING[0], std::slice::from_ref(&own.part));
            let flown = || own.motion(self.assembly.unwrap_or(Assembly::USUAL), 1.0 - time);
            show(match time > 0.0 {
                true => Moved { parts, state: state::GONE, motion: Some(flown()) },
                false => Moved { parts, state: state::GONE | state::LANDED, motion: own.from },
            });
        }
    }
}

impl Returning {
    /// As `shaders/assembly.gdshaderinc` has it. `away` falls from 1 to 0.
    fn motion(&self, assembly: Assembly, away: f32) -> Affine3A {
        let Flight { pivot, axis, side, radius, ground, .. } = self.flight;
        let fall = assembly.drop * (pivot.y - ground + 0.5 * radius).max(0.0) * away * away;
        let rotation = rotation_by(axis * assembly.turn * side * away * away);
        let shift = self.aside * smoothstep(0.0, 0.75, away) - Vec3::Y * fall;
        let flown = Affine3A::from_rotation_translation(rotation, pivot - rotation * pivot + shift);
        match self.from {
            Some(from) => blended(flown, from, pivot, smoothstep(0.4, 1.0, away)),
            None => shrunk(flown, pivot, ramp(1.0, 0.8, away)),
        }
    }
}
