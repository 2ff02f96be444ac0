//! Which pieces touch, and from that, what each of them carries.

use crate::math::Bounds;
use crate::mesh::Regions;
use crate::model::{Load, Stacking};
use crate::parts::ORDERS;
use crate::random::mix;
use crate::ranking::Ranking;
use crate::vine::VARIANTS;

/// In meters: pieces this near touch; a foot this near a top stands on it, if they share this length.
const TOUCH: f32 = 0.12;
const STEP: f32 = 0.35;
const BED: f32 = 0.55;
/// A piece on the ground that is lower than this, in meters, is paving.
const PAVING: f32 = 0.3;

/// A piece in its building's space, in meters above the ground.
#[derive(Clone, Copy)]
pub struct Laid {
    pub bounds: Bounds,
    pub is_wall: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Seat {
    pub stacking: Stacking,
    /// How much higher it is than in its bake, in meters.
    pub rise: f32,
    /// Is added to the building's seed, so that neighbors have other ruins, vines and lamps.
    pub salt: u8,
}

impl Laid {
    fn stands_on(&self, other: &Laid) -> bool {
        let shared = self.bounds.max.min(other.bounds.max) - self.bounds.min.max(other.bounds.min);
        self.bounds.min.y > other.bounds.max.y - STEP
            && self.bounds.center().y > other.bounds.max.y
            && shared.x.max(shared.z) > BED
    }

    fn is_grounded(&self) -> bool {
        !Stacking::new(self.bounds.min.y, Load::Free).is_raised()
    }
}

/// One for each piece of one building.
pub fn seats(pieces: &[Laid]) -> Vec<Seat> {
    let mut touching = vec![Vec::new(); pieces.len()];
    for (a, b) in touching_pairs(pieces) {
        touching[a].push(b);
        touching[b].push(a);
    }
    let seat = |((piece, load), salt): ((&Laid, Load), u8)| {
        let stacking = Stacking::new(piece.bounds.min.y, load);
        Seat { stacking, rise: piece.bounds.min.y - stacking.lift(), salt }
    };
    pieces.iter().zip(loads(pieces, &touching)).zip(salts(pieces, &touching)).map(seat).collect()
}

/// Sorts pieces into buildings: those that touch are one. Paving joins nothing but paving.
pub fn buildings(pieces: &[Laid]) -> Vec<Vec<usize>> {
    let lowest = pieces.iter().map(|piece| piece.bounds.min.y).fold(f32::MAX, f32::min);
    let is_paving = |piece: usize| pieces[piece].bounds.max.y < lowest + PAVING;
    let joins = touching_pairs(pieces).into_iter().filter(|&(a, b)| is_paving(a) == is_paving(b));
    Regions::new(pieces.len(), joins).members()
}

fn loads(pieces: &[Laid], touching: &[Vec<usize>]) -> Vec<Load> {
    let neighbors = |piece: usize| touching[piece].iter().copied();
    let mut upward: Vec<usize> = (0..pieces.len()).collect();
    upward.sort_rising(|own| pieces[*own].bounds.min.y);
    // A dormer has the shape of a wall, but falls with its roof.
    let mut is_wall = vec![false; pieces.len()];
    let mut loads = vec![Load::Free; pieces.len()];
    for &piece in upward.iter().filter(|&&piece| pieces[piece].is_wall) {
        let beds = || neighbors(piece).filter(|&other| pieces[piece].stands_on(&pieces[other]));
        is_wall[piece] = pieces[piece].is_grounded() || beds().next().is_some();
        beds().for_each(|bed| loads[bed] = Load::Bearing);
    }
    for piece in upward {
        let bounds = pieces[piece].bounds;
        if is_wall[piece] || loads[piece] == Load::Bearing || bounds.min.y < 2.0 * STEP {
            continue;
        }
        let is_on_roof = neighbors(piece).any(|other| {
            let under = pieces[other].bounds;
            matches!(loads[other], Load::Roof | Load::Perched)
                && bounds.min.y > under.min.y + 0.2 * under.size().y
                && under.size().x.min(under.size().z) > 2.0 * BED
        });
        let falling: Vec<usize> = neighbors(piece)
            .filter(|&wall| is_wall[wall] && loads[wall] != Load::Bearing)
            .filter(|&wall| pieces[wall].bounds.min.y < bounds.center().y - STEP)
            .collect();
        falling.iter().for_each(|&wall| loads[wall] = Load::Roofed);
        loads[piece] = match () {
            () if is_on_roof => Load::Perched,
            () if !falling.is_empty() => Load::Roof,
            () => Load::Free,
        };
    }
    loads
}

/// Each piece takes a vine variant that the walls round it have least.
fn salts(pieces: &[Laid], touching: &[Vec<usize>]) -> Vec<u8> {
    let variants = usize::from(VARIANTS);
    let mut salts: Vec<u8> = Vec::with_capacity(pieces.len());
    for (piece, neighbors) in touching.iter().enumerate() {
        let luck = mix(piece as u64) as usize % ORDERS;
        // In one face, what is straight above or beside counts most, and then the same storey.
        let nearness = |other: usize| {
            let (a, b) = (pieces[piece].bounds, pieces[other].bounds);
            let shared = a.max.min(b.max) - a.min.max(b.min);
            let is_beside = shared.min_element() > -TOUCH && shared.max_element() > BED;
            let thin_axis = |bounds: Bounds| if bounds.size().x < bounds.size().z { 0 } else { 2 };
            let is_in_face = thin_axis(a) == thin_axis(b) && shared[thin_axis(a)] > 0.0;
            1 + u32::from(is_in_face)
                * (100 * u32::from(is_beside) + 20 * u32::from(shared.y > BED))
        };
        let near = neighbors.iter().filter(|&&other| pieces[other].is_wall);
        let mut near: Vec<usize> =
            near.flat_map(|other| touching[*other].iter().chain([other])).copied().collect();
        near.retain(|&other| other < piece && pieces[other].is_wall);
        near.sort_unstable();
        near.dedup();
        let sameness = |salt: &usize| -> u32 {
            let same = near
                .iter()
                .filter(|&&other| usize::from(salts[other]) % variants == salt % variants);
            same.map(|&other| nearness(other)).sum()
        };
        let choices = (0..variants).map(|step| (luck + step) % ORDERS);
        salts.push(choices.min_by_key(sameness).unwrap_or(luck) as u8);
    }
    salts
}

/// Sweeps along the longest axis.
fn touching_pairs(pieces: &[Laid]) -> Vec<(usize, usize)> {
    let axis = Bounds::of(pieces.iter().map(|piece| piece.bounds.min)).size().max_position();
    let mut sorted: Vec<(usize, Bounds)> =
        pieces.iter().map(|piece| piece.bounds).enumerate().collect();
    sorted.sort_rising(|own| own.1.min[axis]);
    let mut pairs = Vec::new();
    for (at, (piece, bounds)) in sorted.iter().enumerate() {
        let reach = bounds.grown(TOUCH);
        let later =
            sorted[at + 1..].iter().take_while(|other| other.1.min[axis] <= reach.max[axis]);
        pairs.extend(later.filter(|other| reach.touches(&other.1)).map(|other| (*piece, other.0)));
    }
    pairs
}
