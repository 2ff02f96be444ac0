//! The collision of pergola posts, kept in the physics server alone.

use godot::classes::{BoxShape3D, PhysicsServer3D, StaticBody3D};
use godot::prelude::*;
use timeworn_core::glam::Affine3A;
use timeworn_core::math::axis_lengths;

use super::section::BodySettings;
use crate::engine::{self, PhysicsRid, to_transform, to_vector3};

pub struct Posts {
    /// Before its shapes, so that it is freed first.
    pub body: PhysicsRid,
    shapes: Vec<(Gd<BoxShape3D>, Transform3D)>,
    made_for: (BodySettings, Vec<Affine3A>),
}

impl Posts {
    /// Each of `posts` takes a cube of side 1 to a post, in global space.
    pub fn update(known: &mut Option<Posts>, settings: BodySettings, posts: Vec<Affine3A>) {
        let made_for = (settings, posts);
        if known.as_ref().is_some_and(|known| known.made_for == made_for) {
            return;
        }
        *known = (!made_for.1.is_empty()).then(|| {
            let (mut server, body) =
                (PhysicsServer3D::singleton(), PhysicsRid::static_body(settings.owner));
            let add = |post: &Affine3A| {
                let (size, mut shape) = (axis_lengths(post.matrix3), BoxShape3D::new_gd());
                let place = to_transform(*post * Affine3A::from_scale(1.0 / size));
                shape.set_size(to_vector3(size));
                server.body_add_shape_ex(body.0, shape.get_rid()).transform(place).done();
                (shape, place)
            };
            let shapes = made_for.1.iter().map(add).collect();
            server.body_set_collision_layer(body.0, settings.layer);
            server.body_set_space(body.0, settings.space);
            Posts { body, shapes, made_for }
        });
    }

    /// As a new node, in global space.
    pub fn to_node(&self) -> Gd<StaticBody3D> {
        let shapes = self.shapes.iter().map(|(shape, place)| (shape.clone().upcast(), *place));
        engine::static_body("Posts", self.made_for.0.layer, shapes)
    }
}
