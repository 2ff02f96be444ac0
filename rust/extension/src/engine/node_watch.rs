//! Follows the nodes of the user's that are of some class, as they come into the tree.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use godot::prelude::*;

use super::connection::Connection;
use super::platform::lock;
use super::tree::{nodes_of_class, scene_tree};

pub struct NodeWatch {
    ids: Arc<Mutex<BTreeSet<InstanceId>>>,
    _added: Option<Connection>,
}

impl NodeWatch {
    /// `note` is called for each that is in the tree or comes later, and says whether to follow it.
    pub fn new<T: Inherits<Node>>(note: fn(Gd<T>) -> bool) -> NodeWatch {
        let ids = Arc::new(Mutex::new(BTreeSet::new()));
        let shared = ids.clone();
        let add = move |node: Gd<T>| {
            let id = node.instance_id();
            _ = note(node) && lock(&shared).insert(id);
        };
        nodes_of_class().into_iter().for_each(&add);
        let on_added = move |nodes: &[&Variant]| {
            let nodes = nodes.iter().filter_map(|node| node.try_to::<Gd<Node>>().ok());
            nodes.filter_map(|node| node.try_cast().ok()).for_each(&add);
        };
        let _added =
            scene_tree().map(|tree| Connection::with_arguments(&tree, "node_added", on_added));
        NodeWatch { ids, _added }
    }

    /// Up to `count` of those that still exist, in the order of their ids, from the one after `last`.
    pub fn after<T: GodotClass>(&self, last: Option<InstanceId>, count: usize) -> Vec<Gd<T>> {
        let mut ids = lock(&self.ids);
        let start = last.map_or(std::ops::Bound::Unbounded, std::ops::Bound::Excluded);
        let due: Vec<_> =
            ids.range((start, std::ops::Bound::Unbounded)).take(count).copied().collect();
        let alive = |id| Gd::try_from_instance_id(id).inspect_err(|_| _ = ids.remove(&id)).ok();
        due.into_iter().filter_map(alive).collect()
    }
}
