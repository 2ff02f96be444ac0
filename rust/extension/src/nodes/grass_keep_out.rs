use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use timeworn_core::glam::Affine3A;
use timeworn_core::grass::KeepOut;
use timeworn_macros::{class_api, with_setters};

use crate::engine::{self, to_vec3};
use crate::runtime::grass::registry::{KEEP_OUTS, KeepOutNode, wake_growers};

const SIZE: Vector3 = Vector3::splat(2.0);
const FADE: f64 = 0.4;

/// A box or a cylinder that no grass grows in.
///
/// It acts on every `GrassGrower` in its world. A hidden one does nothing.
#[with_setters]
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct GrassKeepOut {
    /// The box round the node.
    #[export]
    #[var(set, hint = NONE, hint_string = "suffix:m")]
    #[init(val = SIZE)]
    #[setter(check = engine::box_size, then = reshape)]
    size: Vector3,
    /// Makes it the upright cylinder that fits in the box.
    #[export]
    #[setter(then = reshape)]
    rounded: bool,
    /// How far outside it the grass is still short and sparse.
    #[export(range = (0.0, 5.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = FADE)]
    #[setter(clamp = 0.0..=1000.0, then = reshape)]
    fade: f64,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for GrassKeepOut {
    fn on_notification(&mut self, what: Node3DNotification) {
        use Node3DNotification as Notice;
        match what {
            Notice::ENTER_TREE => {
                self.base_mut().set_notify_transform(true);
                KEEP_OUTS.set(self.base().instance_id(), true);
                self.reshape();
            }
            Notice::EXIT_TREE => {
                KEEP_OUTS.set(self.base().instance_id(), false);
                wake_growers();
            }
            Notice::TRANSFORM_CHANGED | Notice::VISIBILITY_CHANGED => wake_growers(),
            _ => {}
        }
    }
}

#[class_api]
impl GrassKeepOut {}

impl GrassKeepOut {
    fn reshape(&mut self) {
        if self.base().is_inside_tree() {
            self.base_mut().update_gizmos();
            wake_growers();
        }
    }
}

#[godot_dyn]
impl KeepOutNode for GrassKeepOut {
    fn volume(&self, place: Affine3A) -> Option<KeepOut> {
        KeepOut::new(
            place * Affine3A::from_scale(to_vec3(self.size)),
            self.rounded,
            self.fade as f32,
        )
    }
}
