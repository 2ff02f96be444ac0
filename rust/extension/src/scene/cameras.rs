//! Finds the cameras that look into a node's world: the game's, split screens and the editor's.

use godot::classes::{Camera3D, SubViewportContainer, Viewport};
use godot::prelude::*;

use crate::engine;

/// The engine keeps every viewport that is in the tree in this group.
const VIEWPORTS: &str = "_viewports";

/// That of the node's own viewport comes first.
pub fn cameras_on<T: Inherits<Node>>(node: &Gd<T>) -> Vec<Gd<Camera3D>> {
    let own = node.upcast_ref().get_viewport();
    let world = own.as_ref().and_then(|view| view.find_world_3d());
    let all =
        engine::scene_tree().map(|tree| tree.get_nodes_in_group(VIEWPORTS)).unwrap_or_default();
    let others = all.iter_shared().filter_map(|node| node.try_cast::<Viewport>().ok());
    (own.clone().into_iter().chain(others.filter(|other| Some(other) != own.as_ref())))
        .filter_map(|viewport| {
            let is_on = |_: &Gd<Camera3D>| viewport.find_world_3d() == world && is_shown(&viewport);
            viewport.get_camera_3d().filter(is_on)
        })
        .collect()
}

/// The editor has four views, and hides those that its layout doesn't use.
fn is_shown(viewport: &Gd<Viewport>) -> bool {
    let frame =
        viewport.get_parent().and_then(|parent| parent.try_cast::<SubViewportContainer>().ok());
    !engine::is_editor() || frame.is_none_or(|frame| frame.is_visible_in_tree())
}
