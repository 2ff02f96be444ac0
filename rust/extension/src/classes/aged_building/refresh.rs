//! Brings a building up to date with its meshes, its look and its batch.

use godot::prelude::*;

use super::AgedBuilding;
use crate::aging::watcher::{Status, Watched};
use crate::aging::{Aging, Outcome, Pace};
use crate::grass::rolls::wake_growers;
use crate::scene::place_below;

impl Watched for AgedBuilding {
    fn refresh(mut this: Gd<Self>, pace: Pace) {
        let outcome = this.bind_mut().update(pace);
        outcome.announce(this.upcast());
    }

    fn show_look(&mut self) {
        if self.aging.is_showing() {
            self.aging.show(self.shown_numbers());
        }
        self.offer();
        self.update_collision();
        let state = (self.aging.baked().map(|baked| baked.fields.instance_id()), self.standing());
        if self.announced.replace(state) != Some(state) {
            self.base_mut().emit_signal("parts_changed", &[]);
        }
    }

    fn status(&self) -> Status {
        Status {
            is_busy: self.aging.tracker.is_baking(),
            is_waiting: self.aging.tracker.is_waiting(),
            watches_edits: self.watch_edits,
        }
    }
}

impl AgedBuilding {
    /// Waits for its bake on a grower's behalf. It is silent if that is no new one, since a handler of
    /// `rebuilt` may be what asks.
    pub fn catch_up(mut this: Gd<Self>) {
        let shown = |building: &Self| {
            Some(building.aging.tracker.shown()?.bake.as_ref().map(|bake| bake.key))
        };
        let before = shown(&this.bind());
        let outcome = this.bind_mut().update(Pace::Block);
        let rebuilt = before != shown(&this.bind());
        Outcome { rebuilt, ..outcome }.announce(this.upcast());
    }

    fn update(&mut self, pace: Pace) -> Outcome {
        let (root, settings) = (self.base().clone(), self.settings());
        let latest = |aging: &Aging| Some(aging.tracker.latest()?.bake.as_ref()?.key);
        let before = latest(&self.aging);
        let outcome = self.aging.refresh(&root, &settings, pace);
        if latest(&self.aging) != before {
            wake_growers();
        }
        if let Some(visit) = &mut self.visit {
            visit.mold(&self.aging.tracker, &settings.materials);
            self.offer();
        }
        // A new bake may open at another value.
        if self.features() != settings.materials.features {
            self.aging.dress(&root, &self.settings().materials);
        }
        self.show_look();
        outcome
    }

    /// Keeps its batch up to date, and has itself dressed again if it needs other features now.
    pub(super) fn offer(&mut self) {
        let (node, look, is_moving) =
            (self.base().clone(), self.shown_look(), self.assembly().is_moving());
        if let Some(visit) = &mut self.visit {
            let batch = visit.batch().filter(|_| node.is_visible_in_tree() && !is_moving);
            visit.offer(batch.map(|batch| place_below(&batch, &node)), look, self.rubble);
        }
        if (self.aging.is_showing() || is_moving) && self.aging.features() != self.features() {
            self.wake();
        }
    }
}
