//! A piece's damage as 32-bit words, which `shaders/damage.gdshaderinc` searches.
//!
//! | Words | Hold, from the low bits up |
//! |---|---|
//! | One for each part | Its number in 16 bits, its state, and its cracks |
//! | One more for each | The number of its motion plus one in 11 bits, and three numbers of hits plus one in 7 each |
//! | One for each node | Its number in 16 bits, its steps of heap, and its light |
//! | Four for each hit | Its middle and its radius |
//! | Eight for each motion | Its rotation, its shift and its scale |

use std::collections::BTreeMap;

use glam::{Affine3A, Vec4};

use super::outcome::PartDamage;
use super::{Motions, Outcome, state};

/// A batch's instance that has this added to its salt has the address of its damage in the place of its look's.
pub const DAMAGED: f32 = 512.0;
const MOST_MOTIONS: usize = 2047;
const MOST_HITS: usize = 127;

pub struct Table {
    /// The counts of parts and of nodes in 16 bits each; and that of hits, with whether the building is open at bit 16.
    pub counts: [u32; 2],
    pub words: Vec<u32>,
}

impl Table {
    pub(super) fn of(outcome: &Outcome, motions: Option<&Motions>, hits: &[Vec4]) -> Table {
        let mut parts = BTreeMap::from_iter(outcome.parts.iter().map(|own| (own.part, (*own, 0))));
        let (lying, mut moves) = (BTreeMap::from_iter(outcome.lying()), Vec::new());
        let mut number = |motion: Option<Affine3A>| {
            let motion = motion.filter(|_| moves.len() < MOST_MOTIONS);
            motion.map_or(0, |motion| {
                moves.push(motion);
                moves.len() as u32
            })
        };
        for (&part, &motion) in &lying {
            parts.entry(part as u16).and_modify(|own| own.1 = number(Some(motion)));
        }
        if let Some(motions) = motions {
            motions.each_moved(&lying, |moved| {
                let motion = number(moved.motion);
                for &part in moved.parts {
                    let (own, known) =
                        parts.entry(part).or_insert((PartDamage { part, ..Default::default() }, 0));
                    // What has fallen since no longer shakes.
                    if moved.state != 0 || own.state & state::GONE == 0 {
                        (own.state, *known) = (own.state & !state::LANDED | moved.state, motion);
                    }
                }
            });
        }
        let still = || outcome.debris.iter().flat_map(|own| own.nodes.iter().copied()).collect();
        let nodes: Vec<_> = motions.map_or_else(still, |own| own.nodes(outcome));
        let mut used = Vec::from_iter(
            parts
                .values()
                .flat_map(|own| own.0.hits)
                .filter(|&hit| (1..=hits.len()).contains(&hit.into())),
        );
        used.sort_unstable();
        used.dedup();
        used.truncate(MOST_HITS);
        let word = |key: u16, middle: u8, top: u8| {
            u32::from(key) | u32::from(middle) << 16 | u32::from(top) << 24
        };
        let mut words =
            Vec::from_iter(parts.values().map(|(own, _)| word(own.part, own.state, own.cracks)));
        words.extend(parts.values().map(|(own, motion)| {
            let [a, b, c] =
                own.hits.map(|hit| used.binary_search(&hit).map_or(0, |at| at as u32 + 1));
            motion | a << 11 | b << 18 | c << 25
        }));
        words.extend(nodes.iter().map(|own| word(own.node, own.steps, own.light)));
        words.extend(
            used.iter().flat_map(|&hit| hits[usize::from(hit) - 1].to_array().map(f32::to_bits)),
        );
        for motion in moves {
            let (scale, rotation, shift) = motion.to_scale_rotation_translation();
            words.extend(
                [rotation.to_array(), shift.extend(scale.y).into()]
                    .as_flattened()
                    .iter()
                    .map(|own| own.to_bits()),
            );
        }
        let is_open = parts.values().any(|own| own.0.state != 0);
        Table {
            counts: [
                parts.len() as u32 | (nodes.len() as u32) << 16,
                used.len() as u32 | u32::from(is_open) << 16,
            ],
            words,
        }
    }
}
