//! Orders the parts from the ground up, so that each touches one before it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::Vec3;

use crate::math::Bounds;
use crate::parts::{Class, Part};
use crate::ranking::Ranking;

/// A search for the nearest part tries this many.
pub const MAX_SEARCH: usize = 2048;
/// Heights are told apart in this many steps a block.
const STEPS: f32 = 1024.0;

/// The least goes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Turn {
    is_hidden: bool,
    /// Nothing rests on the way in that can rest on anything else.
    is_in_passage: bool,
    /// How many roofs are under it, so that a tower comes after all of the roof that it stands on.
    tier: u32,
    /// All the wall that the ground reaches comes before what is fixed to it.
    class: Class,
    is_batten: bool,
    level: i64,
    part: usize,
}

/// A part that touches nothing gets the nearest one for a contact.
pub fn sequence(
    parts: &[Part],
    touching: &mut [Vec<(u32, Bounds)>],
    is_grounded: impl Fn(usize) -> bool,
    block: f32,
) -> Vec<u32> {
    let turn = |part: usize| Turn {
        is_hidden: parts[part].is_hidden,
        is_in_passage: parts[part].is_in_passage,
        tier: if parts[part].class > Class::Roof { u32::MAX } else { 0 },
        class: parts[part].class,
        is_batten: is_batten(&parts[part]),
        level: (parts[part].center.y / block * STEPS) as i64,
        part,
    };
    let after = |from: Turn, next: usize| {
        let (own, holder) = (turn(next), &parts[from.part]);
        let tier = own.tier.max(if from.class > Class::Roof { 0 } else { from.tier });
        let own = Turn { tier, ..own };
        let is_under = holder.class != Class::Rafter
            && holder.center.y < parts[next].bounds.min.y + 0.3 * block;
        match (holder.class, own.class) {
            (ours, theirs) if ours == theirs => {
                Turn { level: own.level.max(from.level + 1), ..own }
            }
            // A gable waits for the cornice under it, rather than hang from the roof.
            (_, Class::Wall) if !is_under => Turn { tier: u32::MAX, class: Class::Pane, ..own },
            (Class::Roof, Class::Wall) => Turn { tier: tier + 1, ..own },
            _ => own,
        }
    };
    let grounded = (0..parts.len()).filter(|&part| is_grounded(part));
    let mut waiting: BinaryHeap<_> = grounded.map(turn).map(Reverse).collect();
    let (mut is_placed, mut sequence) = (vec![false; parts.len()], Vec::new());
    let mut by_height: Vec<usize> = (0..parts.len()).collect();
    by_height.sort_rising(|own| parts[*own].bounds.min.y);
    let mut loose = by_height.into_iter();
    loop {
        while let Some(Reverse(from)) = waiting.pop() {
            if !std::mem::replace(&mut is_placed[from.part], true) {
                sequence.push(from.part as u32);
                let next = touching[from.part].iter().map(|contact| contact.0 as usize);
                waiting.extend(
                    next.filter(|&next| !is_placed[next]).map(|next| Reverse(after(from, next))),
                );
            }
        }
        let Some(part) = loose.find(|&part| !is_placed[part]) else { return sequence };
        let gap = |other: &&u32| parts[**other as usize].bounds.gap_to(&parts[part].bounds);
        let some = sequence.iter().step_by(sequence.len() / MAX_SEARCH + 1);
        let nearest = some.min_by(|a, b| gap(a).total_cmp(&gap(b)));
        touching[part].extend(nearest.map(|&other| (other, parts[part].bounds)));
        waiting.push(Reverse(turn(part)));
    }
}

pub fn is_batten(part: &Part) -> bool {
    let size = part.bounds.size();
    part.class == Class::Rafter
        && size.dot(part.front.abs()) < size.dot(Vec3::Y.cross(part.front).abs())
}
