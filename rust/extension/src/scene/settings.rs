//! What a node's properties say about how its meshes are read.

use godot::prelude::*;
use timeworn_core::glam::{Affine3A, Vec3};
use timeworn_core::model::Stacking;

use super::rules::{RuleSettings, RuleSpace};

/// A region's rule is for a part of a building if its point is this near that part, in meters.
const PART_RULE_REACH: f32 = 0.1;

#[derive(Clone)]
pub enum GroundSetting {
    Node(Gd<Node3D>),
    /// In the building's own units.
    Height(f32),
}

#[derive(Clone)]
pub struct SceneSettings {
    pub meters_per_unit: f32,
    pub ground: Option<GroundSetting>,
    pub rules: Vec<RuleSettings>,
    /// If it is only a part of the building that has the rules, its place in that.
    pub place_in_building: Option<Affine3A>,
    pub excluded: Vec<NodePath>,
    pub authored_groups: bool,
    pub ruin_detail: f32,
    /// Whether the node's own mesh is a piece too.
    pub includes_root: bool,
    pub stacking: Option<Stacking>,
}

impl SceneSettings {
    /// For a mesh or a model that is under no building.
    pub const BARE: SceneSettings = SceneSettings {
        meters_per_unit: 1.0,
        ground: None,
        rules: Vec::new(),
        place_in_building: None,
        excluded: Vec::new(),
        authored_groups: false,
        ruin_detail: 0.0,
        includes_root: true,
        stacking: None,
    };

    /// A building's settings, for a part of it that is at `place` in the building.
    pub fn for_part(self, place: Affine3A) -> SceneSettings {
        let ground = self.ground.map(|ground| match ground {
            GroundSetting::Height(height) => {
                let under = Vec3::from(place.translation).with_y(height);
                GroundSetting::Height(place.inverse().transform_point3(under).y)
            }
            node => node,
        });
        let ground = ground.filter(|_| place.inverse().is_finite());
        SceneSettings {
            meters_per_unit: self.meters_per_unit,
            ground,
            rules: self.rules,
            place_in_building: Some(place),
            ..SceneSettings::BARE
        }
    }

    /// `from_local` leads from the surveyed node's space to the bake's.
    pub(super) fn rule_space(&self, from_local: Affine3A) -> RuleSpace {
        match self.place_in_building {
            Some(place) => {
                RuleSpace { from_building: from_local * place.inverse(), reach: PART_RULE_REACH }
            }
            None => RuleSpace { from_building: from_local, reach: f32::MAX },
        }
    }
}
