//! A `SurfaceRule` as plain values.

use godot::classes::Material;
use godot::prelude::*;
use timeworn_core::glam::{Affine3A, Vec3};
use timeworn_core::model::{Kind, RegionChoice, Rule};

#[derive(Clone)]
pub struct RuleSettings {
    /// Empty, or `None`, for any material.
    pub material_name: GString,
    pub material: Option<Gd<Material>>,
    pub kind: Kind,
    pub color: Option<Vec3>,
    pub tolerance: f32,
    /// In the building's own space.
    pub region_point: Option<Vec3>,
    pub with_similar: bool,
}

/// Where a rule's point is in the bake.
#[derive(Clone, Copy)]
pub struct RuleSpace {
    pub from_building: Affine3A,
    /// How far from its point a region may be, in meters.
    pub reach: f32,
}

impl RuleSettings {
    /// The rule for the bake, if it is about this material.
    pub fn for_material(
        &self,
        material: Option<&Gd<Material>>,
        name: &str,
        space: RuleSpace,
    ) -> Option<Rule> {
        let by_name =
            self.material_name.is_empty() || GString::from(name).matchn_glob(&self.material_name);
        let by_identity = self.material.is_none() || self.material.as_ref() == material;
        let region = self.region_point.map(|point| RegionChoice {
            point: space.from_building.transform_point3(point),
            reach: space.reach,
            with_similar: self.with_similar,
        });
        (by_name && by_identity && region.is_none_or(|region| region.point.is_finite())).then_some(
            Rule { kind: self.kind, color: self.color, tolerance: self.tolerance, region },
        )
    }
}
