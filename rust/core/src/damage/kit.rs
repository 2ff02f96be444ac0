//! What the pieces of a kit stand on. Each has a bake of its own, which takes its foot for the ground.

use super::{Piece, PieceDamage};
use crate::math::{Bounds, mean_scale};
use crate::ranking::Ranking;

/// A piece whose foot is this many meters over another's may stand on that.
const LEAST_STEP: f32 = 0.2;

/// And only if it is within this many meters of it.
const FARTHEST: f32 = 5.0;

/// The parts at the foot of a piece whose nearest part in a lower piece has been brought down. `boxes` are in
/// the record's space, and `broken` are the pieces that have lost a part.
pub fn undermined(
    number: usize,
    (pieces, boxes): (&[Piece], &[Bounds]),
    damages: &[PieceDamage],
    broken: &[usize],
) -> Vec<usize> {
    let (piece, own) = (&pieces[number], boxes[number]);
    let unit = if broken.is_empty() { 0.0 } else { mean_scale(piece.to_own) };
    let is_lower = |&other: &usize| {
        boxes[other].min.y < own.min.y - LEAST_STEP * unit
            && boxes[other].gap_to(&own) < FARTHEST * unit
    };
    if !broken.iter().any(is_lower) {
        return Vec::new();
    }
    let lower = (0..pieces.len()).filter(is_lower);
    let mut lower =
        Vec::from_iter(lower.map(|other| (boxes[other], &pieces[other], damages[other].outcome())));
    let has_lost_ground = |&part: &usize| {
        let own = &piece.ruin.parts[part];
        let point = piece.to_own.transform_point3(own.center.with_y(own.bounds.min.y));
        let gap = |bounds: &Bounds| point.distance(point.max(bounds.min).min(bounds.max));
        lower.sort_rising(|own| gap(&own.0));
        let mut nearest = (f32::MAX, false);
        for (bounds, other, outcome) in &lower {
            if gap(bounds) >= nearest.0 {
                break;
            }
            let (there, scale) =
                (other.to_own.inverse().transform_point3(point), mean_scale(other.to_own));
            let range = (gap(bounds) + bounds.size().length()) / scale;
            let found = other.ruin.nearest(there, range).map(|face| face.part as usize);
            let distance = found.and_then(|own| {
                Some((other.ruin.distance_to(own, there, range)? * scale, outcome.is_gone(own)))
            });
            nearest = distance.filter(|own| own.0 < nearest.0).unwrap_or(nearest);
        }
        nearest.1
    };
    let footings =
        (0..piece.ruin.parts.len()).filter(|&part| piece.ruin.supports_of(part).next().is_none());
    footings.filter(has_lost_ground).collect()
}
