//! The weather, by the `TimewornWorld` nodes in the tree.
//!
//! # Method
//!
//! | Step | Method | Why |
//! |---|---|---|
//! | Rain and snow | Each `TimewornWorld` has an address in the table of looks | Animating them touches no material |
//! | Shelter | While either is on, the standing parts round the camera are drawn from above into 512² cells of 25 cm, in that table, when any has changed | One map serves holes, kits, plants and grounds, with no further sampler |
//! | Soot | Plumes are drawn over the windows into the bake's volume, four slices to a texel | The shader can't search for windows |

use std::collections::BTreeSet;
use std::sync::Mutex;

use godot::prelude::*;

use crate::assets::looks;
use crate::engine::{self, lock};
use crate::jobs::scheduler;
use crate::render::Weather;

struct WeatherNode {
    node: InstanceId,
    /// The `World3D` that it is in.
    world: Option<InstanceId>,
    weather: Weather,
    /// As shaders read its rain and snow.
    words: [u32; 2],
}

/// In the order that they entered the tree.
static NODES: Mutex<Vec<WeatherNode>> = Mutex::new(Vec::new());

/// The nodes that have shown the wind since it last changed. No others are told when it does.
static IN_WIND: Mutex<BTreeSet<InstanceId>> = Mutex::new(BTreeSet::new());

pub fn set(node: &Gd<Node>, weather: Weather, words: [u32; 2]) {
    let own = WeatherNode { node: node.instance_id(), world: world_of(node), weather, words };
    let mut nodes = lock(&NODES);
    let last = match nodes.iter_mut().find(|known| known.node == own.node) {
        Some(known) => Some(std::mem::replace(known, own).weather),
        None => {
            nodes.push(own);
            None
        }
    };
    drop(nodes);
    write_last();
    if last.is_none_or(|last| last.night != weather.night) {
        scheduler::show_all_looks();
    } else if last.is_some_and(|last| last.wind != weather.wind) {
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
    write_last();
    scheduler::show_all_looks();
}

/// By the last `TimewornWorld` in the node's own 3D world, or else in the main window's.
pub fn weather_at(node: &Gd<Node3D>) -> Weather {
    let nodes = lock(&NODES);
    if nodes.is_empty() {
        return Weather::NONE;
    }
    let weather_in =
        |world| nodes.iter().rfind(|node| node.world == world).map(|node| node.weather);
    let main_world = || world_of(&engine::scene_tree()?.get_root()?.upcast());
    let own = weather_in(world_of(&node.clone().upcast()));
    own.or_else(|| weather_in(main_world())).unwrap_or(Weather::NONE)
}

/// For the meshes that the user manages.
fn write_last() {
    let last = lock(&NODES).last().map(|node| (node.weather.night, node.words));
    let (is_night, [first, second]) = last.unwrap_or_default();
    let words = [f32::from(is_night), f32::from_bits(first), f32::from_bits(second), 0.0];
    looks::edit_table(|table| table.write(0, words));
}

fn world_of(node: &Gd<Node>) -> Option<InstanceId> {
    Some(node.get_viewport()?.find_world_3d()?.instance_id())
}
