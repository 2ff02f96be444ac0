//! Growths, shared by every grower with the same model and settings.

use std::hash::BuildHasher;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};

use godot::prelude::*;
use rustc_hash::FxBuildHasher;
use timeworn_core::bake::Site;
use timeworn_core::glam::Affine3A;
use timeworn_core::store::Stored;
use timeworn_core::vine::mesh::Levels;
use timeworn_core::vine::schedule::FULLY_GROWN;
use timeworn_core::vine::{Footing, Growth, Settings, grow};

use super::bakes::SharedBake;
use super::cache::{self, Asset, Key};
use super::disk::Lookup;
use super::shared_textures;
use super::vine_meshes::VineMeshes;
use crate::jobs::Upload;

/// A larger growth, of about 20 MB, isn't kept for later.
const MOST_LEAVES_KEPT: usize = 40_000;

/// The building whose ruin a growth follows.
#[derive(Clone)]
pub struct Host {
    pub key: u128,
    pub site: Arc<Site>,
    /// From the growth's space to the building's bake.
    pub to_ruin: Affine3A,
    /// Its order, less a multiple of the number of growths.
    pub order: usize,
}

pub struct SharedGrowth {
    pub key: Key,
    pub work: Upload<(Arc<Growth>, Levels), Grown>,
}

pub struct Grown {
    pub growth: Arc<Growth>,
    pub meshes: VineMeshes,
}

static STARTED: AtomicI64 = AtomicI64::new(0);

impl Asset for SharedGrowth {
    fn kept() -> usize {
        8
    }

    fn is_large(&self) -> bool {
        let leaves = self
            .work
            .peek(|(growth, _)| growth.vines.leaves.len(), |grown| grown.growth.vines.leaves.len());
        leaves.and_then(Result::ok).is_some_and(|count| count > MOST_LEAVES_KEPT)
    }
}

impl SharedGrowth {
    /// The first call after the growth has ended uploads it.
    pub fn result(&self) -> Option<&Result<Grown, String>> {
        self.work.result(|(growth, levels)| {
            Ok(Grown { growth: growth.clone(), meshes: VineMeshes::upload(levels) })
        })
    }
}

impl Grown {
    pub fn info(&self) -> VarDictionary {
        let (vines, [near, far]) = (&self.growth.vines, &self.meshes.levels);
        vdict! {
            "nodes" => vines.stems_at(FULLY_GROWN).map(|nodes| nodes.len() as i64).sum::<i64>(),
            "leaves" => vines.leaves.len() as i64,
            "triangles" => near.triangles as i64,
            "far_triangles" => far.triangles as i64,
            "bytes" => (near.bytes + far.bytes) as i64,
        }
    }
}

pub fn key(bake: &SharedBake, settings: &Settings, host: Option<&Host>) -> Key {
    let host =
        host.map(|host| (host.key, host.to_ruin.to_cols_array().map(f32::to_bits), host.order));
    (bake.key.0, FxBuildHasher.hash_one((settings, host)))
}

/// A running or finished growth if there is any, or else a new one.
pub fn request(
    bake: &SharedBake,
    site: Arc<Site>,
    settings: Settings,
    host: Option<Host>,
) -> Rc<SharedGrowth> {
    let (key, model) = (key(bake, &settings, host.as_ref()), bake.model.clone());
    if let Some(shared) = cache::get(key) {
        return shared;
    }
    let lookup = Lookup::new(Growth::file_name(key), Some(&STARTED));
    let work = Upload::start(move || {
        shared_textures::prepare_leaf_picture();
        let footing = host.as_ref().map(|host| Footing {
            ruin: &host.site.ruin,
            to_ruin: host.to_ruin,
            order: host.order,
        });
        let grow = || grow(&model, &site, &settings, footing).map_err(|error| error.to_string());
        let growth = lookup.or_make(grow)?;
        let levels = Levels::of(&growth);
        Ok((growth, levels))
    });
    cache::add(key, SharedGrowth { key, work })
}

pub fn started() -> i64 {
    STARTED.load(Ordering::Relaxed)
}
