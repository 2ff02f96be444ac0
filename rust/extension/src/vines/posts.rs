//! The collision of pergola posts, kept in the physics server alone.

use godot::classes::PhysicsServer3D;
use godot::classes::physics_server_3d::BodyMode;
use godot::prelude::*;
use timeworn_core::glam::Affine3A;
use timeworn_core::math::axis_lengths;

use crate::engine::{to_transform, to_vector3};

#[derive(PartialEq)]
pub struct Layout {
    pub space: Rid,
    pub layer: u32,
    /// Each takes a cube of side 1 to a post, in global space.
    pub posts: Vec<Affine3A>,
}

pub struct Posts {
    pub layout: Layout,
    /// The body, then its shapes.
    rids: Vec<Rid>,
}

impl Posts {
    /// Rays and contacts report `owner` as the collider.
    pub fn new(owner: InstanceId, layout: Layout) -> Posts {
        let mut server = PhysicsServer3D::singleton();
        let body = server.body_create();
        server.body_set_mode(body, BodyMode::STATIC);
        server.body_attach_object_instance_id(body, owner.to_i64() as u64);
        server.body_set_collision_layer(body, layout.layer);
        let mut rids = vec![body];
        for post in &layout.posts {
            let size = axis_lengths(post.matrix3);
            let shape = server.box_shape_create();
            server.shape_set_data(shape, &to_vector3(size / 2.0).to_variant());
            let place = to_transform(*post * Affine3A::from_scale(1.0 / size));
            server.body_add_shape_ex(body, shape).transform(place).done();
            rids.push(shape);
        }
        server.body_set_space(body, layout.space);
        Posts { layout, rids }
    }
}

impl Drop for Posts {
    fn drop(&mut self) {
        self.rids.iter().for_each(|&rid| PhysicsServer3D::singleton().free_rid(rid));
    }
}
