//! Draws a form's pieces: one joined mesh, and a MultiMesh of it for each cell.

use std::rc::Rc;
use std::sync::Arc;

use godot::prelude::*;
use rustc_hash::FxHashMap;
use timeworn_core::bake::Joined;
use timeworn_core::glam::Affine3A;
use timeworn_core::store::Stored;
use timeworn_core::town::{Key, Town};

use super::settings::DrawSettings;
use crate::assets::disk::Lookup;
use crate::jobs::{Job, Pace, Pending};
use crate::render::{InstanceBatch, Instances, JoinPlan, JoinedMesh, LookPages};

/// A join plan, and what takes its mesh to a piece's place.
type Wanted = (Rc<JoinPlan>, Affine3A);

#[derive(Default)]
pub struct FormMesh {
    /// Before the mesh, so that the server lets go of that before it is freed.
    cells: FxHashMap<Key, InstanceBatch>,
    shown: Option<ShownMesh>,
    pending: Pending<(Wanted, Job<Arc<Joined>>)>,
    /// Why the last join plan, which has the key, gave no mesh.
    pub error: Option<String>,
    failed: Option<u64>,
    /// What the materials and the cells know, and whether the far green is on.
    told: Option<(DrawSettings, bool)>,
    /// For an `AgedBuilding`, which has its own switch.
    pub rubble: Option<bool>,
}

#[derive(Clone)]
struct ShownMesh {
    join_plan: Rc<JoinPlan>,
    mesh: JoinedMesh,
    /// From the mesh's space to that of a piece's place.
    to_model: Affine3A,
    is_laid: bool,
    /// Another form's, which stands in until this one has its own. Its materials are that form's to set.
    is_borrowed: bool,
}

impl FormMesh {
    /// One that shows this one's mesh meanwhile, so that a building which changes its size doesn't vanish.
    pub fn lend(&self) -> FormMesh {
        let shown = self.shown.clone().map(|shown| ShownMesh {
            is_laid: false,
            is_borrowed: true,
            ..shown
        });
        FormMesh { shown, ..FormMesh::default() }
    }

    pub fn mesh(&self) -> Option<&JoinedMesh> {
        self.shown.as_ref().map(|shown| &shown.mesh)
    }

    pub fn cell_count(&self) -> usize {
        self.cells.len()
    }

    /// `None` if it has no work on the threads.
    pub fn waiting(&self) -> Option<bool> {
        self.pending.is_running()
    }

    /// The old mesh shows until the new one is ready.
    pub fn want(&mut self, join_plan: Rc<JoinPlan>, to_model: Affine3A) {
        if let Some(shown) = self
            .shown
            .as_mut()
            .filter(|it| !it.is_borrowed && it.join_plan.mesh_key == join_plan.mesh_key)
        {
            if shown.join_plan.key != join_plan.key {
                shown.mesh.set_materials(&join_plan);
                self.told = None;
            }
            shown.is_laid &= shown.to_model == to_model;
            (shown.join_plan, shown.to_model) = (join_plan, to_model);
            (self.pending, self.error, self.failed) = Default::default();
        } else if let Some((wanted, _)) =
            self.pending.get_mut().filter(|(wanted, _)| wanted.0.mesh_key == join_plan.mesh_key)
        {
            *wanted = (join_plan, to_model);
        } else if let Some(baked) =
            join_plan.baked().filter(|_| self.failed != Some(join_plan.mesh_key))
        {
            let (model, bake, aged) =
                (join_plan.bake.model.clone(), baked.bake.clone(), join_plan.aged_surfaces());
            let lookup = Lookup::new(Joined::file_name((join_plan.bake.key.0, &aged)), None);
            let job = Job::start(move || lookup.or_make(|| Ok(Joined::new(&model, &bake, &aged))));
            self.pending.set(((join_plan, to_model), job));
        }
    }

    /// Uploads the mesh if its work has ended.
    pub fn advance(&mut self, pace: Pace) {
        let Some(((join_plan, to_model), job)) = self.pending.take_finished(pace) else { return };
        let Some(outcome) = job.read(|joined| JoinedMesh::upload(&join_plan, joined)) else {
            return;
        };
        self.error = outcome.as_ref().err().cloned();
        self.failed = self.error.as_ref().map(|_| join_plan.mesh_key);
        if let Ok(mut mesh) = outcome {
            mesh.set_materials(&join_plan);
            self.cells.clear();
            (self.shown, self.told) = (
                Some(ShownMesh { join_plan, mesh, to_model, is_laid: false, is_borrowed: false }),
                None,
            );
        }
    }

    /// Tells the server only what it doesn't know yet, and says whether any cell had changed.
    pub fn draw(
        &mut self,
        group: u32,
        town: &mut Town,
        pages: &LookPages,
        (showing, has_vines): (&DrawSettings, bool),
    ) -> bool {
        let mut stale = town.take_stale_cells(group);
        let Some(shown) = &mut self.shown else { return !stale.is_empty() };
        if self.told.as_ref().is_none_or(|told| (&told.0, told.1) != (showing, has_vines)) {
            if !shown.is_borrowed {
                shown.tell(pages, showing, has_vines, self.rubble.unwrap_or(showing.rubble));
            }
            let last = self.told.replace((showing.clone(), has_vines));
            if last.is_none_or(|last| last.0.placing != showing.placing) {
                self.cells.values().for_each(|batch| batch.stand(showing.placing));
            }
        }
        let cells = town.cells(group);
        if !std::mem::replace(&mut shown.is_laid, true) {
            stale.extend(cells.iter().map(|(key, _)| key));
        }
        stale.sort_unstable();
        stale.dedup();
        for &key in &stale {
            let Some(cell) = cells.get(key).filter(|_| shown.mesh.surface_count() > 0) else {
                self.cells.remove(&key);
                continue;
            };
            let mut instances = Instances::default();
            for piece in town.members(cell) {
                // Its rubble lies on the ground.
                let mut bounds = shown.mesh.bounds;
                bounds.min.y -= piece.rise.max(0.0);
                instances.push(piece.place() * shown.to_model, piece.custom(piece.rise), bounds);
            }
            let batch = self.cells.entry(key).or_insert_with(|| InstanceBatch::new(Rid::Invalid));
            batch.fill(shown.mesh.rid(), &instances, showing.placing);
        }
        !stale.is_empty()
    }
}

impl ShownMesh {
    fn tell(&mut self, pages: &LookPages, showing: &DrawSettings, has_vines: bool, rubble: bool) {
        let level = self.join_plan.baked().map(|it| it.site.ground_under(it.bounds.center()));
        let fade = has_vines.then(|| showing.vine_fade());
        self.mesh.set_uniform("timeworn_looks", pages.texture.clone());
        self.mesh.set_uniform("timeworn_night", showing.weather.night);
        self.mesh.set_uniform("timeworn_has_rubble", rubble);
        self.mesh.set_uniform("timeworn_ground_level", level.unwrap_or(0.0));
        self.mesh
            .set_uniform("timeworn_vine_fade", fade.map_or(Variant::nil(), |it| it.to_variant()));
    }
}
