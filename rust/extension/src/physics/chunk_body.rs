//! A falling chunk as a rigid body, kept in the physics server alone.

use godot::classes::PhysicsServer3D;
use godot::classes::physics_server_3d::{BodyParameter, BodyState};
use godot::prelude::*;
use timeworn_core::damage::Hull;
use timeworn_core::glam::{Affine3A, Vec3};

use super::BodySettings;
use crate::engine::{PhysicsRid, to_affine, to_points, to_transform, to_vector3};

const CONTACTS: i32 = 6;
/// A chunk strikes nothing at under this share of its own radius a second.
const LEAST_SPEED: f32 = 0.7;

pub struct ChunkBody {
    /// Before its shape, so that it is freed first.
    body: PhysicsRid,
    _shape: PhysicsRid,
    owner: InstanceId,
    start: Vec3,
    radius: f32,
    mass: f32,
    /// Before the last step.
    velocity: Vector3,
    struck: Vec<InstanceId>,
}

impl ChunkBody {
    /// `to_global` leads from the hull's meters.
    pub fn new(hull: &Hull, to_global: Affine3A, settings: BodySettings) -> ChunkBody {
        let mut server = PhysicsServer3D::singleton();
        let (body, shape) = (server.body_create(), server.convex_polygon_shape_create());
        let points = || hull.points.iter().map(|&point| to_global.transform_vector3(point));
        let (start, velocity) = (
            to_global.transform_point3(hull.center),
            to_vector3(to_global.transform_vector3(hull.velocity)),
        );
        server.shape_set_data(shape, &to_points(points()).to_variant());
        server.body_add_shape(body, shape);
        server.body_attach_object_instance_id(body, settings.owner.to_i64() as u64);
        server.body_set_collision_layer(body, settings.layer);
        server.body_set_collision_mask(body, u32::MAX);
        server.body_set_param(body, BodyParameter::MASS, &hull.mass.to_variant());
        server.body_set_max_contacts_reported(body, CONTACTS);
        server.body_set_state(
            body,
            BodyState::TRANSFORM,
            &to_transform(Affine3A::from_translation(start)).to_variant(),
        );
        server.body_set_space(body, settings.space);
        server.body_set_state(body, BodyState::LINEAR_VELOCITY, &velocity.to_variant());
        let radius = points().map(Vec3::length).fold(0.0, f32::max);
        ChunkBody {
            body: PhysicsRid(body),
            _shape: PhysicsRid(shape),
            owner: settings.owner,
            start,
            radius,
            mass: hull.mass,
            velocity,
            struck: Vec::new(),
        }
    }

    /// What has taken it from its first place to where it is, in global space.
    pub fn motion(&self) -> Affine3A {
        let place = PhysicsServer3D::singleton().body_get_state(self.body.0, BodyState::TRANSFORM);
        place.try_to().map_or(Affine3A::IDENTITY, |own| {
            to_affine(own) * Affine3A::from_translation(-self.start)
        })
    }

    /// For each physics frame. Gives what it has met for the first time, where, and with what momentum.
    pub fn strikes(&mut self) -> Vec<(InstanceId, Vector3, Vector3)> {
        let Some(state) = PhysicsServer3D::singleton().body_get_direct_state(self.body.0) else {
            return Vec::new();
        };
        let (before, mut strikes) =
            (std::mem::replace(&mut self.velocity, state.get_linear_velocity()), Vec::new());
        for contact in (0..state.get_contact_count())
            .filter(|_| before.length() > LEAST_SPEED * self.radius.min(2.0))
        {
            let other = InstanceId::try_from_i64(state.get_contact_collider_id(contact) as i64);
            if let Some(other) =
                other.filter(|own| *own != self.owner && !self.struck.contains(own))
            {
                self.struck.push(other);
                strikes.push((
                    other,
                    state.get_contact_collider_position(contact),
                    before * self.mass,
                ));
            }
        }
        strikes
    }
}
