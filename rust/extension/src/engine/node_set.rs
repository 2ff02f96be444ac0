//! The nodes in the tree that have one trait, so that no one has to search for them.

use std::collections::BTreeSet;
use std::marker::PhantomData;
use std::sync::Mutex;

use godot::prelude::*;

use super::platform::lock;

pub struct NodeSet<D: ?Sized>(Mutex<BTreeSet<InstanceId>>, PhantomData<fn(&D)>);

impl<D: ?Sized + 'static> NodeSet<D> {
    pub const fn new() -> Self {
        NodeSet(Mutex::new(BTreeSet::new()), PhantomData)
    }

    pub fn set(&self, node: InstanceId, is_present: bool) {
        let mut all = lock(&self.0);
        _ = if is_present { all.insert(node) } else { all.remove(&node) };
    }

    pub fn ids(&self) -> BTreeSet<InstanceId> {
        lock(&self.0).clone()
    }

    /// Those that are visible, in the world of `node`.
    pub fn beside<T: Inherits<Node>>(&self, node: &Gd<T>) -> Vec<DynGd<Node3D, D>> {
        let world = |node: &Node| node.get_viewport().and_then(|view| view.find_world_3d());
        let own = world(node.upcast_ref());
        (self.ids().into_iter())
            .filter_map(|id| Gd::<Node3D>::try_from_instance_id(id).ok())
            .filter(|other| other.is_visible_in_tree() && world(other) == own)
            .filter_map(|other| other.try_dynify().ok())
            .collect()
    }
}
