use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use timeworn_core::look::clamp_or;

use crate::runtime::grass::registry::{ACTORS, ActorNode};

const RADIUS: f64 = 0.4;

/// Pushes grass aside, and leaves a trail that rises again.
///
/// Put it at the feet of whatever walks or registry. It acts on every `GrassGrower` in its world. A hidden
/// one does nothing.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct GrassActor {
    /// Grass lies down within this distance, and leans away out to nearly twice as far.
    #[export(range = (0.05, 4.0, 0.01, suffix = "m"))]
    #[var(set)]
    #[init(val = RADIUS)]
    radius: f64,
    /// How flat it presses the grass.
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(set)]
    #[init(val = 1.0)]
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

#[godot_api]
impl GrassActor {
    #[func]
    fn set_radius(&mut self, meters: f64) {
        self.radius = clamp_or(meters, 0.05, 4.0, RADIUS);
        self.base_mut().update_gizmos();
    }

    #[func]
    fn set_strength(&mut self, strength: f64) {
        self.strength = clamp_or(strength, 0.0, 1.0, 1.0);
    }
}

#[godot_dyn]
impl ActorNode for GrassActor {
    fn push(&self) -> (f32, f32) {
        (self.radius as f32, self.strength as f32)
    }
}
