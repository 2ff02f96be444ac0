//! Finds the cameras that look into a node's world: the game's, split screens and the editor's.

use godot::classes::Viewport;
use godot::prelude::*;
use timeworn_core::glam::Vec3;

use crate::engine::{self, to_vec3};

/// The engine keeps every viewport that is in the tree in this group.
const VIEWPORTS: &str = "_viewports";

/// Their global positions.
pub fn looking_at(node: &Gd<Node3D>) -> Vec<Vec3> {
    let (world, own) = (node.get_world_3d(), node.get_viewport());
    let all =
        engine::scene_tree().map(|tree| tree.get_nodes_in_group(VIEWPORTS)).unwrap_or_default();
    let others = all.iter_shared().filter_map(|node| node.try_cast::<Viewport>().ok());
    (own.clone().into_iter().chain(others.filter(|other| Some(other) != own.as_ref())))
        .filter_map(|viewport| {
            viewport.get_camera_3d().filter(|_| viewport.find_world_3d() == world)
        })
        .map(|camera| to_vec3(camera.get_camera_transform().origin))
        .collect()
}
