//! Growths, shared by every grower with the same model and settings.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};

use godot::prelude::*;
use timeworn_core::bake::Site;
use timeworn_core::glam::Affine3A;
use timeworn_core::key::key_of;
use timeworn_core::math::Bounds;
use timeworn_core::model::Placed;
use timeworn_core::store::Stored;
use timeworn_core::vine::mesh::VineBuffers;
use timeworn_core::vine::schedule::FULLY_GROWN;
use timeworn_core::vine::{Footing, Growth, Settings, grow};

use super::bakes::SharedBake;
use super::cache::{self, Asset, Key};
use super::disk;
use super::meshes::{ModelMesh, PackedMesh};
use super::pictures::LEAVES;
use crate::jobs::{Job, Pace, Pool, Staged, Work, WorkError};

/// A larger growth, of about 20 MB, isn't kept for later.
const MOST_LEAVES_KEPT: usize = 40_000;

/// The building whose ruin a growth follows.
#[derive(Clone)]
pub struct HostRuin {
    pub key: u128,
    pub site: Arc<Site>,
    /// From the growth's space to the building's bake.
    pub to_ruin: Affine3A,
    /// Its order, less a multiple of the number of growths.
    pub order: usize,
}

type Buffered = (Arc<Growth>, Arc<VineBuffers>);

pub struct SharedGrowth {
    pub key: Key,
    /// Dropped with its buffers once they are uploaded.
    job: RefCell<Option<Job<Buffered>>>,
    packed: Staged<[PackedMesh; 2]>,
    host_top: f32,
    grown: OnceCell<Result<Grown, WorkError>>,
}

pub struct Grown {
    pub growth: Arc<Growth>,
    /// Near and far. One has no surface if nothing is drawn at that distance.
    pub meshes: [ModelMesh; 2],
    /// Of both, so that they hand over at one distance.
    pub bounds: Bounds,
    /// The height of the highest point of what it grew on.
    pub host_top: f32,
}

static STARTED: AtomicI64 = AtomicI64::new(0);

impl Asset for SharedGrowth {
    fn kept() -> usize {
        8
    }

    fn is_large(&self) -> bool {
        self.grown().is_some_and(|grown| grown.growth.vines.leaves.len() > MOST_LEAVES_KEPT)
    }
}

impl SharedGrowth {
    /// `None` if it failed, or until it is finished.
    pub fn grown(&self) -> Option<&Grown> {
        self.grown.get()?.as_ref().ok()
    }

    fn upload(&self, (growth, buffers): &Buffered, pace: Pace) -> Option<Result<Grown, WorkError>> {
        let (bounds, buffers) = (buffers.bounds, buffers.clone());
        let pack = move || buffers.levels.each_ref().map(|level| PackedMesh::of(level.iter()));
        let meshes = self.packed.take(pace, pack)?.map(|packed| packed.map(PackedMesh::upload));
        Some(meshes.map(|meshes| Grown {
            growth: growth.clone(),
            meshes,
            bounds,
            host_top: self.host_top,
        }))
    }

    pub fn error(&self) -> Option<&WorkError> {
        self.grown.get()?.as_ref().err()
    }
}

impl Work for SharedGrowth {
    fn is_running(&self) -> bool {
        self.job.borrow().as_ref().is_some_and(Job::is_running) || self.packed.is_running()
    }

    fn finish(&self, pace: Pace) -> bool {
        let mut job = self.job.borrow_mut();
        let result = job.as_ref().filter(|job| job.finish(pace)).and_then(Job::get);
        let grown = result.and_then(|result| {
            result.map(|made| self.upload(made, pace)).unwrap_or_else(|why| Some(Err(why)))
        });
        if let Some(grown) = grown {
            _ = self.grown.set(grown);
            // Giving large buffers back to the system takes milliseconds too.
            let buffers = job.take();
            Pool::Engine.spawn(move || drop(buffers));
        }
        self.grown.get().is_some()
    }
}

impl Grown {
    pub fn info(&self) -> VarDictionary {
        let (vines, [near, far]) = (&self.growth.vines, &self.meshes);
        vdict! {
            "nodes" => vines.stems_at(FULLY_GROWN).map(|nodes| nodes.len() as i64).sum::<i64>(),
            "leaves" => vines.leaves.len() as i64,
            "triangles" => near.triangles[0] as i64,
            "far_triangles" => far.triangles[0] as i64,
            "bytes" => (near.bytes + far.bytes) as i64,
        }
    }
}

pub fn key(bake: &SharedBake, settings: &Settings, host: Option<&HostRuin>) -> Key {
    let host =
        host.map(|host| (host.key, host.to_ruin.to_cols_array().map(f32::to_bits), host.order));
    (bake.key.0, key_of((settings, host)) as u64)
}

/// A running or finished growth if there is any, or else a new one.
pub fn request(
    bake: &SharedBake,
    site: Arc<Site>,
    settings: Settings,
    host: Option<HostRuin>,
) -> Rc<SharedGrowth> {
    let (key, model) = (key(bake, &settings, host.as_ref()), bake.model.clone());
    if let Some(shared) = cache::get(key) {
        return shared;
    }
    let (lookup, pool) = disk::look_up(Growth::file_name(key), &STARTED);
    let job = Job::start(pool, move || {
        let footing = host.as_ref().map(|host| Footing {
            ruin: &host.site.ruin,
            to_ruin: host.to_ruin,
            order: host.order,
        });
        let make = || lookup.or_make(|| grow(&model, &site, &settings, footing));
        let growth = rayon::join(make, || LEAVES.prepare()).0?;
        let buffers = Arc::new(VineBuffers::of(&growth));
        Ok((growth, buffers))
    });
    cache::add(
        key,
        SharedGrowth {
            key,
            job: Some(job).into(),
            packed: Staged::default(),
            host_top: Placed::bounds_of(bake.model.pieces.iter().map(|piece| &piece.placed)).max.y,
            grown: OnceCell::new(),
        },
    )
}

pub fn started() -> i64 {
    STARTED.load(Ordering::Relaxed)
}
