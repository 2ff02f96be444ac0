//! How a building's parts fly into their places.

use godot::prelude::*;

/// A `BuildingAssembler`'s numbers, in the units of `shaders/assembly.gdshaderinc`.
#[derive(Clone, Copy, PartialEq)]
pub struct Assembly {
    pub progress: f32,
    pub flying_share: f32,
    pub drop: f32,
    pub swing: f32,
    pub push: f32,
    pub turn: f32,
    pub warp: f32,
    pub dissolve: f32,
}

impl Assembly {
    pub const AT_REST: Assembly = Assembly {
        progress: 1.0,
        flying_share: 1.0,
        drop: 0.0,
        swing: 0.0,
        push: 0.0,
        turn: 0.0,
        warp: 0.0,
        dissolve: 0.0,
    };

    pub fn is_moving(&self) -> bool {
        self.progress < 1.0
    }

    pub fn uniforms(&self) -> [(&'static str, Variant); 4] {
        [
            ("timeworn_progress", self.progress.to_variant()),
            ("timeworn_flying_share", self.flying_share.to_variant()),
            (
                "timeworn_motion",
                Vector4::new(self.drop, self.swing, self.push, self.turn).to_variant(),
            ),
            ("timeworn_tearing", Vector2::new(self.warp, self.dissolve).to_variant()),
        ]
    }
}
