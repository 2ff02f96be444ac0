//! The collision of pergola posts, kept in the physics server alone.

use godot::classes::physics_server_3d::BodyMode;
use godot::classes::{BoxShape3D, PhysicsServer3D, StaticBody3D};
use godot::prelude::*;
use timeworn_core::glam::Affine3A;
use timeworn_core::math::axis_lengths;

use crate::engine::{self, to_transform, to_vector3};

#[derive(PartialEq)]
pub struct PostLayout {
    pub space: Rid,
    pub layer: u32,
    /// Each takes a cube of side 1 to a post, in global space.
    pub posts: Vec<Affine3A>,
}

pub struct Posts {
    pub layout: PostLayout,
    /// The body, then its shapes.
    rids: Vec<Rid>,
}

impl PostLayout {
    /// As a new node, in global space.
    pub fn to_node(&self) -> Gd<StaticBody3D> {
        let shapes = self.boxes().map(|(size, place)| {
            let mut shape = BoxShape3D::new_gd();
            shape.set_size(size);
            (shape.upcast(), place)
        });
        engine::static_body("Posts", self.layer, shapes)
    }

    fn boxes(&self) -> impl Iterator<Item = (Vector3, Transform3D)> {
        self.posts.iter().map(|post| {
            let size = axis_lengths(post.matrix3);
            (to_vector3(size), to_transform(*post * Affine3A::from_scale(1.0 / size)))
        })
    }
}

impl Posts {
    /// Rays and contacts report `owner` as the collider.
    pub fn new(owner: InstanceId, layout: PostLayout) -> Posts {
        let mut server = PhysicsServer3D::singleton();
        let body = server.body_create();
        server.body_set_mode(body, BodyMode::STATIC);
        server.body_attach_object_instance_id(body, owner.to_i64() as u64);
        server.body_set_collision_layer(body, layout.layer);
        let mut rids = vec![body];
        for (size, place) in layout.boxes() {
            let shape = server.box_shape_create();
            server.shape_set_data(shape, &(size / 2.0).to_variant());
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
