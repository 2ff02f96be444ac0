//! Chooses what can still be recognized after its fall: stretches of roof, slabs of wall, fittings and beams.

use super::piece::Piece;
use super::{Grounds, ridge};
use crate::model::Kind;
use crate::parts::{Class, Lifetime, Part, Ruin};
use crate::random::Dice;
use crate::ranking::Ranking;

/// A pose's number is a byte.
const MAX_PIECES: usize = 250;
/// For a roof, a wall and sheet metal: how many pieces a house gets, and their radius in meters.
const SLABS: [(Option<Class>, usize, [f32; 2]); 3] = [
    (Some(Class::Roof), 7, [1.2, 2.5]),
    (Some(Class::Wall), 4, [0.8, 1.4]),
    (None, 14, [0.7, 1.3]),
];
/// How many fittings and beams it gets, and their least and greatest lengths in meters.
const SINGLES: usize = 44;
const LENGTHS: [f32; 2] = [0.7, 8.0];
/// The surface of such a house, in m².
const HOUSE_AREA: f32 = 500.0;
/// The parts of a piece would have gone within this much of `missing`.
const TOGETHER: f32 = 0.17;
/// Most pieces are chosen among what has gone by this value, which is that of age 1.
const SHOWN_BY: f32 = 0.65;

/// Each piece's parts now have one value. The largest come first.
pub fn choose(ruin: &Ruin, grounds: &Grounds, values: &mut [f32], seed: u64) -> Vec<Piece> {
    let (parts, mut dice) = (&ruin.parts, Dice::new(!seed));
    let houses = (parts.iter().map(|part| part.area).sum::<f32>() / HOUSE_AREA).clamp(0.3, 4.0);
    let may_move = |part: &Part| {
        part.lifetime == Lifetime::Usual
            && part.volume > 0.0
            && !part.is_hidden
            && part.kind != Kind::Plant
            && !part.is_snow
    };
    let mut free =
        Vec::from_iter((0..parts.len()).filter(|&at| values[at] < 1.0 && may_move(&parts[at])));
    let mut pieces = if grounds.is_piece { Vec::new() } else { ridge::sag(ruin, values, seed) };
    free.retain(|at| !pieces.iter().any(|piece| piece.parts.contains(at)));
    let loose = |parts: Vec<usize>| Piece { parts, fold: None };
    for entrance in &grounds.entrances {
        let is_door = |at: &mut usize| {
            entrance.parts.contains(&(*at as u32))
                && parts[*at].center.with_y(entrance.path[0].y).distance(entrance.path[0]) < 2.4
        };
        let mut door = Vec::from_iter(free.extract_if(.., is_door));
        door.retain(|&at| {
            parts[at].normal.dot((entrance.path[0] - entrance.path[1]).normalize_or_zero()) > 0.7
        });
        pieces.push(loose(door));
    }
    for (class, count, radii) in
        SLABS.into_iter().filter(|slab| !grounds.is_piece || slab.0 != Some(Class::Roof))
    {
        for number in 0..(count as f32 * houses).round() as usize {
            let is_slab = |&at: &usize| {
                let part = &parts[at];
                let is_own = |class: Class| {
                    part.class == class && (class == Class::Roof) == (part.normal.y > 0.3)
                };
                !part.is_interior && class.map_or(part.is_sheet(), is_own)
            };
            let is_early =
                |&at: &usize| values[at] > 0.2 && (values[at] < SHOWN_BY || number % 4 == 3);
            let seeds = Vec::from_iter(free.iter().copied().filter(is_slab).filter(is_early));
            let Some(&first) = seeds.get((dice.roll() * seeds.len() as f32) as usize) else {
                continue;
            };
            let (radius, own) = (dice.between(radii) * ruin.stone_scale.min(1.0), &parts[first]);
            let is_near = |at: &mut usize| {
                let (other, offset) = (&parts[*at], parts[*at].center - own.center);
                is_slab(at)
                    && offset.length() < radius
                    && offset.dot(own.normal).abs() < 0.3
                    && other.normal.dot(own.normal) > 0.75
                    && (values[*at] - values[first]).abs() < TOGETHER
            };
            pieces.push(loose(free.extract_if(.., is_near).collect()));
        }
    }
    for Piece { parts: piece, .. } in &pieces {
        let first = piece.iter().map(|&at| values[at]).fold(f32::MAX, f32::min);
        piece.iter().for_each(|&at| values[at] = first);
    }
    ruin.supports.settle(values);
    for Piece { parts: piece, fold } in &mut pieces {
        let last = piece.iter().map(|&at| values[at]).fold(0.0, f32::max);
        piece.retain(|&at| values[at] == last);
        if fold.is_none() {
            *piece = joined(parts, piece);
        }
    }
    let length = |at: usize| parts[at].bounds.size().length() / ruin.stone_scale.min(1.0);
    free.retain(|&at| {
        matches!(parts[at].class, Class::Trim | Class::Rafter)
            && (LENGTHS[0]..LENGTHS[1]).contains(&length(at))
    });
    let worth =
        |at: usize| (parts[at].area + 0.5 * length(at)).min(3.0) + f32::from(values[at] < SHOWN_BY);
    let mut singles =
        Vec::from_iter(free.into_iter().map(|at| (worth(at) + 2.0 * dice.roll(), at)));
    singles.sort_falling(|own| own.0);
    pieces.extend(
        singles.iter().take((SINGLES as f32 * houses) as usize).map(|single| loose(vec![single.1])),
    );
    pieces.retain(|piece| !piece.parts.is_empty());
    pieces.truncate(MAX_PIECES);
    pieces
}

/// The largest set of them that touch.
fn joined(parts: &[Part], piece: &[usize]) -> Vec<usize> {
    let pairs = (0..piece.len()).flat_map(|one| (0..one).map(move |other| (one, other)));
    let touch =
        |&(a, b): &(usize, usize)| parts[piece[a]].bounds.gap_to(&parts[piece[b]].bounds) < 0.02;
    let sets = crate::mesh::Regions::new(piece.len(), pairs.filter(touch)).members();
    sets.into_iter()
        .max_by_key(Vec::len)
        .unwrap_or_default()
        .into_iter()
        .map(|at| piece[at])
        .collect()
}
