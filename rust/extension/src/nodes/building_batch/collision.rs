//! A batch's collision, and the assembly of its buildings.

use godot::prelude::*;
use timeworn_core::look::clamp_or;

use super::BuildingBatch;
use crate::engine::{self, Connection, to_bounds};
use crate::jobs;
use crate::physics::BodySettings;
use crate::runtime::town::{CollisionSettings, EditError};
use crate::scene::global_transform;

#[godot_api(secondary)]
impl BuildingBatch {
    /// Makes the buildings that touch a global box solid at once, for rays and for bodies that are no
    /// nodes, and keeps them so for `seconds`. Returns how many there are, or −1 if it can't.
    #[func]
    fn request_collision(&mut self, aabb: Aabb, #[opt(default = 1.0)] seconds: f64) -> i64 {
        let made = self.edit("request_collision", false, |this| {
            let within = aabb.is_finite().then(|| to_bounds(aabb)).ok_or(EditError::BadBox)?;
            let settings = this.collision_settings();
            let (bodies, _) = this.bodies.as_mut().ok_or(EditError::NoCollision)?;
            bodies.regions.request(within, clamp_or(seconds, 0.0, f64::INFINITY, 0.0) as f32);
            Ok(settings.map_or(0, |settings| bodies.add_now(&this.batch, settings, within)))
        });
        made.map_or(-1, |count| count as i64)
    }

    /// The id of the building that a hit's `rid` belongs to, or −1. The hit's `collider` is the batch, and
    /// its `shape` the part.
    #[func]
    fn get_id_of_body(&self, body: Rid) -> i64 {
        self.bodies.as_ref().and_then(|(bodies, _)| bodies.id_of(body)).unwrap_or(-1)
    }

    /// How far a building has assembled, as a `BuildingAssembler`'s `progress`. A kit's storeys come one
    /// after the other. Returns whether it could.
    #[func]
    fn set_progress(&mut self, id: i64, progress: f64) -> bool {
        let set = self.edit("set_progress", false, |this| {
            let slot = this.batch.slot(id)?;
            let progress =
                (!progress.is_nan()).then_some(progress).ok_or(EditError::BadProgress)?;
            this.batch.town.set_progress(slot, progress.clamp(0.0, 1.0) as f32);
            Ok(())
        });
        set.is_some()
    }

    /// It is 1 unless `set_progress()` has made it less.
    #[func]
    fn get_progress(&self, id: i64) -> f64 {
        self.ask("get_progress", id).map_or(1.0, |slot| self.batch.town.progress(slot).into())
    }
}

impl BuildingBatch {
    /// Starts or ends its collision. It has none while it is in no world.
    pub(super) fn switch_collision(&mut self) {
        let tree = engine::scene_tree().filter(|_| self.use_collision && self.world.is_some());
        let (id, known) = (self.id(), self.bodies.take());
        let each_frame = move || {
            if let Ok(mut batch) = Gd::<Self>::try_from_instance_id(id) {
                jobs::measure(|| batch.bind_mut().update_collision());
            }
        };
        let new = |tree| (Default::default(), Connection::new(&tree, "physics_frame", each_frame));
        self.bodies = tree.map(|tree| known.unwrap_or_else(|| new(tree)));
    }

    fn update_collision(&mut self) {
        let (settings, seconds) =
            (self.collision_settings(), self.base().get_physics_process_delta_time());
        if let Some(((bodies, _), settings)) = self.bodies.as_mut().zip(settings) {
            bodies.update(&self.batch, settings, seconds as f32);
        }
    }

    fn collision_settings(&self) -> Option<CollisionSettings> {
        let to_global =
            Some(global_transform(&self.base())).filter(|own| own.inverse().is_finite())?;
        let space = self.world.as_ref().and_then(|_| self.base().get_world_3d())?.get_space();
        Some(CollisionSettings {
            body: BodySettings { owner: self.id(), space, layer: self.collision_layer },
            to_global,
            meters_per_unit: self.meters_per_unit as f32,
            distance: self.collision_distance as f32,
        })
    }
}
