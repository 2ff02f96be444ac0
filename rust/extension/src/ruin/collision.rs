//! A static body with a shape for each part, kept in the physics server alone.

use godot::classes::PhysicsServer3D;
use godot::classes::physics_server_3d::{BodyMode, BodyState};
use godot::prelude::*;
use timeworn_core::glam::{Affine3A, Mat3, Vec3};

use super::{ShownParts, Standing};
use crate::engine::to_transform;

pub struct Collision {
    /// What the shapes were made from: the bake, and what is left of its transform without the body's.
    source: (InstanceId, Affine3A),
    body: Rid,
    /// Each part's shape, and whether it is on.
    shapes: Vec<(Rid, bool)>,
    standing: Option<Standing>,
    placed: Option<(Rid, u32, Affine3A)>,
}

impl Collision {
    /// Tells the server only what it doesn't know yet. Rays and contacts report `owner` as the collider,
    /// and a part's number as the shape.
    pub fn update(
        known: Option<Collision>,
        owner: InstanceId,
        parts: &ShownParts,
        space: Rid,
        layer: u32,
    ) -> Option<Collision> {
        // A body can't be scaled, so its shapes are.
        let up = Vec3::from(parts.to_global.y_axis).try_normalize()?;
        let right =
            Vec3::from(parts.to_global.x_axis).reject_from_normalized(up).try_normalize()?;
        let place = Affine3A::from_mat3_translation(
            Mat3::from_cols(right, up, right.cross(up)),
            parts.to_global.translation.into(),
        );
        let stretch =
            Affine3A::from_mat3((place.matrix3.transpose() * parts.to_global.matrix3).into());
        let bake = parts.baked.fields.instance_id();
        let fits = |known: &Collision| {
            known.source.0 == bake && known.source.1.abs_diff_eq(stretch, 1e-3 * stretch.y_axis.y)
        };
        let mut collision =
            known.filter(fits).unwrap_or_else(|| Collision::new(owner, parts, (bake, stretch)));

        let (mut server, body) = (PhysicsServer3D::singleton(), collision.body);
        if collision.standing.replace(parts.standing) != Some(parts.standing) {
            for (part, (_, is_on)) in collision.shapes.iter_mut().enumerate() {
                if std::mem::replace(
                    is_on,
                    parts.stands(part) && !parts.ruin().parts[part].is_hidden,
                ) != *is_on
                {
                    server.body_set_shape_disabled(body, part as i32, !*is_on);
                }
            }
        }
        let last = collision.placed.replace((space, layer, place));
        if last != Some((space, layer, place)) {
            server.body_set_collision_layer(body, layer);
            server.body_set_state(body, BodyState::TRANSFORM, &to_transform(place).to_variant());
            if last.is_none_or(|last| last.0 != space) {
                server.body_set_space(body, space);
            }
        }
        Some(collision)
    }

    fn new(owner: InstanceId, parts: &ShownParts, source: (InstanceId, Affine3A)) -> Collision {
        let mut server = PhysicsServer3D::singleton();
        let body = server.body_create();
        server.body_set_mode(body, BodyMode::STATIC);
        server.body_attach_object_instance_id(body, owner.to_i64() as u64);
        let shape = |part: usize| {
            let shape = server.concave_polygon_shape_create();
            let data: VarDictionary =
                vdict! { "faces" => &parts.faces(part, source.1), "backface_collision" => true };
            server.shape_set_data(shape, &data.to_variant());
            server.body_add_shape(body, shape);
            (shape, true)
        };
        Collision {
            source,
            body,
            shapes: (0..parts.count()).map(shape).collect(),
            standing: None,
            placed: None,
        }
    }
}

impl Drop for Collision {
    fn drop(&mut self) {
        let shapes = self.shapes.iter().map(|shape| shape.0);
        [self.body]
            .into_iter()
            .chain(shapes)
            .for_each(|rid| PhysicsServer3D::singleton().free_rid(rid));
    }
}
