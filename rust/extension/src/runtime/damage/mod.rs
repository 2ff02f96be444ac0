//! One building's damage as it is drawn, for a node and for a batch alike.

mod effects;

pub use effects::{EffectSettings, FallEffects};
use godot::prelude::*;
use timeworn_core::damage::{Change, Damage, Piece};
use timeworn_core::glam::{Affine3A, Vec3};
use timeworn_core::look::TableFull;

use crate::assets::DamageSlot;
use crate::engine::signals::{self, Argument};
use crate::engine::to_aabb;

#[derive(Default)]
pub struct ShownDamage {
    pub damage: Damage,
    /// For each piece.
    slots: Vec<Option<DamageSlot>>,
}

/// A node that can be hit.
pub trait DamageNode {
    /// Moves what falls or flies back, by the time of one frame.
    fn advance(&mut self);
    fn effects(&mut self) -> &mut FallEffects;
    /// Where a global ray meets what stands, or with `as_whole` what would stand but for hits.
    fn pick(&self, from: Vec3, way: Vec3, as_whole: bool) -> Option<Vec3>;
}

impl ShownDamage {
    /// 0 for a piece that has none.
    pub fn address(&self, piece: usize) -> u32 {
        self.slots.get(piece).and_then(Option::as_ref).map_or(0, |own| own.address)
    }

    /// Gives the GPU the tables that have changed. `look` is the address of the building's look.
    pub fn send(&mut self, pieces: &[Piece], look: u32) {
        self.slots.resize_with(self.damage.pieces.len(), || None);
        self.slots.shrink_to_fit();
        for (number, (slot, piece)) in self.slots.iter_mut().zip(pieces).enumerate() {
            if std::mem::take(&mut self.damage.pieces[number].is_stale) {
                let written = self.damage.table(number, piece).map(|table| {
                    let mut own = slot.take().map_or_else(DamageSlot::new, Ok)?;
                    own.write(table).map(|()| own)
                });
                *slot = written.and_then(|own| {
                    own.inspect_err(|full: &TableFull| godot_error!("{full}.")).ok()
                });
            }
            slot.iter_mut().for_each(|own| own.set_look(look));
        }
    }
}

/// Queues the signals of a change. `id` is the building's in a batch, and `to_global` leads from its own space.
pub fn announce(change: Change, node: InstanceId, id: Option<i64>, to_global: Affine3A) {
    if !change.fell.is_empty() {
        let arguments = id.map(Argument::Int).into_iter().chain([Argument::Parts(change.fell)]);
        signals::emit_with(node, "parts_fell", arguments.collect());
    }
    if let Some(bounds) = change.bounds {
        signals::emit_with(
            node,
            "region_changed",
            vec![Argument::Box(to_aabb(bounds.moved(to_global)))],
        );
    }
}
