//! One model at one size, and for a kit's piece at one height and load: its bake, and what is drawn of that.

use std::rc::Rc;

use godot::prelude::*;
use timeworn_core::town::Town;

use super::form_mesh::FormMesh;
use super::form_vines::FormVines;
use super::model_bake::ModelBake;
use super::settings::{BatchSettings, DrawSettings};
use super::source::Source;
use crate::assets::looks::LookPages;
use crate::jobs::Pace;
use crate::render::JoinPlan;

#[derive(Default)]
pub struct Form {
    /// `None` for the form of an `AgedBuilding`, which brings its join plan.
    pub model: Option<ModelBake>,
    pub mesh: FormMesh,
    /// A copy with the shaders of parts in flight, once any of its buildings has assembled.
    pub flying: Option<FormMesh>,
    pub vines: FormVines,
    /// For an `AgedBuilding`, which has its own switch.
    pub rubble: Option<bool>,
}

impl Form {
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
            let plan = JoinPlan::of(&model.tracker, materials, &others.unwrap_or_default());
            if let Some((plan, to_model)) = plan.zip(model.to_model()) {
                self.flying
                    .iter_mut()
                    .for_each(|mesh| mesh.want(Rc::new(plan.assembling()), to_model));
                self.mesh.want(Rc::new(plan), to_model);
            }
            self.vines.refresh(model, settings, &town.looks, find, pace);
        }
        self.flying.iter_mut().chain([&mut self.mesh]).for_each(|mesh| mesh.advance(pace));
    }

    /// Says whether any of its cells had changed.
    pub fn draw(
        &mut self,
        town: &mut Town,
        group: u32,
        pages: &LookPages,
        showing: &DrawSettings,
    ) -> bool {
        let stale = town.take_stale_cells(group);
        let mut has_changed = !stale.is_empty();
        for mesh in self.flying.iter_mut().chain([&mut self.mesh]) {
            let has_vines = self.vines.instances.has_any();
            mesh.set_uniforms(showing, has_vines, self.rubble.unwrap_or(showing.rubble));
            has_changed |= mesh.draw((town, group, &stale), pages, showing.placing);
        }
        has_changed
    }

    /// For each piece of work that it has, whether that can only be waited for.
    pub fn work(&self) -> impl Iterator<Item = bool> {
        let baking = self.model.as_ref().and_then(|model| model.tracker.work());
        let meshes = self.flying.iter().chain([&self.mesh]).filter_map(FormMesh::work);
        baking.into_iter().chain(meshes).chain(self.vines.work())
    }

    pub fn cell_count(&self) -> usize {
        self.flying.iter().chain([&self.mesh]).map(FormMesh::cell_count).sum()
    }

    pub fn problems(&self) -> Vec<String> {
        let Some(ModelBake { source, tracker, .. }) = &self.model else { return Vec::new() };
        let error = tracker.bake().and_then(|bake| bake.error());
        let error = error.or(self.mesh.failure.clone().map(|(_, error)| error));
        let all = (error.map(|why| format!("It isn't drawn: {why}.")).into_iter())
            .chain(tracker.cancellation())
            .chain(tracker.survey().into_iter().flat_map(|survey| survey.problems.iter().cloned()))
            .chain(self.mesh.problems())
            .chain(self.vines.problems.iter().cloned());
        all.map(|problem| format!("\"{}\": {problem}", source.name)).collect()
    }

    /// What `get_info()` lists.
    pub fn describe(&self) -> VarDictionary {
        let stacking = self.model.as_ref().and_then(|model| model.stacking);
        let triangles = self.mesh.mesh().into_iter().flat_map(|mesh| &mesh.triangles);
        vdict! {
            "model" => self.model.as_ref().map_or("", |model| model.source.name.as_str()),
            "stacking" => stacking.map_or(String::new(), |own| format!("{:?} at {:.1} m", own.load, own.lift())),
            "surfaces" => self.mesh.mesh().map_or(0, |mesh| mesh.surfaces.len() as i64),
            "triangles" => &triangles.map(|&count| count as i64).collect::<PackedInt64Array>(),
            "cells" => self.cell_count() as i64,
            "vines" => self.vines.instances.drawn_count() as i64,
        }
    }
}
