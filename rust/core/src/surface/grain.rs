//! Which way the grain runs on a plank or a beam: along its longest sides.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};

use crate::mesh::Shape;

/// Directions are told apart in this many steps of a half turn.
pub const GRAIN_STEPS: u8 = 16;
/// `PAINTED_SNAP` of `shaders/painted_projection.gdshaderinc`.
pub const PROJECTION_SNAP: f32 = 1.3;
/// A face that is about square gets upright grain, like boards or a door.
const UPRIGHT_BIAS: f32 = 0.15;

/// For each patch, the step from level toward down, in the plane that the shader projects it on.
pub fn grain_steps(shape: &Shape) -> Vec<u8> {
    let Shape { soup, topology, patches, .. } = shape;
    // Angles are doubled, so that opposite sides add up.
    let mut sums = vec![Vec2::ZERO; patches.regions.count];
    for corner in topology.corners() {
        let patch = patches.regions.of(corner.triangle());
        if topology
            .neighbor(corner)
            .is_none_or(|n| patches.regions.of(n.corner.triangle()) != patch)
        {
            let [from, to] = corner.ends(&soup.triangles);
            let side = projected(to - from, soup.triangles[corner.triangle()].normal);
            sums[patch] +=
                side.rotate(side.normalize_or_zero()) - Vec2::X * side.length() * UPRIGHT_BIAS;
        }
    }
    let step =
        |sum: &Vec2| libm::atan2f(sum.y, sum.x).rem_euclid(TAU) / TAU * f32::from(GRAIN_STEPS);
    sums.iter().map(|sum| step(sum).round() as u8 % GRAIN_STEPS).collect()
}

/// The shader's `painted_uv`.
fn projected(vector: Vec3, face: Vec3) -> Vec2 {
    let axis = (face * PROJECTION_SNAP / face.abs().max_element() + 0.5).floor();
    let across = Vec3::new(axis.z, 0.0, -axis.x).normalize_or(Vec3::X);
    Vec2::new(vector.dot(across), vector.dot(across.cross(axis).normalize_or_zero()))
}
