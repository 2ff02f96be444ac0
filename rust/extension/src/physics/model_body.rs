//! The whole model as one shape, for a building whose parts have no collision yet.

use godot::classes::PhysicsServer3D;
use godot::classes::physics_server_3d::BodyState;
use godot::prelude::*;
use timeworn_core::glam::Affine3A;
use timeworn_core::math::rigid;

use super::BodySettings;
use crate::engine::{PhysicsRid, to_points, to_transform};
use crate::scene::Survey;

pub struct ModelBody {
    /// Before its shape, so that it is freed first.
    body: PhysicsRid,
    _shape: PhysicsRid,
}

impl ModelBody {
    /// `to_global` is the surveyed node's transform. It has no space until it is placed.
    pub fn new(owner: InstanceId, survey: &Survey, to_global: Affine3A) -> Option<ModelBody> {
        let to_body = rigid(to_global)?.1 * survey.from_local.inverse();
        let pieces = survey.pieces.iter().filter(|piece| piece.is_drawn);
        let faces = to_points(pieces.flat_map(|piece| piece.placed.faces(to_body)));
        let mut server = (!faces.is_empty()).then(PhysicsServer3D::singleton)?;
        let (body, shape) = (PhysicsRid::static_body(owner), server.concave_polygon_shape_create());
        let data: VarDictionary = vdict! { "faces" => &faces, "backface_collision" => true };
        server.shape_set_data(shape, &data.to_variant());
        server.body_add_shape(body.0, shape);
        Some(ModelBody { body, _shape: PhysicsRid(shape) })
    }

    pub fn place(&self, settings: BodySettings, to_global: Affine3A) {
        let (mut server, place) =
            (PhysicsServer3D::singleton(), rigid(to_global).unwrap_or_default().0);
        server.body_set_collision_layer(self.body.0, settings.layer);
        server.body_set_state(self.body.0, BodyState::TRANSFORM, &to_transform(place).to_variant());
        if server.body_get_space(self.body.0) != settings.space {
            server.body_set_space(self.body.0, settings.space);
        }
    }
}
