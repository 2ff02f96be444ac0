//! A building's collision, and when it may change.

use godot::classes::Engine;
use godot::prelude::*;
use timeworn_core::condition::Condition;
use timeworn_core::glam::Affine3A;

use super::{BuildingNode, ShownParts};
use crate::engine;
use crate::jobs::{self, Pace, scheduler};
use crate::physics::{BodySettings, PartBody, StandIns};
use crate::physics::{ModelBody, is_approached};
use crate::scene::Survey;
use crate::scene::{SceneSettings, global_transform};

/// A body of up to this many triangles is made at once, when its building already shows.
const QUICK_TRIANGLES: usize = 60_000;

/// A building gets collision at once if a moving body is within this many meters of it.
const URGENT_REACH: f32 = 5.0;

#[derive(Default)]
pub struct BuildingBody {
    parts: Option<PartBody>,
    /// What collides until those are complete: the parts of the bake before, or else the whole model.
    outgoing: Option<PartBody>,
    model: Option<ModelBody>,
    stand_ins: StandIns,
    /// What those were last brought in line with.
    followed: Option<(u128, Condition)>,
    /// The pace of an update that waits for the end of the physics frame.
    due: Option<Pace>,
}

impl BuildingBody {
    pub fn lacks_parts(&self) -> bool {
        self.parts.as_ref().is_some_and(|body| !body.is_current()) || self.stand_ins.is_behind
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
        let must_wait = (self.parts.is_some() || self.model.is_some())
            && Engine::singleton().is_in_physics_frame();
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

    /// As `Scheduled::make_solid`.
    pub fn make_solid(
        &mut self,
        (node, scene): (&Gd<Node3D>, &SceneSettings),
        settings: BodySettings,
        has_time: bool,
    ) -> bool {
        if self.model.is_some()
            || self.outgoing.iter().chain(&self.parts).any(|own| own.is_complete)
        {
            return true;
        }
        let is_urgent = is_approached(node, settings, URGENT_REACH / scene.meters_per_unit);
        let survey = (is_urgent || has_time).then(|| Survey::take(node, scene, None, false));
        let is_quick = |survey: &Survey| {
            let counts = survey.pieces.iter().map(|piece| piece.placed.mesh.triangle_count());
            counts.sum::<usize>() <= QUICK_TRIANGLES
        };
        let Some(survey) = survey.filter(|own| is_urgent || is_quick(own)) else { return false };
        self.model = ModelBody::new(settings.owner, &survey, global_transform(node));
        self.model.iter().for_each(|model| model.place(settings, global_transform(node)));
        true
    }

    /// With no settings it has no body. They come with the node's transform.
    pub fn update(
        &mut self,
        settings: Option<(BodySettings, Affine3A)>,
        shown: Option<(ShownParts, &Survey)>,
        pace: Pace,
    ) {
        let (mut known, pace) = (self.parts.take(), pace.max(self.due.take().unwrap_or(pace)));
        let Some((settings, to_global)) = settings else {
            return (self.model, self.outgoing) = (None, None);
        };
        self.model.iter().for_each(|model| model.place(settings, to_global));
        let Some((ShownParts { baked, placed, node_bake }, survey)) = shown else {
            return self.outgoing = None;
        };
        let outgoing = known.take_if(|own| own.is_complete && own.bake() != baked.key);
        let is_large = baked.triangles > QUICK_TRIANGLES && !engine::is_editor();
        let pace = if is_large && pace == Pace::Now { Pace::Spread } else { pace };
        self.parts = jobs::measure(|| PartBody::update(known, baked.key, placed, settings, pace));
        self.parts.iter_mut().for_each(|body| body.follow(placed, node_bake.moves(survey)));
        self.outgoing = outgoing.or(self.outgoing.take());
        if self.parts.as_ref().is_none_or(|body| body.is_complete) {
            (self.model, self.outgoing) = (None, None);
        }
        if self.lacks_parts() {
            scheduler::keep_busy(settings.owner);
        }
    }
}
