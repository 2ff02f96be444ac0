//! What the harm comes to at one age: which parts are down, which are cracked, and what lies below.

use std::collections::BTreeMap;
use std::hash::BuildHasher;

use glam::{Affine3A, Quat, Vec3};
use rustc_hash::FxBuildHasher;

use super::harm::{Harms, SHATTERED};
use crate::condition::Condition;
use crate::parts::{AddedDebris, Class, Collapse, Ruin};

/// How cracked the parts round a hole are at least, in 255ths.
const RIM_CRACKS: u8 = 110;

/// The bits of a part's state, as in `shaders/damage.gdshaderinc`.
pub mod state {
    /// It is not in its place.
    pub const GONE: u8 = 1;
    /// It is a pane, of which shards are left.
    pub const SHATTERED: u8 = 2;
    /// Age had left it hanging, and it no longer does.
    pub const UNHINGED: u8 = 4;
    /// It has reached the ground.
    pub const LANDED: u8 = 8;
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PartDamage {
    pub part: u16,
    pub state: u8,
    pub cracks: u8,
    /// As in [`super::harm::Harm`].
    pub hits: [u8; 3],
}

#[derive(Debug, Default, PartialEq)]
pub struct Outcome {
    /// Changes with the parts' states. It is 0 while all are as their age has them.
    pub stamp: u64,
    /// In the order of the parts.
    pub parts: Vec<PartDamage>,
    /// `None` while nothing has fallen.
    pub debris: Option<AddedDebris>,
}

pub static UNDAMAGED: Outcome = Outcome { stamp: 0, parts: Vec::new(), debris: None };

impl Outcome {
    /// `undermined` are the parts of a kit's piece whose ground has gone.
    pub(super) fn of(
        ruin: &Ruin,
        condition: Condition,
        harms: &Harms,
        undermined: &[usize],
    ) -> Outcome {
        if harms.0.is_empty() && undermined.is_empty() {
            return Outcome::default();
        }
        let Condition { order, missing, has_rubble, .. } = condition;
        let mut collapse = Collapse::new(ruin, order, missing);
        let fallen = collapse.knock_out(harms.broken(), undermined);
        let mut parts = BTreeMap::<usize, PartDamage>::new();
        for harm in &harms.0 {
            let (part, cracks) = (usize::from(harm.part), (harm.amount >> 8) as u8);
            let is_shattered = ruin.parts[part].shattering.is_some()
                && harm.amount >= SHATTERED
                && !collapse.is_kept(part);
            let state = state::SHATTERED * u8::from(is_shattered);
            parts.insert(part, PartDamage { part: 0, state, cracks, hits: harm.hits });
        }
        for &part in &fallen {
            let own = parts.entry(part).or_default();
            own.state |= state::GONE | state::LANDED;
            let (hits, is_rim) =
                (own.hits, !ruin.parts[part].is_interior && ruin.parts[part].class <= Class::Roof);
            let is_beside = |&other: &usize| {
                is_rim
                    && collapse.stands(other)
                    && ruin.parts[other].class == ruin.parts[part].class
            };
            for other in ruin.neighbors_of(part).filter(is_beside) {
                let own = parts.entry(other).or_default();
                own.cracks = own.cracks.max(RIM_CRACKS);
                own.hits[0] = if own.hits[0] == 0 { hits[0] } else { own.hits[0] };
            }
        }
        for part in unhinged(ruin, condition, harms, &fallen) {
            parts.entry(part).or_default().state |= state::UNHINGED;
        }
        let numbered = |(part, own): (usize, PartDamage)| PartDamage { part: part as u16, ..own };
        let parts = Vec::from_iter(parts.into_iter().map(numbered));
        let changed = parts.iter().filter(|own| own.state != 0);
        let stamp =
            changed.fold(0, |stamp, own| FxBuildHasher.hash_one((stamp, own.part, own.state)) | 1);
        let stands = |part: usize| collapse.stands(part);
        let mut debris = (!fallen.is_empty())
            .then(|| AddedDebris::of(ruin, (order, missing, has_rubble), &fallen, stands));
        debris.iter_mut().flat_map(|own| &mut own.lying).for_each(|own| own.2.y -= condition.rise);
        Outcome { stamp, parts, debris }
    }

    pub fn state(&self, part: usize) -> u8 {
        let found = self.parts.binary_search_by_key(&part, |own| own.part.into());
        found.map_or(0, |at| self.parts[at].state)
    }

    /// Whether nothing of it is in its place.
    pub fn is_gone(&self, part: usize) -> bool {
        self.state(part) & state::GONE != 0
    }

    /// Whether it no longer stands.
    pub fn is_down(&self, part: usize) -> bool {
        self.state(part) & (state::GONE | state::SHATTERED) != 0
    }

    /// The parts with any of these bits.
    pub fn with_state(&self, bits: u8) -> impl Iterator<Item = usize> {
        self.parts.iter().filter(move |own| own.state & bits != 0).map(|own| own.part.into())
    }

    /// Each part that lies on the heap, and what takes it there.
    pub fn lying(&self) -> impl Iterator<Item = (usize, Affine3A)> {
        let laid = |&(part, rotation, shift): &(u16, [f32; 4], Vec3)| {
            (part.into(), Affine3A::from_rotation_translation(Quat::from_array(rotation), shift))
        };
        self.debris.iter().flat_map(|own| &own.lying).map(laid)
    }
}

/// The parts of the pieces that hung, and were hit or have lost what they hung on.
fn unhinged(
    ruin: &Ruin,
    Condition { order, missing, .. }: Condition,
    harms: &Harms,
    fallen: &[usize],
) -> Vec<usize> {
    let Some(aftermath) = ruin.aftermaths.get(order).filter(|_| missing > 0.0) else {
        return Vec::new();
    };
    let mut is_hit = [false; 256];
    harms.broken().for_each(|part| is_hit[usize::from(aftermath.pose_numbers[part])] = true);
    let mut drops = [false; 256];
    for (number, pose) in (1..).zip(&aftermath.poses) {
        let has_holder = fallen.binary_search(&(pose.holder as usize)).is_err();
        drops[number] =
            pose.starts < missing && missing <= pose.drops && (is_hit[number] || !has_holder);
    }
    (0..ruin.parts.len()).filter(|&part| drops[usize::from(aftermath.pose_numbers[part])]).collect()
}
