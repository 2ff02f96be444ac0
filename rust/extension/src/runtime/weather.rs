//! The night and the wind, by the `TimewornWorld` nodes in the tree.

use std::collections::BTreeSet;
use std::sync::Mutex;

use godot::prelude::*;

use crate::assets::looks;
use crate::engine::{self, lock};
use crate::jobs::scheduler;

/// Without a `TimewornWorld` it is day, and still.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Weather {
    pub night: bool,
    /// Its direction times its strength.
    pub wind: Vector3,
}

struct WeatherNode {
    node: InstanceId,
    /// The `World3D` that it is in.
    world: Option<InstanceId>,
    weather: Weather,
}

/// In the order that they entered the tree.
static NODES: Mutex<Vec<WeatherNode>> = Mutex::new(Vec::new());

/// The nodes that have shown the wind since it last changed. No others are told when it does.
static IN_WIND: Mutex<BTreeSet<InstanceId>> = Mutex::new(BTreeSet::new());

pub fn set(node: &Gd<Node>, weather: Weather) {
    let own = WeatherNode { node: node.instance_id(), world: world_of(node), weather };
    let mut nodes = lock(&NODES);
    let last = match nodes.iter_mut().find(|known| known.node == own.node) {
        Some(known) => Some(std::mem::replace(known, own).weather),
        None => {
            nodes.push(own);
            None
        }
    };
    drop(nodes);
    if last.is_none_or(|last| last.night != weather.night) {
        announce();
    } else if last != Some(weather) {
        let in_wind = std::mem::take(&mut *lock(&IN_WIND));
        in_wind.into_iter().for_each(scheduler::show_look);
    }
}

/// Has the node shown again at the next change of the wind.
pub fn follow_wind(node: InstanceId) {
    let mut in_wind = lock(&IN_WIND);
    if in_wind.insert(node) && in_wind.len().is_power_of_two() {
        in_wind.retain(|node| node.lookup_validity());
    }
}

pub fn remove(node: &Gd<Node>) {
    lock(&NODES).retain(|known| known.node != node.instance_id());
    announce();
}

/// By the last `TimewornWorld` in the node's own 3D world, or else in the main window's.
pub fn weather_at(node: &Gd<Node3D>) -> Weather {
    let nodes = lock(&NODES);
    if nodes.iter().all(|node| node.weather == Weather::default()) {
        return Weather::default();
    }
    let weather_in =
        |world| nodes.iter().rfind(|node| node.world == world).map(|node| node.weather);
    let main_world = || world_of(&engine::scene_tree()?.get_root()?.upcast());
    let own = weather_in(world_of(&node.clone().upcast()));
    own.or_else(|| weather_in(main_world())).unwrap_or_default()
}

fn announce() {
    let is_night = lock(&NODES).last().is_some_and(|node| node.weather.night);
    looks::edit_table(|table| table.set_night(is_night));
    scheduler::show_all_looks();
}

fn world_of(node: &Gd<Node>) -> Option<InstanceId> {
    Some(node.get_viewport()?.find_world_3d()?.instance_id())
}
