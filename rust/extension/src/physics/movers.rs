//! Finds the user's bodies that can run into something.

use std::cell::RefCell;

use godot::classes::GeometryInstance3D;
use godot::classes::physics_server_3d::BodyState;
use godot::classes::{PhysicsBody3D, PhysicsServer3D};
use godot::prelude::*;
use timeworn_core::glam::Vec3;
use timeworn_core::math::Bounds;

use super::section::BodySettings;
use crate::engine::{self, to_bounds};
use crate::engine::{NodeWatch, to_vec3};

thread_local! {
    static BODIES: RefCell<Option<NodeWatch>> = RefCell::default();
}

/// The global position and the velocity of each that would collide with such a body.
pub fn moving_bodies(settings: BodySettings) -> Vec<(Vec3, Vec3)> {
    let bodies = BODIES.with_borrow_mut(|watch| {
        let watch = watch.get_or_insert_with(|| NodeWatch::new(is_mover));
        watch.after::<PhysicsBody3D>(None, usize::MAX)
    });
    let server = PhysicsServer3D::singleton();
    let collides = |body: &Gd<PhysicsBody3D>| {
        body.get_collision_mask() & settings.layer != 0
            && body.is_inside_tree()
            && server.body_get_space(body.get_rid()) == settings.space
    };
    let motion = |body: Gd<PhysicsBody3D>| {
        let velocity = server.body_get_state(body.get_rid(), BodyState::LINEAR_VELOCITY);
        let [position, velocity] =
            [body.get_global_position(), velocity.try_to().ok()?].map(to_vec3);
        (position + velocity).is_finite().then_some((position, velocity))
    };
    bodies.into_iter().filter(collides).filter_map(motion).collect()
}

/// Whether any is within `reach` of the meshes below a node, or will be in a second.
pub fn is_approached(node: &Gd<Node3D>, settings: BodySettings, reach: f32) -> bool {
    let bounds = std::cell::LazyCell::new(|| {
        let meshes = engine::below::<GeometryInstance3D>(&node.clone().upcast());
        let boxes =
            meshes.iter().map(|mesh| to_bounds(mesh.get_global_transform() * mesh.get_aabb()));
        Bounds::of(boxes.flat_map(|own| [own.min, own.max]))
    });
    let mut bodies = moving_bodies(settings).into_iter();
    bodies.any(|(position, velocity)| bounds.grown(reach + velocity.length()).contains(position))
}

pub fn shut_down() {
    BODIES.take();
}

fn is_mover(body: Gd<PhysicsBody3D>) -> bool {
    !body.is_class("StaticBody3D") || body.is_class("AnimatableBody3D")
}
