//! A batch's properties, as plain values for one refresh.

use godot::prelude::*;
use rustc_hash::FxHashMap;
use timeworn_core::glam::{Affine3A, Mat3};
use timeworn_core::kit::Role;

use super::source::Source;
use crate::engine::InstanceSettings;
use crate::render::{MaterialSettings, VineStyle};
use crate::scene::SceneSettings;

/// Vines start to give way to the shader's green at this share of their distance.
const FADE_FROM: f32 = 0.7;

/// What bakes and growths depend on.
pub struct BatchSettings {
    pub scene: SceneSettings,
    pub materials: MaterialSettings,
    /// The batch's own, in global space.
    pub basis: Mat3,
    /// `None` if it has no vines.
    pub vines: Option<timeworn_core::vine::Settings>,
    pub vine_style: VineStyle,
    /// By piece. `None` if it has no host map.
    pub roles: Option<FxHashMap<String, Mapping>>,
}

/// One entry of a host map.
#[derive(Clone)]
pub struct Mapping {
    pub role: Role,
    pub host: String,
    pub fit: Affine3A,
    pub model: Option<Gd<Resource>>,
}

/// What only the drawing depends on.
#[derive(Clone, PartialEq)]
pub struct DrawSettings {
    pub placing: InstanceSettings,
    /// From the world to where it was when the batch's pattern was fixed.
    pub anchor: Affine3A,

    pub rubble: bool,
    pub vines: VineStyle,
    /// In meters.
    pub vine_distance: f32,
}

impl BatchSettings {
    /// A scene whose root is an `AgedBuilding` brings its own.
    pub fn for_model(&self, source: &Source) -> (SceneSettings, MaterialSettings) {
        let Some(building) = source.building() else {
            return (self.scene.clone(), self.materials.clone());
        };
        let own = building.dyn_bind().settings();
        let features = self.materials.features;
        (own.scene, MaterialSettings { features, debug_view: 0, ..own.materials })
    }
}

impl DrawSettings {
    pub fn vine_fade(&self) -> Vector2 {
        Vector2::new(FADE_FROM, 1.0) * self.vine_distance
    }
}
