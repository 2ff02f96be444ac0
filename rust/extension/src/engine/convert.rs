//! Between the engine's vectors and transforms, and the core's.

use godot::prelude::*;
use timeworn_core::glam::{Affine3A, Vec3};
use timeworn_core::math::Bounds;

/// A size that a box can have, or `usual` for one that is no number.
pub fn box_size(size: Vector3, usual: Vector3) -> Vector3 {
    let size = if size.is_finite() { size.abs() } else { usual };
    size.clamp(Vector3::splat(0.001), Vector3::splat(10_000.0))
}

pub fn to_vec3(vector: Vector3) -> Vec3 {
    Vec3::new(vector.x, vector.y, vector.z)
}

pub fn to_vector3(vector: Vec3) -> Vector3 {
    Vector3::new(vector.x, vector.y, vector.z)
}

pub fn to_points(points: impl IntoIterator<Item = Vec3>) -> PackedVector3Array {
    points.into_iter().map(to_vector3).collect()
}

pub fn to_rgb(color: Color) -> Vec3 {
    Vec3::new(color.r, color.g, color.b)
}

pub fn to_affine(transform: Transform3D) -> Affine3A {
    let Transform3D { basis, origin } = transform;
    let [x, y, z, origin] =
        [basis.col_a(), basis.col_b(), basis.col_c(), origin].map(|column| to_vec3(column).into());
    Affine3A::from_cols(x, y, z, origin)
}

pub fn to_transform(affine: Affine3A) -> Transform3D {
    let [x, y, z, origin] = [affine.x_axis, affine.y_axis, affine.z_axis, affine.w_axis]
        .map(|column| to_vector3(column.into()));
    Transform3D::from_cols(x, y, z, origin)
}

pub fn to_aabb(bounds: Bounds) -> Aabb {
    Aabb::new(to_vector3(bounds.min), to_vector3(bounds.size()))
}

pub fn to_bounds(aabb: Aabb) -> Bounds {
    Bounds::of([aabb.position, aabb.end()].map(to_vec3))
}
