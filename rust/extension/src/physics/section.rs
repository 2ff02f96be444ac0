//! One of the static bodies that a building's parts are shared out among.
//!
//! Both engines go through all of a body's shapes when one is switched, so a large building has several. A ray
//! reports a shape's index as the part, so each body starts with a disabled shape for every earlier part.

use godot::classes::PhysicsServer3D;
use godot::classes::physics_server_3d::BodyState;
use godot::prelude::*;
use timeworn_core::glam::Affine3A;

use crate::engine::{self, PhysicsRid, to_transform};

#[derive(Clone, Copy, PartialEq)]
pub struct BodySettings {
    /// What rays and contacts report as the collider. They report a part's number as the shape.
    pub owner: InstanceId,
    pub space: Rid,
    pub layer: u32,
}

pub struct Section {
    pub body: PhysicsRid,
    /// How many shapes it has.
    pub count: usize,
    /// `None` while it must be placed again.
    pub placed: Option<(BodySettings, Affine3A)>,
}

impl Section {
    pub fn new(owner: InstanceId) -> Section {
        Section { body: PhysicsRid::static_body(owner), count: 0, placed: None }
    }

    pub fn place(&mut self, settings: BodySettings, place: Affine3A) {
        let (mut server, last) =
            (PhysicsServer3D::singleton(), self.placed.replace((settings, place)));
        if last != Some((settings, place)) {
            server.body_set_collision_layer(self.body.0, settings.layer);
            server.body_set_state(
                self.body.0,
                BodyState::TRANSFORM,
                &to_transform(place).to_variant(),
            );
            if last.is_none_or(|(last, _)| last.space != settings.space) {
                server.body_set_space(self.body.0, settings.space);
            }
        }
    }

    /// Jolt builds a body's compound again for each change to its shapes while it is in a space.
    pub fn leave_space_on_jolt(&mut self) {
        if engine::is_jolt() && self.placed.take().is_some() {
            PhysicsServer3D::singleton().body_set_space(self.body.0, Rid::Invalid);
        }
    }

    pub fn add(&mut self, shape: Rid, is_on: bool) {
        PhysicsServer3D::singleton().body_add_shape_ex(self.body.0, shape).disabled(!is_on).done();
        self.count += 1;
    }

    pub fn truncate(&mut self, count: usize) {
        while self.count > count {
            self.count -= 1;
            PhysicsServer3D::singleton().body_remove_shape(self.body.0, self.count as i32);
        }
    }
}

impl Drop for Section {
    /// Godot Physics would take the shapes off from the front, and move all the others each time.
    fn drop(&mut self) {
        if !engine::is_jolt() {
            self.truncate(0);
        }
    }
}
