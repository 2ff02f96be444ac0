//! What an `AgedBuilding` says about its parts, and what follows them.

use godot::prelude::*;
use timeworn_core::condition::Assembly;
use timeworn_core::look::Look;

use super::AgedBuilding;
use crate::engine::signals;
use crate::engine::{self, to_points, to_vec3};
use crate::jobs::Pace;
use crate::jobs::scheduler;
use crate::jobs::scheduler::Scheduled;
use crate::render::{Features, occluders};
use crate::runtime::building::{BuildingNode, ShownParts};
use crate::runtime::grass::registry::wake_growers;

#[godot_api(secondary)]
impl AgedBuilding {
    /// How many parts the bake that shows has. They are numbered from 0, and anew by each bake.
    #[func]
    fn get_part_count(&self) -> i64 {
        self.shown_parts().map_or(0, |parts| parts.placed.count() as i64)
    }

    /// Whether a part is in its place: it is not missing, and an assembler has landed it.
    #[func]
    fn is_part_standing(&self, part: i64) -> bool {
        self.ask("is_part_standing", part, |parts, part| parts.placed.stands(part))
    }

    /// The numbers of all the parts that stand.
    #[func]
    fn get_standing_parts(&self) -> PackedInt32Array {
        let Some(parts) = self.shown_parts() else { return PackedInt32Array::new() };
        (0..parts.placed.count())
            .filter(|&part| parts.placed.stands(part))
            .map(|part| part as i32)
            .collect()
    }

    /// The part whose surface is nearest, whether it stands or not; −1 if there is no bake.
    #[func]
    fn find_part(&self, position: Vector3) -> i64 {
        self.shown_parts()
            .and_then(|parts| parts.placed.nearest(to_vec3(position)))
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
        self.ask("get_part_faces", part, |parts, part| to_points(parts.placed.faces(part)))
    }

    /// `LightmapGI` calls this as it starts to bake, and then reads the meshes below as they stand in the ruin.
    #[func(gd_self)]
    fn get_bake_meshes(mut this: Gd<Self>) -> VarArray {
        if engine::is_editor() {
            let _held = signals::hold();
            scheduler::catch_up(this.instance_id());
            let meshes = this.bind().shown_parts().map(|parts| parts.lightmap_meshes());
            this.bind_mut().lightmap_meshes = meshes.unwrap_or_default();
            this.bind().wake();
        }
        VarArray::new()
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
        self.assemblers.last().map_or(Assembly::USUAL, |last| last.1)
    }

    pub(super) fn shown_look(&self) -> Look {
        self.aged_numbers().capped(self.max_missing)
    }

    pub(super) fn features(&self) -> Features {
        let is_open =
            self.state.baked().is_some_and(|baked| self.condition().is_open(&baked.site.ruin));
        let is_open = is_open
            || self
                .hits
                .damage
                .pieces
                .iter()
                .flat_map(|own| &own.motions)
                .any(|own| own.is_mending());
        let batched = self.membership.as_ref().is_some_and(|membership| membership.is_drawn());
        // A shader that reads the time makes the editor redraw without rest, so there it waits for a lamp.
        let flicker = self.numbers().glow > 0.0 || !engine::is_editor();
        Features { flicker, assembling: self.assembly().is_moving(), is_open, batched }
    }

    pub(super) fn follow_collision(&mut self) {
        self.update_collision(self.body.usual_pace());
    }

    /// The model's own collision, and the occluders that it is in.
    pub(super) fn follow_with_model(&mut self, surveyed: Option<Pace>) {
        let mut body = std::mem::take(&mut self.body);
        let parts = self.shown_parts().filter(|_| self.is_in_world);
        let open = parts.as_ref().map(|parts| parts.placed).filter(|placed| !placed.is_whole());
        let open = open.and_then(|placed| {
            Some((
                self.base().get_world_3d()?.get_scenario(),
                placed.bounds.moved(placed.to_global),
            ))
        });
        occluders::set_open(self.id(), open);
        body.follow_shapes(self.id(), parts.zip(self.state.tracker.survey()), surveyed);
        self.body = body;
    }

    pub(super) fn update_collision(&mut self, pace: Pace) {
        if !self.body.puts_off(self.id(), pace) {
            self.update_body(pace);
        }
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
