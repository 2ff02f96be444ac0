//! The night and the wind, by the `TimewornWorld` nodes in the tree.

use std::sync::Mutex;

use godot::prelude::*;

use super::watcher;
use crate::draw::shared_textures;
use crate::engine::{self, lock};

/// Without a `TimewornWorld` it is day, and still.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Weather {
    pub night: bool,
    /// Its direction times its strength.
    pub wind: Vector3,
}

struct Clock {
    node: InstanceId,
    /// The `World3D` that it is in.
    world: Option<InstanceId>,
    weather: Weather,
}

/// In the order that they entered the tree.
static CLOCKS: Mutex<Vec<Clock>> = Mutex::new(Vec::new());

pub fn set(node: &Gd<Node>, weather: Weather) {
    let clock = Clock { node: node.instance_id(), world: world_of(node), weather };
    let mut clocks = lock(&CLOCKS);
    match clocks.iter_mut().find(|known| known.node == clock.node) {
        Some(known) if known.weather == weather => return,
        Some(known) => *known = clock,
        None => clocks.push(clock),
    }
    drop(clocks);
    announce();
}

pub fn remove(node: &Gd<Node>) {
    lock(&CLOCKS).retain(|clock| clock.node != node.instance_id());
    announce();
}

/// By the last clock in the node's own 3D world, or else in the main window's.
pub fn weather_at(node: &Gd<Node3D>) -> Weather {
    let clocks = lock(&CLOCKS);
    if clocks.iter().all(|clock| clock.weather == Weather::default()) {
        return Weather::default();
    }
    let weather_in =
        |world| clocks.iter().rfind(|clock| clock.world == world).map(|clock| clock.weather);
    let main_world = || world_of(&engine::scene_tree()?.get_root()?.upcast());
    let own = weather_in(world_of(&node.clone().upcast()));
    own.or_else(|| weather_in(main_world())).unwrap_or_default()
}

fn announce() {
    shared_textures::set_night(lock(&CLOCKS).last().is_some_and(|clock| clock.weather.night));
    watcher::restyle_all();
}

fn world_of(node: &Gd<Node>) -> Option<InstanceId> {
    Some(node.get_viewport()?.find_world_3d()?.instance_id())
}
