//! The nodes in the tree that grass has to do with, so that no grower has to search for them.

use std::collections::BTreeSet;
use std::marker::PhantomData;
use std::sync::Mutex;

use godot::prelude::*;

use crate::aging::watcher;
use crate::classes::{AgedBuilding, BuildingBatch, GrassActor, GrassGrower, GrassKeepOut};
use crate::engine::lock;

pub struct Roll<T>(Mutex<BTreeSet<InstanceId>>, PhantomData<fn() -> T>);

pub static GROWERS: Roll<GrassGrower> = Roll::new();
pub static BUILDINGS: Roll<AgedBuilding> = Roll::new();
pub static BATCHES: Roll<BuildingBatch> = Roll::new();
pub static KEEP_OUTS: Roll<GrassKeepOut> = Roll::new();
pub static ACTORS: Roll<GrassActor> = Roll::new();

impl<T: Inherits<Node3D>> Roll<T> {
    const fn new() -> Self {
        Roll(Mutex::new(BTreeSet::new()), PhantomData)
    }

    pub fn set(&self, node: InstanceId, is_present: bool) {
        let mut all = lock(&self.0);
        _ = if is_present { all.insert(node) } else { all.remove(&node) };
    }

    /// Those that are visible, in the world of `node`.
    pub fn beside(&self, node: &Gd<Node3D>) -> Vec<Gd<T>> {
        let world = |node: &Gd<Node3D>| node.get_viewport().and_then(|it| it.find_world_3d());
        let (all, own) = (lock(&self.0).clone(), world(node));
        let is_beside = |other: &Gd<T>| {
            let other = other.clone().upcast::<Node3D>();
            other.is_visible_in_tree() && world(&other) == own
        };
        all.into_iter()
            .filter_map(|id| Gd::try_from_instance_id(id).ok())
            .filter(is_beside)
            .collect()
    }
}

/// For when something that grass keeps out of has come, gone or changed its shape.
pub fn wake_growers() {
    lock(&GROWERS.0).iter().copied().for_each(watcher::wake);
}
