//! A building's collision, and when it may change.

use godot::classes::Engine;
use godot::prelude::*;
use timeworn_core::condition::Condition;

use super::{BuildingNode, ShownParts};
use crate::engine;
use crate::jobs::{self, Pace, scheduler};
use crate::physics::{BodySettings, PartBody, StandIns};
use crate::scene::Survey;

/// A body of up to this many triangles is made at once, when its building already shows.
const QUICK_TRIANGLES: usize = 60_000;

#[derive(Default)]
pub struct BuildingBody {
    parts: Option<PartBody>,
    stand_ins: StandIns,
    /// What those were last brought in line with.
    followed: Option<(u128, Condition)>,
    /// The pace of an update that waits for the end of the physics frame.
    due: Option<Pace>,
}

impl BuildingBody {
    pub fn lacks_parts(&self) -> bool {
        self.parts.as_ref().is_some_and(|body| !body.is_complete) || self.stand_ins.is_behind
    }

    /// For a change of look or place: a body that exists is never left with gaps, unless it is very large.
    pub fn usual_pace(&self) -> Pace {
        if self.parts.as_ref().is_some_and(|body| body.is_complete) {
            Pace::Now
        } else {
            Pace::Spread
        }
    }

    /// The server refuses to switch shapes while it reports contacts, so in a physics frame this has the
    /// building called again at that frame's end, and says that it did.
    pub fn puts_off(&mut self, building: InstanceId, pace: Pace) -> bool {
        let must_wait = self.parts.is_some() && Engine::singleton().is_in_physics_frame();
        if must_wait && self.due.replace(pace.max(self.due.unwrap_or(pace))).is_none() {
            engine::defer(move || {
                let building = engine::node_with::<dyn BuildingNode>(building);
                building
                    .into_iter()
                    .for_each(|mut own| own.dyn_bind_mut().update_body(Pace::Spread));
            });
        }
        must_wait
    }

    /// Has the model's own collision follow the parts. A survey may have found other bodies, so after one it
    /// looks at them again.
    pub fn follow_shapes(
        &mut self,
        building: InstanceId,
        shown: Option<(ShownParts, &Survey)>,
        surveyed: Option<Pace>,
    ) {
        let Some((parts, survey)) = shown.filter(|(_, survey)| !survey.bodies.is_empty()) else {
            return (self.stand_ins, self.followed) = Default::default();
        };
        let now = (parts.baked.key, parts.placed.condition);
        if self.followed.replace(now) != Some(now) || surveyed.is_some() {
            let (broken, pace) =
                (parts.broken_shapes(&survey.bodies), surveyed.unwrap_or(Pace::Spread));
            jobs::measure(|| self.stand_ins.update(broken, (now.0, parts.placed), pace));
            self.stand_ins.is_behind.then(|| scheduler::keep_busy(building));
        }
    }

    /// With nothing `wanted` it has no body.
    pub fn update(&mut self, wanted: Option<(ShownParts, BodySettings)>, pace: Pace) {
        let (known, pace) = (self.parts.take(), pace.max(self.due.take().unwrap_or(pace)));
        let Some((ShownParts { baked, placed, .. }, settings)) = wanted else { return };
        let is_large = baked.triangles > QUICK_TRIANGLES && !engine::is_editor();
        let pace = if is_large && pace == Pace::Now { Pace::Spread } else { pace };
        self.parts = jobs::measure(|| PartBody::update(known, baked.key, placed, settings, pace));
        if self.lacks_parts() {
            scheduler::keep_busy(settings.owner);
        }
    }
}
