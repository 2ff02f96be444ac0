//! Bakes, shared by every building with the same content.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};

use timeworn_core::asset::{MeshPlan, MeshUse};
use timeworn_core::bake::{Bake, Site, bake_with};
use timeworn_core::glam::Affine3A;
use timeworn_core::math::axis_lengths;
use timeworn_core::model::{Model, Texture};
use timeworn_core::progress::Progress;
use timeworn_core::store::Stored;

use super::baked_model::{BakedModel, VolumeSlices};
use super::cache::{self, Asset, Key};
use super::disk;
use super::meshes::MeshJob;
use super::pictures::NOISE;
use crate::jobs::{self, Job, Pace, Staged, Work, WorkError};
use crate::scene::{Detail, Survey, SurveyedPiece};

/// A bake of more vertices than this leaves much memory free.
const LARGE: usize = 300_000;

pub struct SharedBake {
    /// The core's key, and one for the vertex data that the core doesn't see.
    pub key: Key,
    /// Without its textures' pixels.
    pub model: Arc<Model>,
    pub progress: Arc<Progress>,
    /// Whether it is only read from a file, which is quick.
    pub is_stored: bool,
    job: Job<Arc<Bake>>,
    slices: Staged<VolumeSlices>,
    baked: OnceCell<Result<BakedModel, WorkError>>,
    /// For each piece, until its mesh is asked for; and then the work on those.
    plans: RefCell<Vec<Arc<MeshPlan>>>,
    meshes: RefCell<Option<MeshJob>>,
}

/// How much of a bake its holder uses. Each includes those before it.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Need {
    /// What vines grow on.
    Site,
    /// What materials read.
    Volume,
    /// A mesh for each piece.
    Meshes,
}

/// Held by each node whose bake was canceled, which waits until the pause is over.
#[derive(Clone, Default)]
pub struct Pause(Rc<()>);

impl Pause {
    pub fn is_over(&self) -> bool {
        PAUSE.with_borrow(|present| !Rc::ptr_eq(&present.0, &self.0))
    }
}

thread_local! {
    static PAUSE: RefCell<Pause> = RefCell::default();
}
static STARTED: AtomicI64 = AtomicI64::new(0);

impl SharedBake {
    /// `None` if it failed, or until someone has needed its volume.
    pub fn baked(&self) -> Option<&BakedModel> {
        self.baked.get()?.as_ref().ok()
    }

    /// `None` if it failed, or until it has ended.
    pub fn site(&self) -> Option<Arc<Site>> {
        Some(self.job.get()?.ok()?.site.clone())
    }

    pub fn error(&self) -> Option<WorkError> {
        let upload = || self.baked.get()?.as_ref().err().cloned();
        let meshes = || self.baked()?.meshes.get()?.as_ref().err().cloned();
        self.job.get()?.err().or_else(upload).or_else(meshes)
    }

    pub fn is_running(&self) -> bool {
        self.job.is_running() && !self.progress.is_canceled()
    }

    /// As `Work::is_running`.
    pub fn is_awaited(&self, need: Need) -> bool {
        let is_meshing = self.meshes.borrow().as_ref().is_some_and(Work::is_running);
        self.is_running() || self.slices.is_running() || need == Need::Meshes && is_meshing
    }

    /// As `Work::finish`.
    pub fn finish(&self, need: Need, pace: Pace) -> bool {
        if self.progress.is_canceled() || !self.job.finish(pace) {
            return self.progress.is_canceled();
        }
        let Some(Ok(bake)) = self.job.get().filter(|_| need > Need::Site) else { return true };
        if need == Need::Meshes && !self.plans.borrow().is_empty() {
            self.meshes.replace(Some(MeshJob::start(bake.clone(), self.plans.take())));
        }
        if self.baked.get().is_none() {
            let own = bake.clone();
            let Some(slices) = self.slices.take(pace, move || VolumeSlices::of(&own)) else {
                return false;
            };
            _ = self.baked.set(slices.and_then(|slices| {
                BakedModel::upload(self.key.0, bake, self.model.clone(), slices)
            }));
        }
        let (Some(baked), Need::Meshes) = (self.baked(), need) else { return true };
        if let Some(job) = self.meshes.borrow_mut().take_if(|job| job.finish(pace)) {
            _ = baked.meshes.set(job.into_meshes());
        }
        baked.meshes.get().is_some()
    }

    /// For all who wait for it.
    pub fn cancel(&self) {
        if self.is_running() {
            self.progress.cancel();
        }
    }
}

impl Asset for SharedBake {
    fn kept() -> usize {
        4
    }
}

impl Drop for SharedBake {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}

/// The bake of what was surveyed: a running or finished one if there is any, or else a new one.
/// `None` while its textures are still being read into `pixels`.
pub fn request(
    survey: &Survey,
    pixels: &mut Vec<Arc<Texture>>,
    pace: Pace,
) -> Option<Rc<SharedBake>> {
    let mut read = |detail| pace != Pace::Spread || survey.read_textures(detail, pixels, pace);
    let model = read(Detail::Keys).then(|| Arc::new(survey.to_model(Detail::Keys)))?;
    let key = (model.content_key(), survey.shape_key());
    let known = cache::get::<SharedBake>(key);
    if let Some(shared) = known.filter(|shared| !shared.progress.is_canceled()) {
        return Some(shared);
    }
    let given = read(Detail::Pixels).then(|| survey.to_model(Detail::Pixels))?;
    let progress = Arc::new(Progress::default());
    let ((lookup, pool), told) =
        (disk::look_up(Bake::file_name(key.0), &STARTED), progress.clone());
    let is_stored = lookup.has_file();
    let job = Job::start(pool, move || {
        let bake =
            rayon::join(|| lookup.or_make(|| bake_with(&given, &told)), || NOISE.prepare()).0?;
        if bake.surfaces.iter().flatten().map(|own| own.vertices.len()).sum::<usize>() > LARGE {
            jobs::return_free_memory();
        }
        Ok(bake)
    });
    let plans = RefCell::new(survey.pieces.iter().enumerate().map(plan_of).collect());
    let (slices, baked, meshes) = Default::default();
    Some(cache::add(
        key,
        SharedBake { key, model, progress, is_stored, job, slices, baked, plans, meshes },
    ))
}

/// A group for each of its surfaces, unless none of them ages.
fn plan_of((number, piece): (usize, &SurveyedPiece)) -> Arc<MeshPlan> {
    let surfaces = 0..piece.materials.len();
    let ages = surfaces.clone().any(|surface| piece.is_aged(surface));
    let group = |surface| vec![piece.member(number, surface, Affine3A::IDENTITY)];
    let usage = MeshUse::Node(axis_lengths(piece.placed.transform.matrix3));
    Arc::new(MeshPlan { groups: surfaces.filter(|_| ages).map(group).collect(), usage })
}

pub fn running() -> Vec<Rc<SharedBake>> {
    cache::all::<SharedBake>().into_iter().filter(|shared| shared.is_running()).collect()
}

pub fn pause() -> Pause {
    PAUSE.with_borrow(Pause::clone)
}

pub fn is_any_paused() -> bool {
    PAUSE.with_borrow(|pause| Rc::strong_count(&pause.0) > 1)
}

/// Has each canceled bake started again when its node is next checked.
pub fn resume() {
    PAUSE.take();
}

pub fn started() -> i64 {
    STARTED.load(Ordering::Relaxed)
}
