//! What the lower layers may ask of an `AgedBuilding`.

use godot::prelude::*;
use timeworn_core::condition::{Assembly, Condition};
use timeworn_core::look::Look;
use timeworn_core::parts::order_of;

use super::AgedBuilding;
use crate::render::{MaterialSettings, Numbers};
use crate::runtime::building::{BuildingNode, BuildingSettings, BuildingState, ShownParts};
use crate::runtime::weather;
use crate::scene::global_transform;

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
        let parts = assembly.is_moving().then(|| self.shown_parts()).flatten();
        Numbers {
            look: self.shown_look().pack(),
            night: weather::weather_at(&self.base()).night,
            rubble: self.rubble,
            assembly,
            margin: parts.map_or(0.0, |parts| parts.flight_margin(assembly)),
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
        }
    }

    fn shown_parts(&self) -> Option<ShownParts<'_>> {
        let (baked, node_bake) = self.state.baked().zip(self.state.tracker.shown())?;
        let to_global = global_transform(&self.base()) * node_bake.from_local.inverse();
        to_global.is_finite().then(|| ShownParts {
            baked,
            node_bake,
            condition: self.condition(),
            to_global,
        })
    }

    fn body_layer(&self) -> Option<u32> {
        self.use_collision.then_some(self.collision_layer)
    }

    fn has_assembler(&self) -> bool {
        !self.assemblers.is_empty()
    }
}
