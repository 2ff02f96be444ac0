//! The buildings of a town that are still being assembled, and so the condition of each piece.

use rustc_hash::FxHashSet;

use super::{Placement, Slot, Town};
use crate::condition::{Assembly, Condition};
use crate::parts::{ORDERS, order_of};

pub(super) struct Assembling {
    progress: f32,
    /// The heights at which its pieces stand, rising. A kit's storeys come one after the other.
    storeys: Vec<f32>,
}

impl Town {
    pub fn progress(&self, slot: Slot) -> f32 {
        self.assembling.get(&slot).map_or(1.0, |building| building.progress)
    }

    /// From 0, where nothing shows, to 1.
    pub fn set_progress(&mut self, slot: Slot, progress: f32) {
        self.assembling.remove(&slot);
        if progress < 1.0 {
            let mut storeys: Vec<f32> = self.pieces(slot).map(|piece| piece.origin().y).collect();
            storeys.sort_by(f32::total_cmp);
            storeys.dedup();
            self.assembling.insert(slot, Assembling { progress, storeys });
        }
        self.mark_stale(slot);
    }

    /// The groups that have a piece of a building whose progress is under 1.
    pub fn assembling_groups(&self) -> FxHashSet<u32> {
        self.assembling
            .keys()
            .flat_map(|&slot| self.pieces(slot))
            .map(|piece| piece.group)
            .collect()
    }

    pub fn piece_progress(&self, piece: &Placement) -> f32 {
        self.assembling.get(&piece.slot).map_or(1.0, |Assembling { progress, storeys }| {
            let storey = storeys.partition_point(|&height| height < piece.origin().y);
            (progress * storeys.len() as f32 - storey as f32).clamp(0.0, 1.0)
        })
    }

    pub fn condition(&self, piece: &Placement) -> Condition {
        let look = self.looks.shown(piece.slot);
        Condition {
            order: (order_of(look.seed) + usize::from(piece.salt)) % ORDERS,
            missing: look.packed_missing(),
            progress: self.piece_progress(piece),
            flying_share: Assembly::USUAL.flying_share,
            has_rubble: !self.is_cleared,
            rise: piece.rise(),
            damage: 0,
        }
    }
}
