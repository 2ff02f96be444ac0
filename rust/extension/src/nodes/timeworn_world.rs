use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use timeworn_core::look::is_night;
use timeworn_macros::{class_api, with_setters};

use crate::runtime::weather::{self, Weather};

const NOON: f64 = 12.0;
const DEFAULT_WIND_STRENGTH: f64 = 0.3;

/// The hour and the wind for the buildings and the grass in its 3D world. Without one it is noon, and
/// still.
#[with_setters]
#[derive(GodotClass)]
#[class(tool, init, base = Node)]
pub struct TimewornWorld {
    /// The time of day. From 19 to 5, `BuildingLook.glow` lights the windows. It doesn't move the sun.
    #[export(range = (0.0, 24.0, 0.01, suffix = "h"))]
    #[init(val = NOON)]
    #[setter(clamp = 0.0..=24.0, then = publish)]
    hour: f64,
    /// The way that the wind blows, in global space.
    #[export]
    #[var(set)]
    #[init(val = Vector3::RIGHT)]
    wind_direction: Vector3,
    /// 0 is still, 1 a strong wind. Leaves, curtains, weeds and grass move in it.
    #[export(range = (0.0, 4.0, 0.01))]
    #[init(val = DEFAULT_WIND_STRENGTH)]
    #[setter(clamp = 0.0..=4.0, then = publish)]
    wind_strength: f64,
    base: Base<Node>,
}

#[godot_api]
impl INode for TimewornWorld {
    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::ENTER_TREE => self.publish(),
            NodeNotification::EXIT_TREE => weather::remove(&self.base()),
            _ => {}
        }
    }
}

#[class_api]
impl TimewornWorld {
    /// Whether `glow` lights the windows at its hour.
    #[func]
    fn is_night(&self) -> bool {
        is_night(self.hour)
    }

    #[func]
    fn set_wind_direction(&mut self, direction: Vector3) {
        self.wind_direction = if direction.is_finite() { direction } else { Vector3::RIGHT };
        self.publish();
    }
}

impl TimewornWorld {
    fn publish(&self) {
        if self.base().is_inside_tree() {
            let wind = self.wind_direction.normalized_or_zero() * self.wind_strength as f32;
            weather::set(&self.base(), Weather { night: is_night(self.hour), wind });
        }
    }
}
