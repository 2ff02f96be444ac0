//! What a building does as it enters and leaves the tree, moves, or is hidden.

use godot::classes::notify::Node3DNotification;
use godot::prelude::*;

use super::AgedBuilding;
use crate::engine::{self, addon, signals};
use crate::jobs::FadeIn;
use crate::jobs::scheduler;
use crate::nodes::{BuildingLook, typed_array};
use crate::runtime::building::BuildingNode;
use crate::runtime::grass::registry::{BUILDINGS, wake_growers};
use crate::runtime::navigation;
use crate::runtime::town::{BatchNode, Membership};

#[godot_api]
impl INode3D for AgedBuilding {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_TREE => {
                if self.look.is_none() {
                    self.set_look(Some(BuildingLook::new_gd()));
                }
                let node = self.base().clone().upcast();
                let batch = engine::above_named(&node, addon::BATCH)
                    .and_then(|batch| engine::with_trait::<dyn BatchNode, _>(&batch));
                self.membership =
                    batch.map(|batch| Membership::new(batch.dyn_bind().link(), &node));
                self.base_mut().set_notify_transform(true);
                self.anchor.come_back();
                self.follow_anchor();
                if !self.state.is_returning() {
                    self.fade = FadeIn::awaited();
                }
                self.ask_for_body();
                navigation::start();
                scheduler::add::<Self>(self.id());
                BUILDINGS.set(self.id(), true);
                wake_growers();
            }
            Node3DNotification::EXIT_TREE => {
                scheduler::remove(self.id());
                BUILDINGS.set(self.id(), false);
                wake_growers();
                self.state.restore();
                self.membership = None;
            }
            // A viewport that gets another world sends only these.
            Node3DNotification::ENTER_WORLD => {
                self.is_in_world = true;
                self.follow_with_model(None);
                self.follow_collision();
            }
            Node3DNotification::EXIT_WORLD => {
                (self.is_in_world, self.body) = Default::default();
                self.stop_falls();
                self.follow_with_model(None);
            }
            Node3DNotification::CHILD_ORDER_CHANGED => self.wake(),
            Node3DNotification::TRANSFORM_CHANGED => {
                if self.follow_anchor() && self.state.features().is_some() {
                    self.state.show(self.shown_numbers());
                }
                self.follow_collision();
                self.offer();
            }
            Node3DNotification::VISIBILITY_CHANGED => {
                self.offer();
                wake_growers();
            }
            _ => {}
        }
    }

    /// Lets scripts assign plain arrays, which the typed setters would refuse.
    #[func(gd_self)]
    fn on_set(mut this: Gd<Self>, property: StringName, value: Variant) -> bool {
        if property == "excluded" {
            typed_array(&value).map(|all| this.bind_mut().set_excluded(all)).is_some()
        } else if property == "surface_rules" {
            typed_array(&value).map(|all| this.bind_mut().set_surface_rules(all)).is_some()
        } else if property == "look" {
            let is_set = value.try_to().map(|look| this.bind_mut().set_look(look)).is_ok();
            signals::flush();
            is_set
        } else {
            signals::set_and_flush(this, (&property, &value), &["age", "max_missing"])
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.state.problems.warnings()
    }
}
