//! An `AgedBuilding`'s properties as plain settings, and what the lower layers may ask of it.

use godot::prelude::*;
use timeworn_core::condition::{Assembly, Condition};
use timeworn_core::look::Look;
use timeworn_core::parts::order_of;

use super::AgedBuilding;
use crate::engine::{self, addon};
use crate::jobs::{Pace, scheduler};
use crate::nodes::{BuildingLook, SurfaceRule};
use crate::physics::BodySettings;
use crate::render::{MaterialSettings, Numbers};
use crate::runtime::building::{BuildingNode, BuildingSettings, BuildingState, ShownParts};
use crate::runtime::damage::ShownDamage;
use crate::runtime::weather;
use crate::scene::{GroundSetting, SceneSettings, global_transform};

#[godot_dyn]
impl BuildingNode for AgedBuilding {
    fn state(&self) -> &BuildingState {
        &self.state
    }

    fn numbers(&self) -> Look {
        self.look.as_ref().map(|look| look.bind().numbers()).unwrap_or_default()
    }

    fn aged_numbers(&self) -> Look {
        self.membership
            .as_ref()
            .map_or(self.numbers(), |membership| membership.aged(self.numbers()))
    }

    fn shown_numbers(&self) -> Numbers {
        let assembly = self.assembly();
        let damage = self.hits.address(0);
        let parts = (assembly.is_moving() || damage > 0).then(|| self.shown_parts()).flatten();
        Numbers {
            look: self.shown_look().faded(self.fade.share().into()).pack_shown(),
            anchor: self.anchored
                * self
                    .state
                    .tracker
                    .shown()
                    .map(|own| own.from_local.inverse())
                    .unwrap_or_default(),
            damage,
            weather: weather::weather_at(&self.base()),
            rubble: self.rubble,
            assembly,
            margin: parts.map_or(0.0, |parts| parts.margin(assembly, damage > 0)),
        }
    }

    fn settings(&self) -> BuildingSettings {
        BuildingSettings {
            scene: self.scene_settings(),
            materials: MaterialSettings {
                meters_per_unit: self.meters_per_unit as f32,
                local_projection: self.local_projection,
                slates: self.slates,
                authored_wear: self.use_authored_wear,
                debug_view: self.debug_view,
                is_rough: false,
                features: self.features(),
                style: self.style.as_ref().map(|style| style.bind().uniforms()).unwrap_or_default(),
            },
        }
    }

    fn condition(&self) -> Condition {
        let (look, Assembly { progress, flying_share, .. }) = (self.shown_look(), self.assembly());
        Condition {
            order: order_of(look.seed),
            missing: look.packed_missing(),
            progress,
            flying_share,
            has_rubble: self.rubble,
            rise: 0.0,
            damage: self.damage_outcome().map_or(0, |own| own.stamp),
        }
    }

    fn shown_damage(&self) -> &ShownDamage {
        &self.hits
    }

    fn shown_parts(&self) -> Option<ShownParts<'_>> {
        let (baked, node_bake) = self.state.baked().zip(self.state.tracker.shown())?;
        let to_global = global_transform(&self.base()) * node_bake.from_local.inverse();
        to_global.is_finite().then(|| ShownParts {
            baked,
            node_bake,
            placed: baked.placed(self.condition(), &self.hits.damage, 0, to_global),
        })
    }

    fn body_layer(&self) -> Option<u32> {
        self.use_collision.then_some(self.collision_layer)
    }

    fn update_body(&mut self, pace: Pace) {
        let settings = self.body_settings().map(|own| (own, global_transform(&self.base())));
        let mut body = std::mem::take(&mut self.body);
        let shown = settings.and_then(|_| self.shown_parts());
        body.update(settings, shown.zip(self.state.tracker.survey()), pace);
        self.body = body;
    }

    fn export_density(&self) -> f32 {
        self.export_density as f32
    }

    fn has_assembler(&self) -> bool {
        !self.assemblers.is_empty()
    }
}

impl AgedBuilding {
    pub fn look(&self) -> Option<Gd<BuildingLook>> {
        self.look.clone()
    }

    /// Its look if that is its own, or else a copy, which the caller assigns.
    pub fn look_to_edit(&self) -> Gd<BuildingLook> {
        let own = self.look.clone().filter(|look| !is_borrowed(look));
        own.unwrap_or_else(|| BuildingLook::with(self.numbers()))
    }

    pub fn scene_settings(&self) -> SceneSettings {
        let by_height =
            self.use_ground_height.then_some(GroundSetting::Height(self.ground_height as f32));
        SceneSettings {
            meters_per_unit: self.meters_per_unit as f32,
            ground: self.get_ground().map(GroundSetting::Node).or(by_height),
            rules: SurfaceRule::settings_of(&self.surface_rules),
            place_in_building: None,
            excluded: self.excluded.iter_shared().collect(),
            authored_groups: self.use_authored_groups,
            ruin_detail: self.ruin_detail as f32,
            includes_root: false,
            stacking: None,
        }
    }

    pub(super) fn body_settings(&self) -> Option<BodySettings> {
        let world =
            (self.use_collision && self.is_in_world).then(|| self.base().get_world_3d())??;
        Some(BodySettings {
            owner: self.id(),
            space: world.get_space(),
            layer: self.collision_layer,
        })
    }

    pub(super) fn id(&self) -> InstanceId {
        self.base().instance_id()
    }

    pub(super) fn wake(&self) {
        if self.base().is_inside_tree() {
            scheduler::wake(self.id());
        }
    }
}

/// Whether other buildings have this look without the user having chosen that: it is a shipped preset,
/// or it came with an instanced scene.
fn is_borrowed(look: &Gd<BuildingLook>) -> bool {
    let path = look.get_path().to_string();
    let top = engine::scene_tree()
        .and_then(|tree| tree.get_edited_scene_root().or(tree.get_current_scene()));
    match path.split_once("::") {
        Some((scene, _)) => top.is_none_or(|top| top.get_scene_file_path() != scene),
        None => path.starts_with(&format!("{}/presets/", addon::folder())),
    }
}
