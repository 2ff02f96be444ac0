//! Which of a building's parts stand or fly, as the shader decides it.

mod collision;
mod shown;

pub use collision::Collision;
use godot::prelude::*;
pub use shown::ShownParts;
use timeworn_core::parts::Ruin;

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

/// Everything that decides which parts are in their places.
#[derive(Clone, Copy, PartialEq)]
pub struct Standing {
    pub order: usize,
    pub missing: f32,
    pub progress: f32,
    pub flying_share: f32,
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

impl Default for Standing {
    fn default() -> Standing {
        Standing { order: 0, missing: 0.0, progress: 1.0, flying_share: 1.0 }
    }
}

impl Standing {
    /// Whether a part is in its place: neither gone, nor still to land.
    pub fn has(&self, ruin: &Ruin, part: usize) -> bool {
        let lands_at = self.flying_share + ruin.flights[part].order * (1.0 - self.flying_share);
        ruin.stands(part, self.order, self.missing) && self.progress >= lands_at.min(1.0)
    }
}
