//! Hits on an `AgedBuilding`, repairs, and their record.

use std::sync::Arc;

use godot::prelude::*;
use timeworn_core::damage::{Command, Damage, DamageError, Outcome, Record, UNDAMAGED};
use timeworn_core::glam::Vec3;
use timeworn_core::json::JsonError;
use timeworn_core::placed_ruin::PlacedRuin;

use super::AgedBuilding;
use crate::engine::{self, signals, to_vec3};
use crate::jobs::Pace;
use crate::jobs::scheduler::Scheduled;
use crate::runtime::building::BuildingNode;
use crate::runtime::damage::{DamageNode, EffectSettings, FallEffects, announce};
use crate::scene::global_transform;

#[godot_api(secondary)]
impl AgedBuilding {
    /// Breaks what is in a ball of `radius` meters round a global position, and what then has no support. Weak
    /// hits add up, and a `strength` of 1 breaks any kind. Returns how many parts fell. Before the first bake that
    /// is 0, and they fall once it ends.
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

    /// Undoes the damage in such a ball, and that of what it rests on. Returns how many parts stand again.
    #[func(gd_self)]
    fn repair(mut this: Gd<Self>, position: Vector3, radius: f64) -> i64 {
        let count = this.bind_mut().run("repair", to_vec3(position), radius as f32, None);
        signals::flush();
        count as i64
    }

    /// Undoes all damage. Its age stays.
    #[func(gd_self)]
    fn repair_all(mut this: Gd<Self>) {
        this.bind_mut().mend_all();
        signals::flush();
    }

    /// Its damage, for a saved game or the network.
    #[func]
    fn get_damage_json(&self) -> String {
        self.hits.damage.record().to_json()
    }

    /// Gives it that damage in the place of its own, with no fall. Returns whether it could.
    #[func(gd_self)]
    fn set_damage_json(mut this: Gd<Self>, text: String) -> bool {
        let is_set = this.bind_mut().replace_damage("set_damage_json", Record::from_json(&text));
        signals::flush();
        is_set
    }
}

impl AgedBuilding {
    /// A hit, or with no strength a repair. Gives how many parts fell, or came back.
    pub fn run(
        &mut self,
        method: &str,
        position: Vec3,
        meters: f32,
        strength: Option<f32>,
    ) -> usize {
        if !engine::is_main_thread() {
            godot_error!("AgedBuilding.{method}: called on another thread. Use call_deferred().");
            return 0;
        }
        let command = Command::new(
            position,
            meters,
            strength,
            global_transform(&self.base()),
            self.meters_per_unit as f32,
        );
        let piece = self.state.piece(self.condition()).filter(|_| self.refusal.is_none());
        if piece
            .zip(command.as_ref().ok())
            .is_some_and(|(piece, own)| !own.bounds().touches(&piece.own_bounds()))
        {
            return 0;
        }
        self.edit_damage(method, |damage| damage.push(command?)).unwrap_or(0)
    }

    pub fn mend_all(&mut self) {
        self.edit_damage("repair_all", |damage| {
            damage.repair_all();
            Ok(())
        });
    }

    pub fn replace_damage(&mut self, method: &str, record: Result<Record, JsonError>) -> bool {
        self.edit_damage(method, |damage| Ok(record.map(|own| damage.replace(own))?)).is_some()
    }

    /// That of the bake that shows.
    pub fn damage_outcome(&self) -> Option<&Arc<Outcome>> {
        self.hits.damage.outcome(0, self.state.baked()?.key)
    }

    /// Gives how many parts fell or came back, unless the edit was refused.
    fn edit_damage(
        &mut self,
        method: &str,
        edit: impl FnOnce(&mut Damage) -> Result<(), DamageError>,
    ) -> Option<usize> {
        self.refusal =
            edit(&mut self.hits.damage).err().map(|why| format!("AgedBuilding.{method}: {why}."));
        if let Some(refusal) = &self.refusal {
            godot_error!("{refusal}");
            return None;
        }
        self.unread_damage = None;
        // A scene may be loaded on another thread.
        if !engine::is_main_thread() {
            self.wake();
            return Some(0);
        }
        let (before, count) = (self.condition(), self.follow_damage());
        if self.condition() != before {
            self.update_collision(Pace::Now);
            self.follow_with_model(Some(Pace::Now));
        }
        self.show_look();
        Some(count)
    }

    /// Brings its damage in line with its record, its bake and its age. Gives how many parts fell or came back.
    pub(super) fn follow_damage(&mut self) -> usize {
        let is_idle = self.hits.damage.is_idle() && self.hits.damage.pieces.is_empty();
        let piece = if is_idle { None } else { self.state.piece(self.condition()) };
        let (Some(piece), assembly) = (piece, self.assembly()) else { return 0 };
        let change = self.hits.damage.update(&[piece], assembly);
        self.hits.send(&[piece], self.state.look_address());
        if self.hits.damage.is_moving() && self.is_in_world {
            self.effects.start(self.id());
        }
        let count = change.fell.len() + change.returned;
        announce(change, self.id(), None, global_transform(&self.base()));
        count
    }

    pub fn stop_falls(&mut self) {
        self.hits.damage.stop();
        self.effects = FallEffects::default();
    }
}

#[godot_dyn]
impl DamageNode for AgedBuilding {
    fn advance(&mut self) {
        let node = self.base().clone();
        let settings = EffectSettings::of(
            &node,
            self.dust.then_some(1),
            self.rigid_chunks as usize,
            self.collision_layer,
        );
        let Some(settings) = settings else { return };
        if self.hits.damage.is_moving() {
            match self.state.piece(self.condition()) {
                Some(piece) => self.effects.advance(
                    (0, &mut self.hits.damage),
                    &[piece],
                    global_transform(&node),
                    settings,
                ),
                None => self.hits.damage.stop(),
            }
            self.show_look();
        }
        let is_moving = self.hits.damage.is_moving();
        self.effects.end_frame(settings, is_moving, |_| is_moving);
    }

    fn effects(&mut self) -> &mut FallEffects {
        &mut self.effects
    }

    fn pick(&self, from: Vec3, way: Vec3, as_whole: bool) -> Option<Vec3> {
        let placed = self.shown_parts()?.placed;
        let damage = if as_whole { &UNDAMAGED } else { placed.damage };
        Some(PlacedRuin { damage, ..placed }.first_hit(from, way)?.1)
    }
}
