//! Bakes, shared by every building with the same content.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};

use timeworn_core::bake::{Bake, Site, bake_with};
use timeworn_core::model::Model;
use timeworn_core::progress::Progress;
use timeworn_core::store::Stored;

use super::baked_model::BakedModel;
use super::cache::{self, Asset, Key};
use super::disk::Lookup;
use super::shared_textures::prepare_noise;
use crate::jobs::{Upload, Work};
use crate::scene::{Detail, PieceMesh, Survey};

pub struct SharedBake {
    /// The core's key, and one for the vertex data that the core doesn't see.
    pub key: Key,
    /// Without its textures' pixels.
    pub model: Arc<Model>,
    pub work: Upload<Arc<Bake>, BakedModel>,
    pub progress: Arc<Progress>,
    /// Handed on to the result.
    meshes: RefCell<Vec<PieceMesh>>,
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
    /// The first call after the bake has ended uploads it.
    pub fn result(&self) -> Option<&Result<BakedModel, String>> {
        self.work.result(|bake| BakedModel::upload(bake, self.model.clone(), self.meshes.take()))
    }

    /// What vines grow on. It uploads nothing, since a bare mesh never draws its bake.
    pub fn site(&self) -> Option<Result<Arc<Site>, String>> {
        self.work.peek(|bake| bake.site.clone(), |baked| baked.site.clone())
    }

    pub fn is_running(&self) -> bool {
        !self.work.is_done() && !self.progress.is_canceled()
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
pub fn request(survey: &Survey) -> Rc<SharedBake> {
    let model = Arc::new(survey.to_model(Detail::Keys));
    let key = (model.content_key(), survey.shape_key());
    let known = cache::get::<SharedBake>(key);
    if let Some(shared) = known.filter(|shared| !shared.progress.is_canceled()) {
        return shared;
    }
    let progress = Arc::new(Progress::default());
    let (given, told) = (survey.to_model(Detail::Pixels), progress.clone());
    let lookup = Lookup::new(Bake::file_name(key.0), Some(&STARTED));
    let work = Upload::start(move || {
        prepare_noise();
        lookup.or_make(|| bake_with(&given, &told).map_err(|error| error.to_string()))
    });
    let meshes = RefCell::new(survey.pieces.iter().map(|piece| piece.mesh()).collect());
    cache::add(key, SharedBake { key, model, work, progress, meshes })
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
