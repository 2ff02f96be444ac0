//! Draws a form's pieces: one joined mesh, and a MultiMesh of it for each cell.

use std::rc::Rc;

use godot::prelude::*;
use rustc_hash::FxHashMap;
use timeworn_core::condition::Assembly;
use timeworn_core::damage;
use timeworn_core::glam::Affine3A;
use timeworn_core::town::{CellKey, Instances, Town};

use super::settings::DrawSettings;
use crate::assets::looks::LookPages;
use crate::assets::{MeshJob, ModelMesh};
use crate::engine::{self, InstanceSettings};
use crate::jobs::{Pace, Pending, Pool, WorkError};
use crate::render::{InstanceBatch, JoinPlan, MaterialSet};

#[derive(Default)]
pub struct FormMesh {
    /// Before the mesh, so that the server lets go of that before it is freed.
    cells: FxHashMap<CellKey, InstanceBatch>,
    shown: Option<ShownMesh>,
    /// With what takes the mesh to a piece's place.
    pending: Pending<(Rc<JoinPlan>, Affine3A), MeshJob>,
    /// One that is uploaded, and waits for its shaders.
    next: Option<ShownMesh>,
    /// Why the plan with this key gave no mesh.
    pub failure: Option<(u64, WorkError)>,
    placing: Option<InstanceSettings>,
}

#[derive(Clone)]
struct ShownMesh {
    plan: Rc<JoinPlan>,
    mesh: ModelMesh,
    materials: MaterialSet,
    /// From the mesh's space to that of a piece's place.
    to_model: Affine3A,
    has_cells: bool,
    /// Another form's, which stands in until this one has its own. Its materials are that form's to set.
    is_borrowed: bool,
}

impl FormMesh {
    /// One that shows this one's mesh meanwhile, so that a building which changes its size doesn't vanish.
    pub fn stand_in(&self) -> FormMesh {
        let borrowed = |shown| ShownMesh { has_cells: false, is_borrowed: true, ..shown };
        FormMesh { shown: self.shown.clone().map(borrowed), ..FormMesh::default() }
    }

    pub fn mesh(&self) -> Option<&ModelMesh> {
        self.shown.as_ref().map(|shown| &shown.mesh)
    }

    pub fn problems(&self) -> impl Iterator<Item = String> {
        self.shown.iter().flat_map(|shown| shown.materials.problems())
    }

    pub fn cell_count(&self) -> usize {
        self.cells.len()
    }

    /// `None` if it has no work, and true while that can only be waited for.
    pub fn work(&self) -> Option<bool> {
        self.pending.is_running().or(self.next.as_ref().map(|_| Pool::Engine.is_busy()))
    }

    /// The old mesh shows until the new one is ready.
    pub fn want(&mut self, plan: Rc<JoinPlan>, to_model: Affine3A) {
        let key = plan.mesh_key;
        let is_own = |shown: &&mut ShownMesh| !shown.is_borrowed && shown.plan.mesh_key == key;
        if let Some(shown) = self.shown.as_mut().filter(is_own) {
            if shown.plan.key != plan.key {
                plan.set_materials(&mut shown.mesh, &mut shown.materials, Pace::Now);
            }
            shown.has_cells &= shown.to_model == to_model;
            (shown.plan, shown.to_model) = (plan, to_model);
            (self.pending, self.next, self.failure) = Default::default();
        } else if let Some(next) = self.next.as_mut().filter(is_own) {
            (next.plan, next.to_model, self.pending) = (plan, to_model, Pending::default());
        } else if let Some(wanted) =
            self.pending.purpose_mut().filter(|(own, _)| own.mesh_key == key)
        {
            *wanted = (plan, to_model);
        } else if self.failure.as_ref().is_none_or(|(failed, _)| *failed != key) {
            let job = plan.start();
            self.failure = job.as_ref().err().map(|error| (key, error.clone()));
            self.pending.set(job.ok().map(|job| ((plan, to_model), job)));
        }
    }

    /// Uploads the mesh and gives it its materials, as far as the pace allows.
    pub fn advance(&mut self, pace: Pace) {
        if let Some(((plan, to_model), job)) = self.pending.take_finished(pace) {
            let meshes = job.into_meshes();
            self.failure = meshes.as_ref().err().map(|error| (plan.mesh_key, error.clone()));
            let (materials, has_cells, is_borrowed) = Default::default();
            let mesh = meshes.ok().and_then(|mut meshes| meshes.pop());
            self.next = mesh.map(|mesh| ShownMesh {
                plan,
                mesh,
                materials,
                to_model,
                has_cells,
                is_borrowed,
            });
        }
        let next = self
            .next
            .take_if(|next| next.plan.set_materials(&mut next.mesh, &mut next.materials, pace));
        if next.is_some() {
            self.cells.clear();
            self.shown = next;
        }
    }

    pub fn set_uniforms(&mut self, showing: &DrawSettings, has_vines: bool, rubble: bool) {
        let Some(shown) = self.shown.as_mut().filter(|shown| !shown.is_borrowed) else { return };
        let fade = if has_vines { showing.vine_fade().to_variant() } else { Variant::nil() };
        shown.materials.set("timeworn_vine_fade", fade);
        shown.materials.set("timeworn_anchor", engine::to_transform(showing.anchor));
        shown.materials.set("timeworn_night", showing.vines.weather.night);
        shown.materials.set("timeworn_weather_address", showing.vines.weather.address);
        shown.materials.set("timeworn_has_rubble", rubble);
        if shown.plan.settings.features.assembling {
            shown.materials.set_assembly(Assembly::USUAL);
        }
    }

    /// Fills the stale cells with the pieces that fly, or with those that don't, by its plan. Says
    /// whether it has filled any.
    pub fn draw(
        &mut self,
        (town, group, stale): (&Town, u32, &[CellKey]),
        pages: &LookPages,
        placing: InstanceSettings,
    ) -> bool {
        let Some(shown) = &mut self.shown else { return false };
        if self.placing.replace(placing) != Some(placing) {
            self.cells.values().for_each(|batch| batch.place(placing));
        }
        let (cells, mut stale) = (town.cells(group), stale.to_vec());
        if !std::mem::replace(&mut shown.has_cells, true) {
            stale.extend(cells.iter().map(|(key, _)| key));
        }
        stale.sort_unstable();
        stale.dedup();
        let flies = shown.plan.settings.features.assembling;
        let extents = shown.plan.bake.baked().filter(|_| flies).map(|baked| baked.extents);
        let bounds = shown.mesh.bounds.grown(extents.map_or(0.0, |own| Assembly::USUAL.reach(own)));
        let has_colors = engine::is_compatibility();
        for &key in &stale {
            let mut instances = Instances::new(has_colors);
            for piece in cells.get(key).into_iter().flat_map(|cell| town.members(cell)) {
                let progress = town.piece_progress(piece);
                if flies == (progress < 1.0) && progress > 0.0 {
                    // Its rubble lies on the ground.
                    let mut bounds =
                        bounds.grown(pages.damage_of(piece).map_or(0.0, |_| damage::reach(bounds)));
                    bounds.min.y -= piece.rise().max(0.0);
                    let custom =
                        pages.custom(piece, 0.0, if flies { progress } else { piece.rise() });
                    instances.push(piece.place() * shown.to_model, custom, bounds);
                }
            }
            if instances.count == 0 || shown.mesh.surfaces.is_empty() {
                self.cells.remove(&key);
            } else {
                let batch =
                    self.cells.entry(key).or_insert_with(|| InstanceBatch::new(Rid::Invalid));
                batch.fill(shown.mesh.mesh.get_rid(), &instances, placing);
            }
        }
        !stale.is_empty()
    }
}
