//! What a `TimewornWorld` tells the materials in its world.

use godot::prelude::*;
use timeworn_core::shelter::amounts_word;

#[derive(Clone, Copy, PartialEq)]
pub struct Weather {
    pub night: bool,
    /// Its direction times its strength.
    pub wind: Vector3,
    pub rain: f32,
    pub snow: f32,
    /// Where shaders read those two in the table of looks, or -1.
    pub address: i32,
}

impl Weather {
    /// Without a `TimewornWorld` it is day, still and dry.
    pub const NONE: Weather =
        Weather { night: false, wind: Vector3::ZERO, rain: 0.0, snow: 0.0, address: -1 };

    pub fn plain_uniform(&self) -> (&'static str, Variant) {
        ("timeworn_plain_weather", amounts_word(self.rain, self.snow).to_variant())
    }
}
