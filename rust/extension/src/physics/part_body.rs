//! A static body with a shape for each part, kept in the physics server alone.

use godot::classes::PhysicsServer3D;
use godot::classes::physics_server_3d::{BodyMode, BodyState};
use godot::prelude::*;
use timeworn_core::condition::Condition;
use timeworn_core::glam::{Affine3A, Mat3, Vec3};
use timeworn_core::parts::Ruin;

use crate::engine::{self, to_transform, to_vector3};

/// Jolt builds a body's compound again for each shape that is switched while it is in a space. Past
/// this many it is quicker to take the body out and put it back.
const FEW_SWITCHES: usize = 3;

/// A baked building as it is now.
pub struct Solids<'a> {
    /// Changes with the bake.
    pub bake: InstanceId,
    pub ruin: &'a Ruin,
    pub condition: Condition,
    /// From the bake's meters.
    pub to_global: Affine3A,
}

pub struct PartBody {
    /// What the shapes were made from: the bake, and what is left of its transform without the body's.
    source: (InstanceId, Affine3A),
    body: Rid,
    /// Each part's shape, and whether it is on.
    shapes: Vec<(Rid, bool)>,
    condition: Option<Condition>,
    placed: Option<(Rid, u32, Affine3A)>,
}

impl PartBody {
    /// Tells the server only what it doesn't know yet. Rays and contacts report `owner` as the collider,
    /// and a part's number as the shape.
    pub fn update(
        known: Option<PartBody>,
        owner: InstanceId,
        parts: &Solids,
        space: Rid,
        layer: u32,
    ) -> Option<PartBody> {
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
        let bake = parts.bake;
        let fits = |known: &PartBody| {
            known.source.0 == bake && known.source.1.abs_diff_eq(stretch, 1e-3 * stretch.y_axis.y)
        };
        let mut own =
            known.filter(fits).unwrap_or_else(|| PartBody::new(owner, parts, (bake, stretch)));

        let (mut server, body) = (PhysicsServer3D::singleton(), own.body);
        if own.condition.replace(parts.condition) != Some(parts.condition) {
            own.switch_shapes(parts);
        }
        let last = own.placed.replace((space, layer, place));
        if last != Some((space, layer, place)) {
            server.body_set_collision_layer(body, layer);
            server.body_set_state(body, BodyState::TRANSFORM, &to_transform(place).to_variant());
            if last.is_none_or(|last| last.0 != space) {
                server.body_set_space(body, space);
            }
        }
        Some(own)
    }

    fn switch_shapes(&mut self, Solids { ruin, condition, .. }: &Solids) {
        let is_stale = |&part: &usize| self.shapes[part].1 != condition.is_solid(ruin, part);
        let stale: Vec<usize> = (0..self.shapes.len()).filter(is_stale).collect();
        let mut server = PhysicsServer3D::singleton();
        if stale.len() > FEW_SWITCHES && engine::is_jolt() && self.placed.take().is_some() {
            server.body_set_space(self.body, Rid::Invalid);
        }
        for part in stale {
            let is_on = &mut self.shapes[part].1;
            server.body_set_shape_disabled(self.body, part as i32, *is_on);
            *is_on = !*is_on;
        }
    }

    fn new(owner: InstanceId, parts: &Solids, source: (InstanceId, Affine3A)) -> PartBody {
        let mut server = PhysicsServer3D::singleton();
        let body = server.body_create();
        server.body_set_mode(body, BodyMode::STATIC);
        server.body_attach_object_instance_id(body, owner.to_i64() as u64);
        let shape = |part: usize| {
            let shape = server.concave_polygon_shape_create();
            let data: VarDictionary = vdict! { "faces" => &part_faces(parts.ruin, part, source.1), "backface_collision" => true };
            server.shape_set_data(shape, &data.to_variant());
            server.body_add_shape(body, shape);
            (shape, true)
        };
        PartBody {
            source,
            body,
            shapes: (0..parts.ruin.parts.len()).map(shape).collect(),
            condition: None,
            placed: None,
        }
    }
}

impl Drop for PartBody {
    fn drop(&mut self) {
        let shapes = self.shapes.iter().map(|shape| shape.0);
        [self.body]
            .into_iter()
            .chain(shapes)
            .for_each(|rid| PhysicsServer3D::singleton().free_rid(rid));
    }
}

/// Three points a triangle, clockwise as the engine has them, moved by `place` from the bake's space.
pub fn part_faces(ruin: &Ruin, part: usize, place: Affine3A) -> PackedVector3Array {
    let is_mirrored = place.matrix3.determinant() < 0.0;
    let faces = ruin.faces_of(part).iter();
    let points = faces.flat_map(|&[a, b, c]| if is_mirrored { [a, b, c] } else { [a, c, b] });
    points.map(|point| to_vector3(place.transform_point3(point))).collect()
}
