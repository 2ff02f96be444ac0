//! What a batch does as it enters and leaves the tree, moves, or is hidden.

use godot::classes::RenderingServer;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;

use super::BuildingBatch;
use crate::engine::Connection;
use crate::jobs::scheduler::{self, Scheduled};
use crate::nodes::typed_array;
use crate::runtime::grass::registry::{BATCHES, wake_growers};

#[godot_api]
impl INode3D for BuildingBatch {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_TREE => {
                self.base_mut().set_notify_transform(true);
                self.batch.members.link.batch.set(Some(self.id()));
                self.anchor.come_back();
                self.share_age();
                self.wake();
                scheduler::add::<Self>(self.id());
                crate::runtime::navigation::start();
                BATCHES.set(self.id(), true);
            }
            Node3DNotification::EXIT_TREE => {
                scheduler::remove(self.id());
                BATCHES.set(self.id(), false);
                wake_growers();
            }
            Node3DNotification::ENTER_WORLD => {
                let id = self.id();
                let each_frame =
                    Connection::new(&RenderingServer::singleton(), "frame_pre_draw", move || {
                        Gd::<Self>::try_from_instance_id(id)
                            .into_iter()
                            .for_each(|mut batch| batch.bind_mut().draw_vines());
                    });
                self.world =
                    self.base().get_world_3d().map(|world| (world.get_scenario(), each_frame));
                self.switch_collision();
                self.wake();
            }
            Node3DNotification::EXIT_WORLD => {
                self.world = None;
                self.stop_falls(false);
                self.switch_collision();
                self.show_look();
                self.draw_vines();
            }
            Node3DNotification::PREDELETE => self.free_all_models(),
            Node3DNotification::CHILD_ORDER_CHANGED => self.wake(),
            Node3DNotification::TRANSFORM_CHANGED | Node3DNotification::VISIBILITY_CHANGED => {
                self.show_look();
                wake_growers();
            }
            _ => {}
        }
    }

    /// Lets scripts assign a plain array, which the typed setter would refuse.
    fn on_set(&mut self, property: StringName, value: Variant) -> bool {
        let rules = (property == "surface_rules").then(|| typed_array(&value)).flatten();
        rules.map(|rules| self.set_surface_rules(rules)).is_some()
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.problems.warnings()
    }
}
