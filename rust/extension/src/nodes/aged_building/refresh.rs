//! Brings a building up to date with its meshes, its look and its batch.

use godot::prelude::*;

use super::AgedBuilding;
use crate::engine::signals;
use crate::jobs::Pace;
use crate::jobs::scheduler::{Scheduled, Status};
use crate::runtime::Outcome;
use crate::runtime::building::{BuildingNode, BuildingState};
use crate::runtime::grass::registry::wake_growers;
use crate::scene::place_below;

impl Scheduled for AgedBuilding {
    fn refresh(mut this: Gd<Self>, pace: Pace) {
        let outcome = this.bind_mut().update(pace);
        outcome.announce(this.upcast());
    }

    /// It is silent if the bake is no new one, since a handler of `rebuilt` may be what asks.
    fn catch_up(mut this: Gd<Self>) {
        let shown = |building: &Self| {
            Some(building.state.tracker.shown()?.bake.as_ref().map(|bake| bake.key))
        };
        let before = shown(&this.bind());
        let outcome = this.bind_mut().update(Pace::Block);
        let rebuilt = before != shown(&this.bind());
        Outcome { rebuilt, ..outcome }.announce(this.upcast());
    }

    fn show_look(&mut self) {
        if self.state.is_showing() {
            self.state.show(self.shown_numbers());
        }
        self.offer();
        self.update_collision();
        let state = (self.state.baked().map(|baked| baked.fields.instance_id()), self.condition());
        if self.announced.replace(state) != Some(state) {
            signals::emit(&self.base(), "parts_changed", None);
        }
    }

    fn status(&self) -> Status {
        Status {
            is_busy: self.state.tracker.is_baking(),
            is_waiting: self.state.tracker.is_waiting(),
            watches_edits: self.watch_edits,
        }
    }
}

impl AgedBuilding {
    fn update(&mut self, pace: Pace) -> Outcome {
        let (root, settings) = (self.base().clone(), self.settings());
        let latest = |state: &BuildingState| Some(state.tracker.latest()?.bake.as_ref()?.key);
        let before = latest(&self.state);
        let outcome = self.state.refresh(&root, &settings, pace);
        if latest(&self.state) != before {
            wake_growers();
        }
        if let Some(membership) = &mut self.membership {
            membership.join_plan(&self.state.tracker, &settings.materials);
            self.offer();
        }
        // A new bake may open at another value.
        if self.features() != settings.materials.features {
            self.state.show_bake(&root, &self.settings().materials);
        }
        self.show_look();
        outcome
    }

    /// Keeps its batch up to date, and asks for other materials if it needs other features now.
    pub(super) fn offer(&mut self) {
        let (node, look, is_moving) =
            (self.base().clone(), self.shown_look(), self.assembly().is_moving());
        if let Some(membership) = &mut self.membership {
            let batch = membership.batch().filter(|_| node.is_visible_in_tree() && !is_moving);
            membership.offer(batch.map(|batch| place_below(&batch, &node)), look, self.rubble);
        }
        if (self.state.is_showing() || is_moving) && self.state.features() != self.features() {
            self.wake();
        }
    }
}
