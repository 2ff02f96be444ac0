//! Gives a building that was duplicated or pasted a seed of its own.

use std::cell::RefCell;

use godot::classes::EditorInterface;
use godot::prelude::*;
use rustc_hash::FxHashSet;

use super::looks::new_seed;
use crate::engine;
use crate::nodes::AgedBuilding;
use crate::runtime::building::BuildingNode;

#[derive(Default)]
struct Arrivals {
    /// The nodes that entered the tree in this frame.
    nodes: FxHashSet<InstanceId>,
    /// The buildings that were in it before. Undo and reparenting bring them again.
    known: FxHashSet<InstanceId>,
}

thread_local! {
    static ARRIVALS: RefCell<Arrivals> = RefCell::default();
}

pub fn note_added(node: &Gd<Node>) {
    // The editor's own controls come and go all the time.
    if node.is_class("AgedBuilding")
        || node.get_parent().is_some_and(|parent| parent.is_class("SubViewport"))
    {
        ARRIVALS.with_borrow_mut(|arrivals| {
            if arrivals.nodes.is_empty() {
                engine::defer(reseed_copies);
            }
            arrivals.nodes.insert(node.instance_id());
        });
    }
}

fn reseed_copies() {
    let Some(root) = EditorInterface::singleton().get_edited_scene_root() else {
        return ARRIVALS.with_borrow_mut(|arrivals| arrivals.nodes.clear());
    };
    let new: FxHashSet<_> = ARRIVALS.with_borrow_mut(|Arrivals { nodes, known }| {
        known.retain(|id| id.lookup_validity());
        let was_opened = nodes.contains(&root.instance_id());
        nodes.drain().filter(|&id| known.insert(id) && !was_opened).collect()
    });
    if new.is_empty() {
        return;
    }
    let all = engine::at_and_below::<AgedBuilding>(&root);
    for building in all.iter().filter(|own| new.contains(&own.instance_id())) {
        let numbers = building.bind().numbers();
        let is_copy =
            all.iter().any(|other| other != building && other.bind().numbers() == numbers);
        let look = building.bind().look().filter(|look| look.get_path().is_empty());
        if let Some(mut look) =
            look.filter(|_| is_copy && building.get_owner().as_ref() == Some(&root))
        {
            look.set("seed", &new_seed(numbers.seed).to_variant());
        }
    }
}
