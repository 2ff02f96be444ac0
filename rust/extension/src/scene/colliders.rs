//! The collision that a model brings, shape by shape.

use godot::classes::CollisionShape3D;
use godot::classes::{ConcavePolygonShape3D, GeometryInstance3D, Shape3D, StaticBody3D};
use godot::prelude::*;
use timeworn_core::glam::Affine3A;
use timeworn_core::math::Bounds;

use super::frame::global_transform;
use crate::engine::{to_affine, to_bounds, to_vec3};

pub struct UserShape {
    /// A `StaticBody3D`, or the root of a CSG tree.
    pub owner: Gd<Node3D>,
    pub body: Rid,
    /// In that body.
    pub index: i32,
    /// The `CollisionShape3D` that gives it, or else the owner.
    pub node: InstanceId,
    /// `None` for a CSG tree's.
    pub resource: Option<Gd<Shape3D>>,
    pub to_global: Affine3A,
}

impl UserShape {
    /// Whether a node may have any.
    pub fn is_owner(node: &Gd<Node>) -> bool {
        node.is_class("StaticBody3D")
            || node.is_class("CSGShape3D") && node.get("use_collision").booleanize()
    }

    /// The node and its body. A CSG tree has one only while it is in the scene tree.
    pub fn body_of(owner: InstanceId) -> Option<(Gd<Node3D>, Rid)> {
        let mut owner = Gd::<Node3D>::try_from_instance_id(owner).ok()?;
        let method =
            if owner.is_class("StaticBody3D") { "get_rid" } else { "_get_root_collision_instance" };
        let body = owner.has_method(method).then(|| owner.call(method, &[]))?;
        Some((owner, body.try_to::<Rid>().ok().filter(|body| body.is_valid())?))
    }

    /// Disabled ones too, since a script may turn them on.
    pub fn all_of(owner: InstanceId) -> Vec<UserShape> {
        let Some((owner, rid)) = UserShape::body_of(owner) else { return Vec::new() };
        let (id, to_global) = (owner.instance_id(), global_transform(&owner));
        let Ok(body) = owner.clone().try_cast::<StaticBody3D>() else {
            return vec![UserShape {
                owner,
                body: rid,
                index: 0,
                node: id,
                resource: None,
                to_global,
            }];
        };
        let mut shapes = Vec::new();
        for group in body.get_shape_owners().as_slice().iter().map(|&group| group as u32) {
            shapes.extend((0..body.shape_owner_get_shape_count(group)).map(|number| UserShape {
                owner: owner.clone(),
                body: rid,
                index: body.shape_owner_get_shape_index(group, number),
                node: body.shape_owner_get_owner(group).map_or(id, |node| node.instance_id()),
                resource: body.shape_owner_get_shape(group, number),
                to_global: to_global * to_affine(body.shape_owner_get_transform(group)),
            }));
        }
        shapes.retain(|shape| shape.to_global.inverse().is_finite());
        shapes
    }

    pub fn is_disabled(&self) -> bool {
        Gd::<CollisionShape3D>::try_from_instance_id(self.node).is_ok_and(|node| node.is_disabled())
    }

    /// In its own space. `None` if it has no end, or is a terrain.
    pub fn bounds(&self) -> Option<Bounds> {
        let Some(shape) = &self.resource else {
            return Some(to_bounds(
                self.owner.clone().try_cast::<GeometryInstance3D>().ok()?.get_aabb(),
            ));
        };
        match shape.clone().try_cast::<ConcavePolygonShape3D>() {
            Ok(faces) => {
                Some(Bounds::of(faces.get_faces().as_slice().iter().copied().map(to_vec3)))
            }
            Err(other)
                if other.is_class("WorldBoundaryShape3D") || other.is_class("HeightMapShape3D") =>
            {
                None
            }
            Err(other) => Some(to_bounds(other.clone().get_debug_mesh()?.get_aabb())),
        }
    }
}
