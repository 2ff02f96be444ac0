//! Draws a form's pieces: one joined mesh, and a MultiMesh of it for each cell.

use std::rc::Rc;
use std::sync::Arc;

use godot::prelude::*;
use rustc_hash::FxHashMap;
use timeworn_core::bake::Joined;
use timeworn_core::glam::Affine3A;
use timeworn_core::store::Stored;
use timeworn_core::town::{Key, Town};

use super::settings::Showing;
use crate::aging::Pace;
use crate::disk::Lookup;
use crate::draw::{Crowd, Instances, JoinedMesh, LookPages, Mold};
use crate::workers::Job;

#[derive(Default)]
pub struct Body {
    /// Before the mesh, so that the server lets go of that before it is freed.
    cells: FxHashMap<Key, Crowd>,
    shown: Option<Cast>,
    pending: Option<(Rc<Mold>, Affine3A, Job<Arc<Joined>>)>,
    /// Why the last mold, which has the key, gave no mesh.
    pub error: Option<String>,
    failed: Option<u64>,
    /// What the materials and the cells know, and whether the far green is on.
    told: Option<(Showing, bool)>,
    /// For an `AgedBuilding`, which has its own switch.
    pub rubble: Option<bool>,
}

#[derive(Clone)]
struct Cast {
    mold: Rc<Mold>,
    mesh: JoinedMesh,
    /// From the mesh's space to that of a piece's place.
    to_model: Affine3A,
    is_laid: bool,
    /// Another form's, which stands in until this one has its own. Its materials are that form's to set.
    is_borrowed: bool,
}

impl Body {
    /// One that shows this one's mesh meanwhile, so that a building which changes its size doesn't vanish.
    pub fn lend(&self) -> Body {
        let shown =
            self.shown.clone().map(|cast| Cast { is_laid: false, is_borrowed: true, ..cast });
        Body { shown, ..Body::default() }
    }

    pub fn mesh(&self) -> Option<&JoinedMesh> {
        self.shown.as_ref().map(|cast| &cast.mesh)
    }

    pub fn cell_count(&self) -> usize {
        self.cells.len()
    }

    /// `None` if it has no work on the threads.
    pub fn waiting(&self) -> Option<bool> {
        self.pending.as_ref().map(|pending| !pending.2.is_done())
    }

    /// The old mesh shows until the new one is ready.
    pub fn want(&mut self, mold: Rc<Mold>, to_model: Affine3A) {
        if let Some(cast) =
            self.shown.as_mut().filter(|it| !it.is_borrowed && it.mold.mesh_key == mold.mesh_key)
        {
            if cast.mold.key != mold.key {
                cast.mesh.dress(&mold);
                self.told = None;
            }
            cast.is_laid &= cast.to_model == to_model;
            (cast.mold, cast.to_model) = (mold, to_model);
            (self.pending, self.error, self.failed) = (None, None, None);
        } else if let Some(pending) =
            self.pending.as_mut().filter(|it| it.0.mesh_key == mold.mesh_key)
        {
            (pending.0, pending.1) = (mold, to_model);
        } else if let Some(baked) = mold.baked().filter(|_| self.failed != Some(mold.mesh_key)) {
            let (model, bake, aged) =
                (mold.bake.model.clone(), baked.bake.clone(), mold.aged_surfaces());
            let lookup = Lookup::new(Joined::file_name((mold.bake.key.0, &aged)), None);
            let job = Job::start(move || lookup.or_make(|| Ok(Joined::new(&model, &bake, &aged))));
            self.pending = Some((mold, to_model, job));
        }
    }

    /// Uploads the mesh if its work has ended.
    pub fn advance(&mut self, pace: Pace) {
        self.pending.iter().filter(|_| pace == Pace::Block).for_each(|pending| pending.2.wait());
        let Some((mold, to_model, job)) = self.pending.take_if(|it| it.2.is_done()) else { return };
        let Some(outcome) = job.read(|joined| JoinedMesh::upload(&mold, joined)) else { return };
        self.error = outcome.as_ref().err().cloned();
        self.failed = self.error.as_ref().map(|_| mold.mesh_key);
        if let Ok(mut mesh) = outcome {
            mesh.dress(&mold);
            self.cells.clear();
            (self.shown, self.told) =
                (Some(Cast { mold, mesh, to_model, is_laid: false, is_borrowed: false }), None);
        }
    }

    /// Tells the server only what it doesn't know yet, and says whether any cell had changed.
    pub fn draw(
        &mut self,
        group: u32,
        town: &mut Town,
        pages: &LookPages,
        (showing, has_vines): (&Showing, bool),
    ) -> bool {
        let mut stale = town.take_stale_cells(group);
        let Some(cast) = &mut self.shown else { return !stale.is_empty() };
        if self.told.as_ref().is_none_or(|told| (&told.0, told.1) != (showing, has_vines)) {
            if !cast.is_borrowed {
                cast.tell(pages, showing, has_vines, self.rubble.unwrap_or(showing.rubble));
            }
            let last = self.told.replace((showing.clone(), has_vines));
            if last.is_none_or(|last| last.0.stance != showing.stance) {
                self.cells.values().for_each(|crowd| crowd.stand(showing.stance));
            }
        }
        let cells = town.cells(group);
        if !std::mem::replace(&mut cast.is_laid, true) {
            stale.extend(cells.iter().map(|(key, _)| key));
        }
        stale.sort_unstable();
        stale.dedup();
        for &key in &stale {
            let Some(cell) = cells.get(key).filter(|_| cast.mesh.surface_count() > 0) else {
                self.cells.remove(&key);
                continue;
            };
            let mut instances = Instances::default();
            for piece in town.members(cell) {
                // Its rubble lies on the ground.
                let mut bounds = cast.mesh.bounds;
                bounds.min.y -= piece.rise.max(0.0);
                instances.push(piece.place() * cast.to_model, piece.custom(piece.rise), bounds);
            }
            let crowd = self.cells.entry(key).or_insert_with(|| Crowd::new(Rid::Invalid));
            crowd.fill(cast.mesh.rid(), &instances, showing.stance);
        }
        !stale.is_empty()
    }
}

impl Cast {
    fn tell(&mut self, pages: &LookPages, showing: &Showing, has_vines: bool, rubble: bool) {
        let level = self.mold.baked().map(|it| it.site.ground_under(it.bounds.center()));
        let fade = has_vines.then(|| showing.vine_fade());
        self.mesh.set_uniform("timeworn_looks", pages.texture.clone());
        self.mesh.set_uniform("timeworn_night", showing.weather.night);
        self.mesh.set_uniform("timeworn_has_rubble", rubble);
        self.mesh.set_uniform("timeworn_ground_level", level.unwrap_or(0.0));
        self.mesh
            .set_uniform("timeworn_vine_fade", fade.map_or(Variant::nil(), |it| it.to_variant()));
    }
}
