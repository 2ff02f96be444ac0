use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use timeworn_core::glam::Affine3A;
use timeworn_core::model::Volume;
use timeworn_macros::{class_api, with_setters};

use crate::engine::{self, to_vec3};
use crate::runtime::building::wake_building;
use crate::scene::RuinVolumeNode;

const SIZE: Vector3 = Vector3::splat(2.0);

/// A box with more or less wear and ruin than the rest of the building.
///
/// Put it anywhere below an `AgedBuilding`. It is part of the bake, so a change bakes again. A hidden
/// volume does nothing.
#[with_setters]
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct RuinVolume {
    /// The box round the node.
    #[export]
    #[var(set, hint = NONE, hint_string = "suffix:m")]
    #[init(val = SIZE)]
    #[setter(check = engine::box_size, then = reshape)]
    size: Vector3,
    /// At 1 the parts whose middles are in it go early, and all go. At −1 they never go, and nor does
    /// what holds them up.
    #[export(range = (-1.0, 1.0, 0.01))]
    #[setter(clamp = -1.0..=1.0, then = wake)]
    ruin: f64,
    /// At 1 it adds 0.6 to wear and grime. At −1 it stays as new.
    #[export(range = (-1.0, 1.0, 0.01))]
    #[setter(clamp = -1.0..=1.0, then = wake)]
    wear: f64,
    /// How far outside the box it fades out.
    #[export(range = (0.0, 5.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = 0.5)]
    #[setter(clamp = 0.0..=1000.0, then = wake)]
    fade: f64,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for RuinVolume {
    fn on_notification(&mut self, what: Node3DNotification) {
        use Node3DNotification as Notice;
        if matches!(what, Notice::ENTER_TREE | Notice::EXIT_TREE | Notice::VISIBILITY_CHANGED) {
            self.wake();
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        super::needs_building(&self.base().clone().upcast())
    }
}

#[class_api]
impl RuinVolume {}

impl RuinVolume {
    fn reshape(&mut self) {
        self.base_mut().update_gizmos();
        self.wake();
    }

    fn wake(&self) {
        wake_building(&self.base().clone().upcast());
    }
}

#[godot_dyn]
impl RuinVolumeNode for RuinVolume {
    fn volume(&self, place: Affine3A) -> Option<Volume> {
        let cube = place * Affine3A::from_scale(to_vec3(self.size));
        Volume::new(cube, self.fade as f32, self.wear as f32, self.ruin as f32)
    }
}
