//! Bakes, shared by every building with the same content.

use std::cell::{OnceCell, RefCell};
use std::collections::VecDeque;
use std::rc::{Rc, Weak};
use std::sync::atomic::{AtomicI64, Ordering};

use rustc_hash::FxHashMap;
use timeworn_core::bake::{Bake, bake};

use crate::draw::{BakedModel, prepare_noise};
use crate::scene::{PieceMesh, Survey};
use crate::workers::Job;

/// This many of the last bakes outlive their buildings, for games that spawn one model again and again.
const KEPT: usize = 4;

/// The core's key, and one for the vertex data that the core doesn't see.
type Key = (u128, u64);

pub struct SharedBake {
    /// Dropped once the result is on the GPU.
    running: RefCell<Option<(Job<Bake>, Vec<PieceMesh>)>>,
    result: OnceCell<Result<BakedModel, String>>,
}

#[derive(Default)]
struct Cache {
    in_use: FxHashMap<Key, Weak<SharedBake>>,
    recent: VecDeque<Rc<SharedBake>>,
}

thread_local! {
    static CACHE: RefCell<Cache> = RefCell::default();
}
static STARTED: AtomicI64 = AtomicI64::new(0);

impl SharedBake {
    pub fn is_done(&self) -> bool {
        self.running.borrow().as_ref().is_none_or(|(job, _)| job.result().is_some())
    }

    pub fn wait(&self) {
        if let Some((job, _)) = &*self.running.borrow() {
            job.wait();
        }
    }

    /// The first call after the bake has ended uploads it.
    pub fn result(&self) -> Option<&Result<BakedModel, String>> {
        let finished = self.running.borrow_mut().take_if(|(job, _)| job.result().is_some());
        if let Some((job, meshes)) = finished {
            let baked = job.result()?.as_ref().map_err(String::clone);
            let _ = self.result.set(baked.and_then(|bake| BakedModel::upload(bake, &meshes)));
        }
        self.result.get()
    }
}

/// The bake of what was surveyed: a running or finished one if there is any, or else a new one.
pub fn request(survey: &Survey) -> Rc<SharedBake> {
    let model = survey.to_model();
    let key = (model.content_key(), survey.shape_key());
    if let Some(shared) = CACHE.with_borrow(|cache| cache.in_use.get(&key)?.upgrade()) {
        return shared;
    }
    STARTED.fetch_add(1, Ordering::Relaxed);
    let job = Job::start(move || {
        prepare_noise();
        bake(&model).map_err(|error| error.to_string())
    });
    let meshes = survey.pieces.iter().map(|piece| piece.mesh()).collect();
    let shared =
        Rc::new(SharedBake { running: Some((job, meshes)).into(), result: OnceCell::new() });
    CACHE.with_borrow_mut(|cache| {
        cache.recent.push_front(shared.clone());
        cache.recent.truncate(KEPT);
        if cache.in_use.len() == cache.in_use.capacity() {
            cache.in_use.retain(|_, bake| bake.strong_count() > 0);
        }
        cache.in_use.insert(key, Rc::downgrade(&shared));
    });
    shared
}

pub fn started() -> i64 {
    STARTED.load(Ordering::Relaxed)
}

pub fn shut_down() {
    CACHE.take();
}
