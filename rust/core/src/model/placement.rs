//! Tells a model's shape from its place and heading, so that copies of it share one bake.

use std::f32::consts::SQRT_2;

use glam::{Affine3A, Mat3, Vec3};

use crate::math::axis_lengths;

/// A building that leans less than this (a cosine, of 10°) shares the bake of an upright one.
const UPRIGHT: f32 = 0.985;
/// Rounding to this many steps a unit hides the noise that turning a matrix leaves in it.
const STEPS: f32 = 4096.0;

/// Without the noise that turning and moving leave in it.
pub fn snapped(place: Affine3A) -> Affine3A {
    // What is very small is a mesh in tiny units, and keeps its digits.
    let is_tiny = place.matrix3.abs().to_cols_array().into_iter().all(|x| x <= 0.1);
    if is_tiny { place } else { rounded_place(place) }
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

/// The same, with a mirroring taken out.
pub fn unmirrored_shape(basis: Mat3) -> Mat3 {
    Mat3::from_diagonal(Vec3::new(basis.determinant().signum(), 1.0, 1.0)) * shape_of(basis)
}

/// With each number on a step, however small it is.
pub fn rounded_place(place: Affine3A) -> Affine3A {
    Affine3A::from_cols_array(&place.to_cols_array().map(rounded))
}

fn rounded(x: f32) -> f32 {
    (x * STEPS).round() / STEPS
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_heading_and_a_slight_lean_are_no_part_of_a_shape() {
        let scale = Mat3::from_diagonal(Vec3::new(-2.0, 0.5, 3.0));
        for heading in [0.0, 0.7, 2.9] {
            let turn = Mat3::from_rotation_y(heading);
            assert_eq!(shape_of(turn * Mat3::from_rotation_z(0.1) * scale), scale);
            assert_ne!(shape_of(turn * Mat3::from_rotation_z(0.5) * scale), scale);
            assert_eq!(unmirrored_shape(turn * scale), scale.abs());
        }
    }
}
