//! One model at one size, and for a kit's piece at one height and load: its bake, and what is drawn of that.

use std::rc::Rc;

use godot::prelude::*;
use timeworn_core::town::Town;

use super::form_mesh::FormMesh;
use super::form_vines::FormVines;
use super::model_bake::ModelBake;
use super::settings::BatchSettings;
use super::source::Source;
use crate::assets::Tracker;
use crate::jobs::Pace;
use crate::render::JoinPlan;

pub struct Form {
    /// `None` for the form of an `AgedBuilding`, which brings its join plan.
    pub model: Option<ModelBake>,
    pub mesh: FormMesh,
    pub vines: FormVines,
}

impl Form {
    pub fn new(model: Option<ModelBake>) -> Form {
        Form { model, mesh: FormMesh::default(), vines: FormVines::default() }
    }

    /// Asks for all that is missing. `find` gives the model of a host by its name.
    pub fn refresh(
        &mut self,
        settings: &BatchSettings,
        town: &Town,
        find: &dyn Fn(&str) -> Option<Rc<Source>>,
        pace: Pace,
    ) {
        if let Some(model) = &mut self.model {
            model.refresh(settings, pace);
            let others = model.tracker.survey().map(|survey| model.source.others(survey));
            let (_, materials) = settings.for_model(&model.source);
            let join_plan = JoinPlan::of(&model.tracker, materials, &others.unwrap_or_default());
            if let Some((join_plan, to_model)) = join_plan.zip(model.to_model()) {
                self.mesh.want(Rc::new(join_plan), to_model);
            }
            self.vines.refresh(model, settings, &town.looks, find, pace);
        }
        self.mesh.advance(pace);
    }

    /// For each piece of work that it has on the threads, whether that is still running.
    pub fn work(&self) -> impl Iterator<Item = bool> {
        let tracker = self.model.as_ref().map(|model| &model.tracker);
        let baking = tracker.filter(|it| it.is_baking()).map(Tracker::is_waiting);
        baking.into_iter().chain(self.mesh.waiting()).chain(self.vines.waiting())
    }

    pub fn problems(&self) -> Vec<String> {
        let Some(ModelBake { source, tracker, .. }) = &self.model else { return Vec::new() };
        let bake = tracker.shown().and_then(|node_bake| node_bake.bake.as_ref()?.site()?.err());
        let failure = bake.or(self.mesh.error.clone()).map(|why| format!("It isn't drawn: {why}."));
        let surveyed =
            tracker.survey().into_iter().flat_map(|survey| survey.problems.iter().cloned());
        let all = failure
            .into_iter()
            .chain(tracker.cancellation())
            .chain(surveyed)
            .chain(self.vines.problems.iter().cloned());
        all.map(|problem| format!("\"{}\": {problem}", source.name)).collect()
    }
}

/// What `get_info()` adds up.
pub fn describe(form: &Form) -> VarDictionary {
    let stacking = form.model.as_ref().and_then(|model| model.stacking);
    let triangles = form.mesh.mesh().into_iter().flat_map(|mesh| &mesh.triangles);
    vdict! {
        "model" => form.model.as_ref().map_or("", |model| model.source.name.as_str()),
        "berth" => stacking.map_or(String::new(), |it| format!("{:?} at {:.1} m", it.load, it.lift())),
        "surfaces" => form.mesh.mesh().map_or(0, |mesh| mesh.surface_count() as i64),
        "triangles" => &triangles.map(|&count| count as i64).collect::<PackedInt64Array>(),
        "cells" => form.mesh.cell_count() as i64,
        "vines" => form.vines.drawn_count() as i64,
    }
}
