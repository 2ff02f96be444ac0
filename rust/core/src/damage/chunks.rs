//! Groups what has just fallen into chunks, and gives each its way down.
//!
//! What a hit broke flies off part by part. What only lost its supports sinks and leans as one, and comes
//! apart in a cascade from the hit outward.

use glam::{Affine3A, Quat, Vec3};

use super::{Command, Piece};
use crate::math::{Bounds, cell_of, rotation_by};
use crate::mesh::Regions;
use crate::parts::Class;
use crate::random::Dice;

const GRAVITY: f32 = 9.8;
/// What still holds together sinks at this share of that, after this many seconds.
const SINKING: [f32; 2] = [0.42, 0.12];
/// A chunk's least side in meters, and about the most chunks of one fall.
const SIDE: f32 = 1.7;
const MOST: usize = 260;
/// The cascade's speed in meters a second, and the longest that it takes in seconds.
const CASCADE: [f32; 2] = [7.0, 2.2];
/// In meters a second: how fast a hit throws what it breaks, and a chunk leaves the others.
const BLAST: [f32; 2] = [1.6, 4.5];
const SPREAD: [f32; 2] = [0.5, 1.7];

/// A rigid body is this much smaller than its chunk, so that it isn't wedged in its hole.
const HULL_SHARE: f32 = 0.8;
/// In kilograms a m³: of anything else, and of masonry.
const DENSITIES: [f32; 2] = [600.0, 1900.0];

pub struct Chunk {
    pub parts: Vec<u16>,
    pub center: Vec3,
    pub radius: f32,
    pub volume: f32,
    /// In seconds from the hit, when it comes away.
    pub parts_at: f32,
    /// What it is a part of until then leans about this point, by this turn times the square of the time.
    pivot: Vec3,
    lean: Vec3,
    velocity: Vec3,
    spin: Vec3,
}

/// A chunk, for a rigid body.
pub struct Hull {
    pub center: Vec3,
    /// From the middle.
    pub points: Vec<Vec3>,
    pub velocity: Vec3,
    /// In kilograms.
    pub mass: f32,
}

impl Chunk {
    pub fn hull(&self, piece: &Piece) -> Hull {
        let faces =
            self.parts.iter().flat_map(|&part| piece.ruin.faces_of(part.into()).as_flattened());
        let all = Vec::from_iter(faces.map(|&point| (point - self.center) * HULL_SHARE));
        let ways = (0..27)
            .map(|at| Vec3::new((at % 3) as f32, (at / 3 % 3) as f32, (at / 9) as f32) - 1.0);
        // Each is moved out a little, so that a sheet has some thickness.
        let farthest = |way: Vec3| {
            Some(*all.iter().max_by(|a, b| a.dot(way).total_cmp(&b.dot(way)))? + 0.02 * way)
        };
        let weight = |&part: &u16| {
            let own = &piece.ruin.parts[usize::from(part)];
            own.volume * DENSITIES[usize::from(own.kind.is_mineral())]
        };
        let mass = self.parts.iter().map(weight).sum::<f32>().max(1.0);
        Hull {
            center: self.center,
            points: ways.filter_map(farthest).collect(),
            velocity: self.velocity,
            mass,
        }
    }
    /// What takes it to where it is, `time` seconds after the hit.
    pub fn motion(&self, time: f32) -> Affine3A {
        let (joined, free) = ((time - SINKING[1]).max(0.0), (time - self.parts_at).max(0.0));
        // Once it is free, it keeps the rate at which it leaned.
        let held = joined.min((self.parts_at - SINKING[1]).max(0.0));
        let leaning = rotation_by(self.lean * held * (2.0 * joined - held));
        let drop =
            0.5 * GRAVITY * (SINKING[0] * joined * joined + (1.0 - SINKING[0]) * free * free);
        let center = self.pivot + leaning * (self.center - self.pivot) + self.velocity * free
            - Vec3::Y * drop;
        let rotation: Quat = rotation_by(self.spin * free) * leaning;
        Affine3A::from_rotation_translation(rotation, center - rotation * self.center)
    }

    /// About how many seconds it takes to fall so far.
    pub fn falls_for(&self, height: f32) -> f32 {
        let time = |gravity: f32| (2.0 * height.max(0.0) / gravity).sqrt();
        (self.parts_at + time(GRAVITY)).min(SINKING[1] + time(SINKING[0] * GRAVITY))
    }
}

/// `fallen` rises, and `hits` are in the bake's space.
pub fn chunks(piece: &Piece, fallen: &[usize], hits: &[Command]) -> Vec<Chunk> {
    let (ruin, parts) = (piece.ruin, &piece.ruin.parts);
    let gap = |point: Vec3| {
        hits.iter()
            .map(|hit| (hit.center.distance(point) - hit.radius, hit.center))
            .min_by(|a, b| a.0.total_cmp(&b.0))
    };
    let mut is_struck = Vec::from_iter(
        fallen.iter().map(|&part| gap(parts[part].center).is_some_and(|own| own.0 < 0.2)),
    );
    let is_shattered = is_struck.iter().filter(|&&own| own).count() < MOST;
    let area: f32 = fallen.iter().map(|&part| parts[part].area).sum();
    let side = (SIDE * ruin.stone_scale.min(1.0)).max((1.5 * area / MOST as f32).sqrt());
    let cell = |at: usize| {
        cell_of(parts[fallen[at]].center / side + Dice::new(fallen[at] as u64).within(0.17))
    };
    let cells = Vec::from_iter((0..fallen.len()).map(cell));
    let bonds = fallen.iter().enumerate().flat_map(|(at, &part)| {
        ruin.neighbors_of(part)
            .filter_map(move |other| Some((at, fallen.binary_search(&other).ok()?)))
    });
    let bonds = Vec::from_iter(bonds.filter(|&(a, b)| is_struck[a] == is_struck[b]));
    let islands = Regions::new(fallen.len(), bonds.iter().copied().filter(|own| !is_struck[own.0]));
    let is_joined = |&(a, b): &(usize, usize)| {
        // A fitting stays on what it is fixed to.
        let is_fixed = parts[fallen[a]].class > Class::Roof
            && ruin.supports_of(fallen[a]).next() == Some(fallen[b]);
        (cells[a] == cells[b] || is_fixed) && !(is_struck[a] && is_shattered)
    };
    let sets = Regions::new(fallen.len(), bonds.iter().copied().filter(is_joined)).members();
    let mut wholes = vec![Bounds::EMPTY; islands.count];
    fallen
        .iter()
        .enumerate()
        .for_each(|(at, &part)| wholes[islands.of(at)].extend([parts[part].center]));
    let chunk = |set: Vec<usize>| {
        let (first, mut dice) = (&parts[fallen[set[0]]], Dice::new(fallen[set[0]] as u64));
        let own = Bounds::of(
            set.iter().flat_map(|&at| [parts[fallen[at]].bounds.min, parts[fallen[at]].bounds.max]),
        );
        let (whole, center, radius) =
            (wholes[islands.of(set[0])], own.center(), own.size().length() / 2.0);
        let (distance, hit) = gap(center).unwrap_or((center.y - whole.min.y, whole.center()));
        let scatter = Vec3::new(dice.within(1.0), dice.within(1.0), dice.within(1.0));
        let out = first.front
            * if dice.chance(0.65) { 1.0 } else { -1.0 }
            * f32::from(first.normal.y.abs() < 0.7);
        let (parts_at, velocity) = match std::mem::take(&mut is_struck[set[0]]) {
            true => (
                0.0,
                ((center - hit).normalize_or_zero() * 0.6
                    + out * 0.8
                    + Vec3::Y * 0.25
                    + scatter * 0.25)
                    * dice.between(BLAST),
            ),
            false => {
                let speed = CASCADE[0].max(whole.size().length() / CASCADE[1]);
                (
                    0.1 + distance.max(0.0) / speed + dice.between([0.0, 0.2]),
                    (out + scatter * 0.4).with_y(0.0) * dice.between(SPREAD),
                )
            }
        };
        // It leans toward the hit, and a tall thing most.
        let toward = (gap(whole.center().with_y(whole.min.y)).map_or(hit, |own| own.1)
            - whole.center())
        .with_y(0.0);
        let tallness = (whole.size().y / whole.size().with_y(0.0).length().max(1.0)).min(1.5);
        Chunk {
            parts: set.iter().map(|&at| fallen[at] as u16).collect(),
            volume: set.iter().map(|&at| parts[fallen[at]].volume).sum(),
            pivot: whole.center().with_y(whole.min.y),
            lean: Vec3::Y.cross(toward.normalize_or(Vec3::X)) * tallness * 1.3
                / (whole.size().y + 6.0),
            spin: (Vec3::Y.cross(velocity) * 0.5 + scatter * 1.3) / (0.4 + radius),
            center,
            radius,
            parts_at,
            velocity,
        }
    };
    sets.into_iter().map(chunk).collect()
}
