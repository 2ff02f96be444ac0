//! How much ground a node takes.

use godot::classes::GeometryInstance3D;
use godot::prelude::*;
use timeworn_core::glam::{Vec3, Vec3Swizzles};

use super::frame::place_below;
use super::source_mesh::SourceMesh;
use super::walk::mesh_of;
use crate::engine::{self, to_affine, to_bounds};

/// The radius round its origin, in its parent's XZ plane, that holds every visible mesh at and below it.
pub fn footprint(node: &Gd<Node3D>) -> f32 {
    let mut basis = to_affine(node.get_transform());
    basis.translation = Vec3::ZERO.into();
    let below = engine::below::<GeometryInstance3D>(&node.clone().upcast());
    let shapes =
        below.into_iter().chain(node.clone().try_cast()).filter(|shape| shape.is_visible());
    let reach = |shape: Gd<GeometryInstance3D>| {
        let place = basis * place_below(node, &shape.clone().upcast());
        let from_origin = |point: Vec3| place.transform_point3(point).xz().length();
        match mesh_of(&shape, true).and_then(|mesh| SourceMesh::of(&mesh).checked.clone().ok()) {
            Some(mesh) => {
                let points = mesh.surfaces().iter().flat_map(|surface| &surface.positions);
                points.copied().map(from_origin).fold(0.0, f32::max)
            }
            None => to_bounds(shape.get_aabb())
                .corners()
                .map(from_origin)
                .into_iter()
                .fold(0.0, f32::max),
        }
    };
    shapes.map(reach).fold(0.0, f32::max)
}
