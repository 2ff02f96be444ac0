//! Keeps what exists only in the rendering server on a node that physics interpolation moves.

use std::cell::RefCell;
use std::collections::BTreeSet;

use godot::classes::{Engine, RenderingServer};
use godot::prelude::*;
use timeworn_core::glam::Affine3A;

use super::scheduler;
use crate::engine::{self, Connection, to_affine};

thread_local! {
    /// The nodes that must be shown again before the next frame is drawn.
    static MOVING: RefCell<(BTreeSet<InstanceId>, Option<Connection>)> = RefCell::default();
}

/// What takes `node` from its global place to where it is drawn. While that may change, `follower` is shown
/// again before each frame.
pub fn drawn_offset(node: &Gd<Node3D>, follower: InstanceId) -> Affine3A {
    if !node.is_inside_tree()
        || !engine::scene_tree().is_some_and(|tree| tree.is_physics_interpolation_enabled())
    {
        return Affine3A::IDENTITY;
    }
    let (place, drawn) =
        (node.get_global_transform(), node.clone().get_global_transform_interpolated());
    if place != drawn || Engine::singleton().is_in_physics_frame() {
        MOVING.with_borrow_mut(|(moving, connection)| {
            let connect = || Connection::new(&RenderingServer::singleton(), "frame_pre_draw", show);
            connection.get_or_insert_with(connect);
            moving.insert(follower);
        });
    }
    let offset = to_affine(drawn) * to_affine(place).inverse();
    if place != drawn && offset.is_finite() { offset } else { Affine3A::IDENTITY }
}

pub fn shut_down() {
    MOVING.take();
}

pub fn is_moving(follower: InstanceId) -> bool {
    MOVING.with_borrow(|(moving, _)| moving.contains(&follower))
}

fn show() {
    let moving = MOVING.with_borrow_mut(|(moving, _)| std::mem::take(moving));
    moving.into_iter().for_each(scheduler::show_look);
}
