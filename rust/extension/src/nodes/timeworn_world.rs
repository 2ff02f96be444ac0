use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use timeworn_core::look::{clamp_or, is_night};

use crate::runtime::weather::{self, Weather};

const NOON: f64 = 12.0;
const DEFAULT_WIND_STRENGTH: f64 = 0.3;

/// The hour and the wind for the buildings and the grass in its 3D world. Without one it is noon, and
/// still.
#[derive(GodotClass)]
#[class(tool, init, base = Node)]
pub struct TimewornWorld {
    /// The time of day. From 19 to 5, `BuildingLook.glow` lights the windows. It doesn't move the sun.
    #[export(range = (0.0, 24.0, 0.01, suffix = "h"))]
    #[var(set)]
    #[init(val = NOON)]
    hour: f64,
    /// The way that the wind blows, in global space.
    #[export]
    #[var(set)]
    #[init(val = Vector3::RIGHT)]
    wind_direction: Vector3,
    /// 0 is still, 1 a strong wind. Leaves, curtains, weeds and grass move in it.
    #[export(range = (0.0, 4.0, 0.01))]
    #[var(set)]
    #[init(val = DEFAULT_WIND_STRENGTH)]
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

#[godot_api]
impl TimewornWorld {
    /// Whether `glow` lights the windows at its hour.
    #[func]
    fn is_night(&self) -> bool {
        is_night(self.hour)
    }

    #[func]
    fn set_hour(&mut self, hour: f64) {
        self.hour = clamp_or(hour, 0.0, 24.0, NOON);
        self.publish();
    }

    #[func]
    fn set_wind_direction(&mut self, direction: Vector3) {
        self.wind_direction = if direction.is_finite() { direction } else { Vector3::RIGHT };
        self.publish();
    }

    #[func]
    fn set_wind_strength(&mut self, strength: f64) {
        self.wind_strength = clamp_or(strength, 0.0, 4.0, DEFAULT_WIND_STRENGTH);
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
