//! What an `AgedBuilding` says about its materials and its scale.

use godot::prelude::*;

use timeworn_core::surface::ScaleOffer;

use super::AgedBuilding;
use crate::engine::to_vec3;
use crate::nodes::SurfaceRule;
use crate::runtime::building::{BuildingNode, report};
use crate::scene::Survey;

#[godot_api(secondary)]
impl AgedBuilding {
    /// What the model's nearest surface is made of, after `surface_rules`: one of `SurfaceRule`'s kinds,
    /// whether that part stands or not. It is −1 if there is no bake.
    #[func]
    fn get_kind_at(&self, position: Vector3) -> i64 {
        let region = self
            .shown_parts()
            .and_then(|parts| Some(parts.region(parts.placed.nearest(to_vec3(position))?)));
        region.map_or(-1, |region| region.verdict.kind as i64)
    }

    /// What each look of each material was taken for: `material`, `color`, `kind` (one of
    /// `SurfaceRule`'s), `reason`, `confidence` from 0 to 1, and `area` in m².
    #[func]
    fn get_surface_report(&self) -> Array<VarDictionary> {
        self.state
            .baked()
            .iter()
            .flat_map(|baked| &baked.bake.findings)
            .map(report::finding)
            .collect()
    }

    /// The `meters_per_unit` at which the model is a believable building, by its height, its doors, its
    /// storeys and the usual units; 1 if it is one as it is. It needs no bake.
    #[func]
    fn get_suggested_meters_per_unit(&mut self) -> f64 {
        let survey = Survey::take(&self.base(), &self.scene_settings(), None, true);
        as_written(
            survey.with_scale(self.meters_per_unit as f32, |model| {
                self.state.scale.suggestion(model)
            }),
        )
    }
}

impl AgedBuilding {
    pub fn rules(&self) -> Array<Option<Gd<SurfaceRule>>> {
        self.surface_rules.clone()
    }

    pub fn scale_offer(&mut self) -> Option<ScaleOffer> {
        let survey = Survey::take(&self.base(), &self.scene_settings(), None, false);
        survey.with_scale(self.meters_per_unit as f32, |model| self.state.scale.offer(model))
    }
}

/// 0.01, and not 0.009999999776.
pub fn as_written(meters_per_unit: f32) -> f64 {
    meters_per_unit.to_string().parse().unwrap_or(1.0)
}
