//! Brings a building up to date with its meshes, its look and its batch.

use godot::prelude::*;

use super::AgedBuilding;
use crate::engine;
use crate::engine::signals;
use crate::jobs::Pace;
use crate::jobs::scheduler;
use crate::jobs::scheduler::{Scheduled, Status};
use crate::runtime::Outcome;
use crate::runtime::building::{BuildingNode, BuildingState};
use crate::runtime::changes;
use crate::runtime::grass::registry::wake_growers;
use crate::scene::global_transform;
use crate::scene::place_below;
use timeworn_core::grass::grass_stage;

impl Scheduled for AgedBuilding {
    fn refresh(mut this: Gd<Self>, pace: Pace) {
        let outcome = this.bind_mut().update(pace);
        outcome.announce(this.upcast());
    }

    /// It is silent if the bake is no new one, since a handler of `rebuilt` may be what asks.
    fn catch_up(mut this: Gd<Self>) {
        let shown = |building: &Self| {
            building.state.tracker.shown().map(|own| own.bake.as_ref().map(|bake| bake.key))
        };
        let (before, was_owed) = (shown(&this.bind()), this.bind().owes_rebuilt);
        let outcome = this.bind_mut().update(Pace::Block);
        let rebuilt = was_owed || before != shown(&this.bind());
        Outcome { rebuilt, ..outcome }.announce(this.upcast());
    }

    fn show_look(&mut self) {
        self.follow_damage();
        if self.state.features().is_some() {
            self.state.show(self.shown_numbers());
        }
        self.offer();
        self.follow_collision();
        self.follow_with_model(None);
        let bake = self.state.baked().map(|baked| baked.volume.instance_id());
        let state = (bake, self.condition(), self.hits.address(0));
        let last = self.announced.replace(state);
        if last != Some(state) {
            changes::note();
            if last.is_some_and(|last| grass_stage(last.1) != grass_stage(state.1)) {
                wake_growers();
            }
            signals::emit(&self.base(), "parts_changed", None);
        }
    }

    fn make_solid(&mut self, has_time: bool) -> bool {
        let (node, scene) = (self.base().clone(), self.scene_settings());
        let settings = self.body_settings().filter(|_| !self.assembly().is_moving());
        settings.is_none_or(|settings| self.body.make_solid((&node, &scene), settings, has_time))
    }

    fn status(&self) -> Status {
        let lacks_parts = self.body.lacks_parts().then_some(false);
        let status = Status::of(
            self.state.work().chain(lacks_parts).chain(self.fade.work()),
            self.watch_edits,
        );
        Status { is_urgent: self.is_urgent(), ..status }
    }
}

impl AgedBuilding {
    /// Until its materials are made it would show whole.
    fn is_urgent(&self) -> bool {
        self.assembly().is_moving() || self.state.is_returning()
    }

    fn update(&mut self, pace: Pace) -> Outcome {
        self.lightmap_meshes.clear();
        self.follow_anchor();
        let (root, settings) = (self.base().clone(), self.settings());
        let pace = if self.is_urgent() { pace.at_once() } else { pace };
        let latest = |state: &BuildingState| Some(state.tracker.latest()?.bake.as_ref()?.key);
        let before = latest(&self.state);
        let outcome = self.state.refresh(&root, &settings, pace);
        self.follow_damage();
        self.fade.advance(self.state.features().is_some(), pace);
        if latest(&self.state) != before {
            wake_growers();
        }
        if let Some(membership) = &mut self.membership {
            membership.join_plan(&self.state.tracker, &settings.materials);
            self.offer();
        }
        // A new bake may open at another value.
        if self.features() != settings.materials.features {
            self.state.show_bake(&root, &self.settings().materials, pace);
        }
        if pace != Pace::Spread {
            self.update_collision(Pace::Block);
        }
        self.follow_with_model(Some(pace));
        self.show_look();
        self.owes_rebuilt |= outcome.rebuilt;
        let is_placed = pace == Pace::Block
            || self.state.tracker.is_baking()
            || self.status().is_waiting.is_none();
        Outcome { rebuilt: is_placed && std::mem::take(&mut self.owes_rebuilt), ..outcome }
    }

    /// Says whether the pattern is now fixed elsewhere.
    pub(super) fn follow_anchor(&mut self) -> bool {
        let place = global_transform(&self.base());
        let anchored = self.anchor.follow(place, engine::game_frame());
        std::mem::replace(&mut self.anchored, anchored) != anchored
    }

    pub(super) fn release_anchor(&mut self) {
        self.anchor = Default::default();
        self.membership.iter_mut().for_each(|own| own.anchor = Default::default());
    }

    /// One that is baked already makes its parts' own collision.
    pub(super) fn ask_for_body(&self) {
        if self.use_collision && self.state.baked().is_none() {
            scheduler::ask_for_body(self.id());
        }
    }

    /// Keeps its batch up to date, and asks for other materials if it needs other features now.
    pub(super) fn offer(&mut self) {
        let (node, look, is_moving) =
            (self.base().clone(), self.shown_look(), self.assembly().is_moving());
        if let Some(membership) = &mut self.membership {
            let batch = membership
                .batch()
                .filter(|_| node.is_visible_in_tree() && !is_moving && self.fade.work().is_none());
            membership.offer(
                batch.map(|batch| place_below(&batch, &node)),
                look,
                (self.rubble, self.hits.address(0)),
            );
        }
        if self.state.features().map_or(is_moving, |shown| shown != self.features()) {
            self.wake();
        }
    }
}
