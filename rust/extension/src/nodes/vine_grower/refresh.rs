//! Brings a grower up to date with its target, its look and its building's ruin.

use godot::prelude::*;
use timeworn_core::look::packed_seed;
use timeworn_core::vine::{Settings, VARIANTS};

use super::VineGrower;
use crate::engine::{self, Connection};
use crate::jobs::Pace;
use crate::jobs::scheduler::{self, Scheduled, Status};
use crate::nodes::AgedBuilding;
use crate::render::VineStyle;
use crate::runtime::Outcome;
use crate::runtime::building::BuildingNode;
use crate::runtime::vines::{DisplaySettings, GrowthRequest, VineGrowerNode};
use crate::runtime::weather;
use crate::scene::{SceneSettings, place_below};

impl Scheduled for VineGrower {
    fn refresh(mut this: Gd<Self>, pace: Pace) {
        let target = this.bind().target_in_use();
        if let (Pace::Block, Ok(Ok(building))) = (pace, target.map(Gd::try_cast)) {
            AgedBuilding::catch_up(building);
            // A handler of the building's signal may have freed this node.
            if !this.is_instance_valid() {
                return;
            }
        }
        let node = this.clone().upcast::<Node3D>();
        let outcome = {
            let mut grower = this.bind_mut();
            let request = grower.request();
            grower.variant = request.settings.variant;
            let outcome = grower.growing.refresh(&node, request, pace);
            let shows = grower.growing.grown().is_some();
            grower.display.fade.advance(shows, pace);
            grower.owes_rebuilt |= outcome.rebuilt;
            let rebuilt =
                grower.display.fade.work().is_none() && std::mem::take(&mut grower.owes_rebuilt);
            grower.connect();
            grower.follow_look();
            if pace == Pace::Block {
                grower.display.reveal.finish();
            }
            grower.draw();
            Outcome { rebuilt, ..outcome }
        };
        outcome.announce(node);
    }

    fn show_look(&mut self) {
        self.follow_look();
        self.draw();
    }

    fn status(&self) -> Status {
        let watches_edits = self.building().is_none_or(|own| own.bind().status().watches_edits);
        Status {
            is_urgent: self.growing.grown().is_some(),
            ..Status::of(self.growing.work().chain(self.display.fade.work()), watches_edits)
        }
    }
}

impl VineGrower {
    fn request(&self) -> GrowthRequest {
        let (target, building) = (self.target_in_use(), self.building());
        GrowthRequest {
            scene: match (building, &target) {
                (Some(building), Ok(part)) => {
                    let place = place_below(&building.clone().upcast(), part);
                    building.bind().scene_settings().for_part(place)
                }
                _ => SceneSettings::BARE,
            },
            target,
            style: self.style(),
            building: self.host().and_then(|host| engine::with_trait(&host)),
            settings: Settings {
                variant: packed_seed(self.numbers().seed) % VARIANTS,
                ..self.settings()
            },
        }
    }

    fn style(&self) -> VineStyle {
        let (picture, detail_distance) = (self.leaf_picture.clone(), self.detail_distance as f32);
        VineStyle { picture, detail_distance, weather: weather::weather_at(&self.base()) }
    }

    /// Listens to the look in use, and to the buildings whose look or bake it takes.
    fn connect(&mut self) {
        let (id, look) = (self.id(), self.look_in_use());
        let mut buildings: Vec<Gd<AgedBuilding>> =
            self.building().into_iter().chain(self.host()).collect();
        buildings.dedup();
        let ids =
            buildings.iter().map(Gd::instance_id).chain(look.iter().map(Gd::instance_id)).collect();
        if self.connections.0 != ids {
            let of_buildings = buildings.iter().flat_map(|building| {
                let wakes = ["rebuilt", "look_replaced"]
                    .map(|signal| Connection::new(building, signal, move || scheduler::wake(id)));
                wakes.into_iter().chain([Connection::new(building, "parts_changed", move || {
                    scheduler::restyle(id)
                })])
            });
            let of_look =
                look.map(|look| Connection::new(&look, "changed", move || scheduler::restyle(id)));
            self.connections = (ids, of_buildings.chain(of_look).collect());
        }
    }

    pub(super) fn follow_look(&mut self) {
        let look = self.numbers();
        let condition = self.host().map(|host| host.bind().condition()).unwrap_or_default();
        let damage = |host: Gd<AgedBuilding>| {
            (host.bind().damage_outcome().cloned(), host.bind().shown_damage().address(0))
        };
        self.display.damage = self.host().map(damage).unwrap_or_default();
        self.display.follow(look, condition, self.stepped);
        let phase = condition.order % usize::from(VARIANTS);
        if std::mem::replace(&mut self.phase, phase) != phase
            || packed_seed(look.seed) % VARIANTS != self.variant
        {
            self.wake();
        }
    }

    pub(super) fn draw(&mut self) {
        let node = self.base().clone();
        let settings = DisplaySettings {
            style: self.style(),
            layers: self.layers,
            casts_shadows: self.cast_shadows,
            collision_layer: self.post_collision_layer,
        };
        self.display.draw(&node, &self.growing, settings);
        // Only a target that is above it tells it of its moves.
        let is_apart = node.is_set_as_top_level()
            || self.get_target().is_some_and(|target| !target.is_ancestor_of(&node));
        let needs_frames = is_apart || self.display.reveal.is_catching_up();
        if needs_frames != node.is_processing_internal() {
            self.base_mut().set_process_internal(needs_frames);
        }
    }
}
