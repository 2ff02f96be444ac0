//! Gives each part its supports, among the parts that come before it from the ground up.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::contacts::{Contacts, contacts};
use super::sequence::{MAX_SEARCH, sequence};
use crate::math::Bounds;
use crate::parts::cut::COURSE;
use crate::parts::{Building, Class, Facet, Part};

/// A part that comes this near the ground stands on it, in block lengths.
const FOOTING: f32 = 0.12;
/// A part's middle may overhang its supports by this much, in block lengths.
const OVERHANG: f32 = 0.1;
/// Other parts than blocks are held this far out from their middles toward their ends.
const BEARING: f32 = 0.55;

/// A part stands while, on each side where it has supports, one of them does.
pub const SIDES: usize = 7;
/// Every support that touches it has the first, and the wall that a rafter leans toward has the second.
pub const ANY_SIDE: u8 = 1;
const FAR_SIDE: u8 = 1 << 6;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Support {
    pub part: u32,
    /// A bit for each side that it holds.
    pub sides: u8,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub struct Supports {
    /// Every part, after all of its supports.
    pub sequence: Vec<u32>,
    /// Empty for a part that stands on the ground.
    pub of: Vec<Vec<Support>>,
    /// For each part: it is masonry that is held only from beside or above.
    pub is_spanning: Vec<bool>,
    /// For each part, all that touch it.
    pub neighbors: Vec<Vec<u32>>,
}

impl Supports {
    pub(crate) fn new(
        building: Building,
        parts: &[Part],
        facets: &[Facet],
        block: f32,
    ) -> (Supports, Contacts) {
        let mut touching = contacts(parts, facets, block);
        let clearance =
            |part: &Part| building.ground.clearance(part.center.with_y(part.bounds.min.y));
        let lowest = parts.iter().map(clearance).fold(f32::MAX, f32::min).max(0.0);
        let is_grounded = |part: usize| clearance(&parts[part]) <= lowest + FOOTING * block;
        let sequence = sequence(parts, &mut touching, is_grounded, block);
        let mut ranks = vec![0; parts.len()];
        sequence.iter().enumerate().for_each(|(rank, &part)| ranks[part as usize] = rank);

        let walls: Vec<usize> =
            (0..parts.len()).filter(|&part| parts[part].class == Class::Wall).collect();
        let supports_of = |part: usize| {
            let stands_alone = is_grounded(part) && !is_fitting(&parts[part]);
            let earlier = touching[part]
                .iter()
                .filter(|contact| !stands_alone && ranks[contact.0 as usize] < ranks[part]);
            let (mut supports, is_spanning) =
                choose(parts, part, earlier.copied().collect(), block);
            let brace = far_wall(parts, &parts[part], &walls)
                .filter(|&wall| ranks[wall] < ranks[part] && !supports.is_empty());
            supports.extend(brace.map(|wall| Support { part: wall as u32, sides: FAR_SIDE }));
            (supports, is_spanning)
        };
        let (of, is_spanning) = (0..parts.len()).map(supports_of).unzip();
        let neighbors = touching.iter().map(|all| all.iter().map(|own| own.0).collect()).collect();
        (Supports { sequence, of, is_spanning, neighbors }, touching)
    }

    /// For a new last part, which needs each of these.
    pub fn append(&mut self, supports: &[u32]) {
        let sided = supports.iter().zip((1..SIDES).cycle());
        self.sequence.push(self.of.len() as u32);
        self.of.push(
            sided.map(|(&part, side)| Support { part, sides: ANY_SIDE | 1 << side }).collect(),
        );
        self.is_spanning.push(false);
        self.neighbors.push(supports.to_vec());
    }

    /// Brings forward each part that would outlast its supports.
    pub fn settle(&self, values: &mut [f32]) {
        for part in self.sequence.iter().map(|&part| part as usize) {
            values[part] = values[part].min(self.hold(part, values));
        }
    }

    /// The value up to which a part's supports hold it.
    pub fn hold(&self, part: usize, values: &[f32]) -> f32 {
        let (mut latest, mut sides) = ([f32::MIN; SIDES], 0);
        for support in &self.of[part] {
            let value = values[support.part as usize];
            for (side, latest) in latest.iter_mut().enumerate() {
                *latest =
                    if support.sides >> side & 1 == 1 && value > *latest { value } else { *latest };
            }
            sides |= support.sides;
        }
        let held = (0..SIDES).filter(|side| sides >> side & 1 == 1).map(|side| latest[side]);
        held.fold(f32::INFINITY, |least, own| if own < least { own } else { least })
    }

    /// The support on one side that lasts longest.
    pub fn latest(&self, part: usize, side: usize, values: &[f32]) -> Option<usize> {
        let holding = self.of[part].iter().filter(|support| support.sides >> side & 1 == 1);
        holding
            .map(|support| support.part as usize)
            .max_by(|a, b| values[*a].total_cmp(&values[*b]))
    }
}

/// A rafter leans on its twin, which stands on the wall across the ridge.
fn far_wall(parts: &[Part], rafter: &Part, walls: &[usize]) -> Option<usize> {
    let size = rafter.bounds.size();
    let run = size.dot(rafter.front.abs());
    if rafter.class != Class::Rafter || size.y < (0.25 * run).max(0.4) {
        return None;
    }
    let foot = (rafter.center - rafter.front * 1.5 * run).with_y(rafter.bounds.min.y - 0.2);
    let gap = |wall: &usize| parts[*wall].bounds.gap_to(&Bounds::of([foot]));
    let some = walls.iter().copied().step_by(walls.len() / MAX_SEARCH + 1);
    some.min_by(|a, b| gap(a).total_cmp(&gap(b))).filter(|wall| gap(wall) < run)
}

/// A door, a post or a pane reaches the ground, but would not stand alone.
fn is_fitting(part: &Part) -> bool {
    let size = part.bounds.size();
    part.is_in_passage
        || part.class == Class::Pane
        || part.class == Class::Trim && size.y > 3.0 * size.x.min(size.z)
}

/// The supports among a part's contacts, and whether it spans a gap.
fn choose(
    parts: &[Part],
    number: usize,
    mut contacts: Vec<(u32, Bounds)>,
    block: f32,
) -> (Vec<Support>, bool) {
    let part = &parts[number];
    let mut prefer = |is_better: &dyn Fn(&(u32, Bounds)) -> bool| {
        let has_any = contacts.iter().any(is_better);
        contacts.retain(|contact| !has_any || is_better(contact));
        has_any
    };
    let other = |contact: &(u32, Bounds)| &parts[contact.0 as usize];
    // Two blocks that meet only at a corner hold nothing.
    prefer(&|contact| contact.1.size().max_element() > 0.12 * block);
    let is_borne = match part.class {
        Class::Wall => {
            let is_under = |contact: &(u32, Bounds)| {
                other(contact).center.y < part.center.y - 0.3 * COURSE * block
            };
            prefer(&|contact| {
                other(contact).class == Class::Wall
                    || other(contact).class == Class::Roof && is_under(contact)
            });
            prefer(&|contact| other(contact).class != Class::Rafter);
            let is_borne = prefer(&is_under);
            prefer(&|contact| other(contact).class == Class::Wall);
            is_borne
        }
        Class::Trim => prefer(&|contact| other(contact).class == Class::Wall),
        Class::Roof => contacts.iter().any(|contact| other(contact).class < Class::Roof),
        _ => true,
    };
    let along = Vec3::Y.cross(part.front);
    let level = [along, -along, part.front, -part.front];
    let upright = match part.class {
        Class::Trim | Class::Pane => Some(Vec3::Y),
        Class::Rafter => Some(Vec3::NEG_Y),
        _ => None,
    };
    let mut supports: Vec<Support> =
        contacts.iter().map(|contact| Support { part: contact.0, sides: ANY_SIDE }).collect();
    for (side, way) in (1..).zip(level.into_iter().chain(upright)) {
        let reach = |place: &Bounds| {
            (place.center() - part.center).dot(way) + place.size().dot(way.abs()) / 2.0
        };
        // A block may rest on half of its bed, but a beam needs both ends.
        let wanted = match part.class {
            Class::Wall => -OVERHANG * block,
            _ => BEARING * reach(&part.bounds) - OVERHANG * block,
        };
        let farthest = contacts.iter().map(|contact| reach(&contact.1)).fold(f32::MIN, f32::max);
        for (support, (_, place)) in supports.iter_mut().zip(&contacts) {
            support.sides |=
                u8::from(reach(place) >= wanted.min(farthest - 2.0 * OVERHANG * block)) << side;
        }
    }
    let is_spanning = part.class <= Class::Roof && !is_borne && !contacts.is_empty();
    (supports, is_spanning)
}
