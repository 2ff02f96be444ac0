//! Hits on a batch's buildings, repairs, and their record. The `AgedBuilding` nodes below it take part.

use godot::prelude::*;
use timeworn_core::damage::{Command, Record};
use timeworn_core::glam::Vec3;

use super::BuildingBatch;
use crate::engine::{self, signals, to_vec3};
use crate::jobs::{Pace, scheduler};
use crate::nodes::AgedBuilding;
use crate::runtime::building::BuildingNode;
use crate::runtime::damage::{DamageNode, EffectSettings, FallEffects, announce};
use crate::runtime::town::claim;
use crate::scene::{global_transform, place_below};

#[godot_api(secondary)]
impl BuildingBatch {
    /// As on an `AgedBuilding`, for all of its buildings that are in the ball.
    #[func(gd_self)]
    fn damage(
        mut this: Gd<Self>,
        position: Vector3,
        radius: f64,
        #[opt(default = 1.0)] strength: f64,
    ) -> i64 {
        let count =
            this.bind_mut().run("damage", to_vec3(position), radius as f32, Some(strength as f32));
        signals::flush();
        count as i64
    }

    /// As on an `AgedBuilding`.
    #[func(gd_self)]
    fn repair(mut this: Gd<Self>, position: Vector3, radius: f64) -> i64 {
        let count = this.bind_mut().run("repair", to_vec3(position), radius as f32, None);
        signals::flush();
        count as i64
    }

    /// Undoes the damage of all of its buildings.
    #[func(gd_self)]
    fn repair_all(mut this: Gd<Self>) {
        this.bind_mut().edit_damage("repair_all", |this| {
            this.batch.repair_all();
            this.members().iter_mut().for_each(|own| own.bind_mut().mend_all());
            Ok(())
        });
        signals::flush();
    }

    /// The damage of all of its buildings, each known by its place.
    #[func(gd_self)]
    fn get_damage_json(this: Gd<Self>) -> String {
        let _held = signals::hold();
        if this.bind().batch.damages.is_waiting() {
            scheduler::catch_up(this.instance_id());
        }
        let own = this.bind();
        let record = |member: &Gd<AgedBuilding>| {
            (own.place_of(member), member.bind().shown_damage().damage.record().clone())
        };
        let members =
            Vec::from_iter(own.members().iter().map(record).filter(|own| !own.1.is_empty()));
        let records =
            own.batch.records().into_iter().chain(members.iter().map(|own| (own.0, &own.1)));
        Record::town_to_json(records.collect())
    }

    /// Gives its buildings that damage in the place of their own, with no fall. One that is added later gets its
    /// share then. Returns whether it could.
    #[func(gd_self)]
    fn set_damage_json(mut this: Gd<Self>, text: String) -> bool {
        let set = this.bind_mut().edit_damage("set_damage_json", |this| {
            let mut records = Record::town_from_json(&text)?;
            for mut member in this.members() {
                let record =
                    claim(&mut records, this.place_of(&member), this.meters_per_unit as f32);
                member.bind_mut().replace_damage("set_damage_json", Ok(record.unwrap_or_default()));
            }
            this.batch.replace_records(records);
            this.follow_damage(Pace::Now);
            Ok(())
        });
        signals::flush();
        set.is_some()
    }
}

impl BuildingBatch {
    fn run(&mut self, method: &str, position: Vec3, meters: f32, strength: Option<f32>) -> usize {
        let count = self.edit_damage(method, |this| {
            let command = Command::new(
                position,
                meters,
                strength,
                global_transform(&this.base()),
                this.meters_per_unit as f32,
            )?;
            this.batch.claim_records(this.meters_per_unit as f32);
            let count = this.batch.run(command, this.is_ready())?;
            let run =
                |mut own: Gd<AgedBuilding>| own.bind_mut().run(method, position, meters, strength);
            Ok(count + this.members().into_iter().map(run).sum::<usize>())
        });
        count.unwrap_or(0)
    }

    fn edit_damage<T>(
        &mut self,
        method: &str,
        edit: impl FnOnce(&mut Self) -> Result<T, crate::runtime::town::EditError>,
    ) -> Option<T> {
        let result = self.edit(method, false, edit)?;
        self.unread_damage = None;
        self.bodies.iter_mut().for_each(|(bodies, _)| bodies.is_urgent = true);
        self.announce_damage();
        Some(result)
    }

    /// Whether its plan and its grids have been read, and the shapes of all of its buildings are known.
    fn is_ready(&self) -> bool {
        self.due.shapes.is_some() && !self.imports.is_plan_new && self.batch.knows_shapes()
    }

    fn members(&self) -> Vec<Gd<AgedBuilding>> {
        let has_any = self.batch.members.link.has_members() || !self.base().is_inside_tree();
        if has_any { engine::below(&self.base().clone().upcast()) } else { Vec::new() }
    }

    fn place_of(&self, member: &Gd<AgedBuilding>) -> Vec3 {
        place_below(&self.base(), &member.clone().upcast()).translation.into()
    }

    pub(super) fn follow_damage(&mut self, pace: Pace) {
        self.batch.restyle(self.rubble);
        self.batch.claim_records(self.meters_per_unit as f32);
        self.batch.follow_damage(self.is_ready(), pace);
        self.announce_damage();
    }

    fn announce_damage(&mut self) {
        for (id, change, origin) in std::mem::take(&mut self.batch.damages.changes) {
            announce(change, self.id(), Some(id), global_transform(&self.base()) * origin);
        }
        if self.batch.damages.is_moving() && self.world.is_some() {
            self.effects.start(self.id());
        }
    }

    pub(super) fn stop_falls(&mut self, with_members: bool) {
        self.batch.stop_falls();
        self.effects = FallEffects::default();
        let members = if with_members { self.members() } else { Vec::new() };
        members.into_iter().for_each(|mut own| own.bind_mut().stop_falls());
    }
}

#[godot_dyn]
impl DamageNode for BuildingBatch {
    fn advance(&mut self) {
        let (node, dust) = (self.base().clone(), self.dust.then_some(self.layers));
        if let Some(settings) =
            EffectSettings::of(&node, dust, self.rigid_chunks as usize, self.collision_layer)
        {
            let was_moving = self.batch.damages.is_moving();
            self.batch.advance_falls(&mut self.effects, global_transform(&node), settings);
            was_moving.then(|| self.redraw());
        }
    }

    fn effects(&mut self) -> &mut FallEffects {
        &mut self.effects
    }

    fn pick(&self, from: Vec3, way: Vec3, as_whole: bool) -> Option<Vec3> {
        let (to_local, members) = (self.to_local(), self.members());
        let own = self.batch.pick(
            to_local.transform_point3(from),
            to_local.transform_vector3(way),
            as_whole,
        );
        let own = own.map(|point| to_local.inverse().transform_point3(point));
        let all = members.iter().filter_map(|own| own.bind().pick(from, way, as_whole)).chain(own);
        all.min_by(|a, b| a.distance(from).total_cmp(&b.distance(from)))
    }
}
