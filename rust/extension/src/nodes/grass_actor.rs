use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use timeworn_macros::{class_api, with_setters};

use crate::runtime::grass::registry::{ACTORS, ActorNode};

const RADIUS: f64 = 0.4;

/// Pushes grass aside, and leaves a trail that rises again.
///
/// Put it at the feet of whatever walks or rolls. It acts on every `GrassGrower` in its world. A hidden
/// one does nothing.
#[with_setters]
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct GrassActor {
    /// Grass lies down within this distance, and leans away out to nearly twice as far.
    #[export(range = (0.05, 4.0, 0.01, suffix = "m"))]
    #[init(val = RADIUS)]
    #[setter(clamp = 0.05..=4.0, then = redraw_gizmo)]
    radius: f64,
    /// How flat it presses the grass.
    #[export(range = (0.0, 1.0, 0.01))]
    #[init(val = 1.0)]
    #[setter(clamp = 0.0..=1.0)]
    strength: f64,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for GrassActor {
    fn on_notification(&mut self, what: Node3DNotification) {
        if matches!(what, Node3DNotification::ENTER_TREE | Node3DNotification::EXIT_TREE) {
            ACTORS.set(self.base().instance_id(), what == Node3DNotification::ENTER_TREE);
        }
    }
}

#[class_api]
impl GrassActor {
    fn redraw_gizmo(&mut self) {
        self.base_mut().update_gizmos();
    }
}

#[godot_dyn]
impl ActorNode for GrassActor {
    fn push(&self) -> (f32, f32) {
        (self.radius as f32, self.strength as f32)
    }
}
