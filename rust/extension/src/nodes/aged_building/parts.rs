//! What an `AgedBuilding` says about its parts, and what follows them.

use godot::classes::Engine;
use godot::prelude::*;
use timeworn_core::condition::Condition;
use timeworn_core::look::Look;

use super::AgedBuilding;
use crate::engine;
use crate::jobs::scheduler::Scheduled;
use crate::physics::{PartBody, part_faces};
use crate::render::{Assembly, Features};
use crate::runtime::building::{BuildingNode, ShownParts};
use crate::runtime::grass::registry::wake_growers;

#[godot_api(secondary)]
impl AgedBuilding {
    /// How many parts the bake that shows has. They are numbered from 0, and anew by each bake.
    #[func]
    fn get_part_count(&self) -> i64 {
        self.shown_parts().map_or(0, |parts| parts.count() as i64)
    }

    /// Whether a part is in its place: it is not missing, and an assembler has landed it.
    #[func]
    fn is_part_standing(&self, part: i64) -> bool {
        self.ask("is_part_standing", part, |parts, part| parts.stands(part))
    }

    /// The numbers of all the parts that stand.
    #[func]
    fn get_standing_parts(&self) -> PackedInt32Array {
        let Some(parts) = self.shown_parts() else { return PackedInt32Array::new() };
        (0..parts.count()).filter(|&part| parts.stands(part)).map(|part| part as i32).collect()
    }

    /// The part whose surface is nearest, whether it stands or not; −1 if there is no bake.
    #[func]
    fn find_part(&self, position: Vector3) -> i64 {
        self.shown_parts()
            .and_then(|parts| parts.nearest(position))
            .map_or(-1, |face| face.part.into())
    }

    /// Its `node`, `role` ("wall", "rafter", "roof", "trim" or "pane"), `kind`, `area` in m², `aabb` and
    /// `supports`; `goes_at`, the `missing` past which it is gone with this seed, or `INF`; and its
    /// `pivot`, `axis`, `order` and `flight_direction`.
    #[func]
    fn get_part_info(&self, part: i64) -> VarDictionary {
        self.ask("get_part_info", part, |parts, part| parts.info(part))
    }

    /// Its triangles with the faces that close it, as `ConcavePolygonShape3D` and navigation take them.
    #[func]
    fn get_part_faces(&self, part: i64) -> PackedVector3Array {
        self.ask("get_part_faces", part, |parts, part| {
            part_faces(parts.ruin(), part, parts.to_global)
        })
    }
}

impl AgedBuilding {
    /// `None` takes the assembler away.
    pub fn set_assembly(&mut self, assembler: InstanceId, assembly: Option<Assembly>) {
        let had_one = self.has_assembler();
        self.assemblers.retain(|known| known.0 != assembler);
        self.assemblers.extend(assembly.map(|assembly| (assembler, assembly)));
        self.show_look();
        if self.has_assembler() != had_one {
            wake_growers();
        }
    }

    pub(super) fn assembly(&self) -> Assembly {
        self.assemblers.last().map_or(Assembly::AT_REST, |last| last.1)
    }

    pub(super) fn shown_look(&self) -> Look {
        self.aged_numbers().capped(self.max_missing)
    }

    pub(super) fn features(&self) -> Features {
        let Condition { order, missing, .. } = self.condition();
        let is_open = self.state.baked().is_some_and(|baked| missing > baked.openings[order]);
        let is_batched = self.membership.as_ref().is_some_and(|membership| membership.is_drawn());
        Features::of(self.numbers(), self.assembly(), is_open, is_batched)
    }

    /// The server refuses to switch shapes while it reports contacts, so in a physics frame this waits
    /// for that frame's end.
    pub(super) fn update_collision(&mut self) {
        if self.collision.is_none() || !Engine::singleton().is_in_physics_frame() {
            self.update_collision_now();
        } else if !std::mem::replace(&mut self.collision_is_due, true) {
            let id = self.id();
            engine::defer(move || {
                if let Ok(mut building) = Gd::<Self>::try_from_instance_id(id) {
                    building.bind_mut().update_collision_now();
                }
            });
        }
    }

    fn update_collision_now(&mut self) {
        self.collision_is_due = false;
        let known = self.collision.take();
        let world = (self.use_collision && self.is_in_world).then(|| self.base().get_world_3d());
        self.collision = world.flatten().and_then(|world| {
            PartBody::update(
                known,
                self.id(),
                &self.shown_parts()?.solids(),
                world.get_space(),
                self.collision_layer,
            )
        });
    }

    fn ask<T: Default>(
        &self,
        method: &str,
        part: i64,
        question: impl FnOnce(&ShownParts, usize) -> T,
    ) -> T {
        let count = self.get_part_count();
        match self.shown_parts().filter(|_| (0..count).contains(&part)) {
            Some(parts) => question(&parts, part as usize),
            None => {
                godot_error!(
                    "AgedBuilding.{method}: there is no part {part} among its {count}. Wait for `rebuilt`, and stay under get_part_count()."
                );
                T::default()
            }
        }
    }
}
