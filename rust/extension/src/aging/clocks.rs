//! Whether it is night, by the `TimewornWorld` nodes in the tree.

use std::sync::{Mutex, MutexGuard, PoisonError};

use godot::prelude::*;

use super::watcher;
use crate::draw::shared_textures;
use crate::engine;

struct Clock {
    node: InstanceId,
    /// The `World3D` that it is in.
    world: Option<InstanceId>,
    night: bool,
}

/// In the order that they entered the tree.
static CLOCKS: Mutex<Vec<Clock>> = Mutex::new(Vec::new());

pub fn set(node: &Gd<Node>, night: bool) {
    let clock = Clock { node: node.instance_id(), world: world_of(node), night };
    let mut clocks = clocks();
    match clocks.iter_mut().find(|known| known.node == clock.node) {
        Some(known) if known.night == night => return,
        Some(known) => *known = clock,
        None => clocks.push(clock),
    }
    drop(clocks);
    announce();
}

pub fn remove(node: &Gd<Node>) {
    clocks().retain(|clock| clock.node != node.instance_id());
    announce();
}

/// By the last clock in the node's own 3D world, or else in the main window's.
pub fn is_night_at(node: &Gd<Node3D>) -> bool {
    let clocks = clocks();
    let night_in =
        |world| clocks.iter().rfind(|clock| clock.world == world).map(|clock| clock.night);
    let main_world = || world_of(&engine::scene_tree()?.get_root()?.upcast());
    clocks.iter().any(|clock| clock.night)
        && night_in(world_of(&node.clone().upcast())).or_else(|| night_in(main_world()))
            == Some(true)
}

fn announce() {
    shared_textures::set_night(clocks().last().is_some_and(|clock| clock.night));
    watcher::restyle_all();
}

fn world_of(node: &Gd<Node>) -> Option<InstanceId> {
    Some(node.get_viewport()?.find_world_3d()?.instance_id())
}

fn clocks() -> MutexGuard<'static, Vec<Clock>> {
    CLOCKS.lock().unwrap_or_else(PoisonError::into_inner)
}
