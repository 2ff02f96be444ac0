//! Bakes, shared by every building with the same content.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};

use timeworn_core::bake::{Bake, Site, bake};
use timeworn_core::model::Model;

use crate::cache::Cache;
use crate::draw::{BakedModel, prepare_noise};
use crate::scene::{PieceMesh, Survey};
use crate::workers::Upload;

/// The core's key, and one for the vertex data that the core doesn't see.
type Key = (u128, u64);

pub struct SharedBake {
    pub key: Key,
    pub model: Arc<Model>,
    pub work: Upload<Arc<Bake>, BakedModel>,
    /// Handed on to the result.
    meshes: RefCell<Vec<PieceMesh>>,
}

thread_local! {
    static CACHE: RefCell<Cache<Key, SharedBake, 4>> = RefCell::default();
}
static STARTED: AtomicI64 = AtomicI64::new(0);

impl SharedBake {
    /// The first call after the bake has ended uploads it.
    pub fn result(&self) -> Option<&Result<BakedModel, String>> {
        self.work.result(|bake| BakedModel::upload(bake, self.meshes.take()))
    }

    /// What vines grow on. It uploads nothing, since a bare mesh never draws its bake.
    pub fn site(&self) -> Option<Result<Arc<Site>, String>> {
        self.work.peek(|bake| bake.site.clone(), |baked| baked.site.clone())
    }
}

/// The bake of what was surveyed: a running or finished one if there is any, or else a new one.
pub fn request(survey: &Survey) -> Rc<SharedBake> {
    let model = Arc::new(survey.to_model());
    let key = (model.content_key(), survey.shape_key());
    if let Some(shared) = CACHE.with_borrow(|cache| cache.get(&key)) {
        return shared;
    }
    STARTED.fetch_add(1, Ordering::Relaxed);
    let given = model.clone();
    let work = Upload::start(move || {
        prepare_noise();
        bake(&given).map(Arc::new).map_err(|error| error.to_string())
    });
    let meshes = RefCell::new(survey.pieces.iter().map(|piece| piece.mesh()).collect());
    CACHE.with_borrow_mut(|cache| cache.add(key, SharedBake { key, model, work, meshes }))
}

pub fn started() -> i64 {
    STARTED.load(Ordering::Relaxed)
}

pub fn shut_down() {
    CACHE.take();
}
