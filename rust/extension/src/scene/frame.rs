//! The space that a building is baked in: meters, with +Y up, whatever its place and heading.

use std::f32::consts::SQRT_2;

use godot::prelude::*;
use timeworn_core::glam::{Affine3A, Mat3, Vec3};
use timeworn_core::math::axis_lengths;

use crate::engine::to_affine;

/// A building that leans less than this (a cosine, of 10°) shares the bake of an upright one.
const UPRIGHT: f32 = 0.985;
/// Rounding to this many steps a unit hides the noise that turning a matrix leaves in it.
const STEPS: f32 = 4096.0;

pub struct Frame {
    /// From the building node's own space.
    pub from_local: Affine3A,
    pub from_global: Affine3A,
}

impl Frame {
    pub fn of(root: &Gd<Node3D>, meters_per_unit: f32) -> Frame {
        let global = global_transform(root);
        let shape = shape_of(global.matrix3.into());
        let from_local = Affine3A::from_mat3(shape * meters_per_unit);
        Frame { from_local, from_global: from_local * global.inverse() }
    }

    /// False if the building is scaled to nothing.
    pub fn is_usable(&self) -> bool {
        self.from_global.is_finite()
    }

    /// Where a node is that need not be below the building.
    pub fn place_of(&self, node: &Gd<Node3D>) -> Affine3A {
        snapped(self.from_global * global_transform(node))
    }
}

/// Without the noise that turning and moving leave in it.
pub fn snapped(place: Affine3A) -> Affine3A {
    // What is very small is a mesh in tiny units, and keeps its digits.
    let is_tiny = place.matrix3.abs().to_cols_array().into_iter().all(|x| x <= 0.1);
    if is_tiny { place } else { Affine3A::from_cols_array(&place.to_cols_array().map(rounded)) }
}

/// What is left of a basis without its heading: its scale, its mirroring and a strong lean.
pub fn shape_of(basis: Mat3) -> Mat3 {
    let lengths = axis_lengths(basis);
    let shape = if basis.y_axis.y >= UPRIGHT * lengths.y {
        Mat3::from_diagonal(lengths * Vec3::new(basis.determinant().signum(), 1.0, 1.0))
    } else {
        let level =
            if basis.x_axis.y.abs() < 0.9 * lengths.x { basis.x_axis } else { basis.z_axis };
        let right = level.with_y(0.0).normalize_or(Vec3::X);
        Mat3::from_cols(right, Vec3::Y, right.cross(Vec3::Y)).transpose() * basis
    };
    // The nearest power of two.
    let unit = f32::from_bits((lengths.max_element() * SQRT_2).to_bits() & f32::INFINITY.to_bits());
    Mat3::from_cols_array(&shape.to_cols_array().map(|x| rounded(x / unit) * unit))
}

/// Where `node` is in the space of `root`. Below it, that has the same bits wherever `root` stands.
pub fn place_below(root: &Gd<Node3D>, node: &Gd<Node3D>) -> Affine3A {
    let (mut place, mut at) = (Affine3A::IDENTITY, node.clone());
    while at != *root {
        place = to_affine(at.get_transform()) * place;
        match at.get_parent().and_then(|parent| parent.try_cast().ok()) {
            Some(parent) if !at.is_set_as_top_level() => at = parent,
            _ => {
                let place = global_transform(root).inverse() * global_transform(node);
                return Affine3A::from_cols_array(&place.to_cols_array().map(rounded));
            }
        }
    }
    place
}

fn rounded(x: f32) -> f32 {
    (x * STEPS).round() / STEPS
}

/// Works outside the tree too.
pub fn global_transform(node: &Gd<Node3D>) -> Affine3A {
    if node.is_inside_tree() {
        return to_affine(node.get_global_transform());
    }
    let parent = node.get_parent().and_then(|parent| parent.try_cast().ok());
    parent.map_or(Affine3A::IDENTITY, |parent| global_transform(&parent))
        * to_affine(node.get_transform())
}
