//! What scripts can ask of a batch.

use godot::prelude::*;
use timeworn_core::glam::Mat3;
use timeworn_core::town::Slot;

use super::BuildingBatch;
use crate::engine::{UndoStep, to_transform};
use crate::nodes::vine_host_map::KitPiece;
use crate::nodes::{BuildingLook, VineHostMap};
use crate::runtime::town::EditError;
use crate::scene::global_transform;

#[godot_api(secondary)]
impl BuildingBatch {
    /// Whether a building has this id.
    #[func]
    fn has(&self, id: i64) -> bool {
        self.batch.slot(id).is_ok()
    }

    /// How many buildings have an id. Those that it has taken over have none.
    #[func]
    fn get_count(&self) -> i64 {
        self.batch.count() as i64
    }

    /// The ids of all buildings.
    #[func]
    fn get_ids(&self) -> PackedInt64Array {
        self.batch.ids().collect()
    }

    /// A copy of the look that a building was given, as `BuildingLook.unpack()` rounds it.
    #[func]
    fn get_look(&self, id: i64) -> Option<Gd<BuildingLook>> {
        self.ask("get_look", id).map(|slot| BuildingLook::with(self.batch.town.looks.given(slot)))
    }

    /// The same at the town's `age`, with its vine number as `vine`.
    #[func]
    fn get_shown_look(&self, id: i64) -> Option<Gd<BuildingLook>> {
        self.ask("get_shown_look", id)
            .map(|slot| BuildingLook::with(self.batch.town.looks.shown(slot)))
    }

    /// A building's global transform.
    #[func]
    fn get_building_transform(&self, id: i64) -> Transform3D {
        let origin =
            self.ask("get_building_transform", id).map(|slot| self.batch.town.origin(slot));
        origin.map_or(Transform3D::IDENTITY, |origin| {
            to_transform(global_transform(&self.base()) * origin)
        })
    }

    /// The leaves that a building has now, as `VineGrower.get_leaves()` gives them, wherever the camera
    /// is. With `piece`, only those of the piece at that place in `add_pieces()`.
    #[func]
    fn get_leaves(&self, id: i64, #[opt(default = -1)] piece: i64) -> Array<Transform3D> {
        let to_global = global_transform(&self.base());
        let vines = self.ask("get_leaves", id).map(|slot| self.batch.vines_on(slot, to_global));
        let chosen =
            (0..).zip(vines.unwrap_or_default()).filter(|(at, _)| piece < 0 || *at == piece);
        let shown: Vec<_> = chosen.filter_map(|(_, shown)| shown).collect();
        shown.iter().flat_map(|shown| shown.leaves()).map(to_transform).collect()
    }

    /// The posts of a building's pergolas, as `VineGrower.get_pergola_posts()` gives them.
    #[func]
    fn get_pergola_posts(&self, id: i64) -> Array<Transform3D> {
        let to_global = global_transform(&self.base());
        let vines =
            self.ask("get_pergola_posts", id).map(|slot| self.batch.vines_on(slot, to_global));
        vines.iter().flatten().flatten().flat_map(|shown| shown.posts()).map(to_transform).collect()
    }

    /// How many `buildings`, `taken_over` buildings, `pieces` and `cells` it has, how many pieces' `vines`
    /// were last drawn, how many buildings are `solid`, and its `forms`: one dictionary for each bake of a model.
    #[func]
    fn get_info(&self) -> VarDictionary {
        let mut info = self.batch.info();
        info.set("solid", self.bodies.as_ref().map_or(0, |(bodies, _)| bodies.count() as i64));
        info
    }

    /// Proposes a role for each of its kit pieces that `host_map` lacks, and makes a map if there is none.
    #[func]
    fn propose_host_map(&mut self) {
        self.edit("propose_host_map", true, |this| {
            let mut pieces: Vec<KitPiece> = Vec::new();
            let basis: Mat3 = this.scale().basis;
            for model in this.batch.forms.models().filter(|model| model.stacking.is_some()) {
                if pieces.iter().all(|known| known.0.name != model.source.name) {
                    pieces.push((model.source.clone(), model.unmirrored(basis)));
                }
            }
            if pieces.is_empty() {
                return Err(EditError::NoKitPieces);
            }
            let mut map = this.host_map.clone().unwrap_or_else(VineHostMap::new_gd);
            map.bind_mut().complete(&pieces, this.meters_per_unit);
            this.set_host_map(Some(map));
            Ok(())
        });
    }
}

impl BuildingBatch {
    pub(super) fn propose_on_click(&mut self) {
        // The entries that have no role yet are filled in where they are.
        let entries =
            |map: &Option<Gd<VineHostMap>>| map.as_ref().map(|map| map.bind().copied_entries());
        let (old_map, old_entries) = (self.host_map.clone(), entries(&self.host_map));
        self.propose_host_map();
        let new_map = self.host_map.clone();
        let mut node = self.base_mut();
        let mut step = UndoStep::new("Propose Host Map", &node.clone());
        if let Some((map, (old, new))) = old_map.as_ref().zip(old_entries.zip(entries(&new_map))) {
            step.on_undo(map, "set", vslice!["entries", old]);
            step.call(map, "set", vslice!["entries", new]);
        }
        step.on_undo(&node.clone(), "set_host_map", vslice![old_map]);
        step.call(&node.clone(), "set_host_map", vslice![new_map]);
        node.notify_property_list_changed();
    }

    pub(super) fn ask(&self, method: &str, id: i64) -> Option<Slot> {
        self.batch.slot(id).inspect_err(|why| godot_error!("BuildingBatch.{method}: {why}.")).ok()
    }
}
