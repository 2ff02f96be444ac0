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

/// A patch whose sides agree less than this, 0 to 1, is a frame of several beams or a broad face.
const AGREED: f32 = 0.6;
/// A frame's outline is more than this many times its width; a square's is 8 times.
const FRAME_OUTLINE: f32 = 14.0;
/// In a frame, a triangle with a side this many times the patch's width is along one beam.
const BEAM_LENGTH: f32 = 1.5;

/// For each triangle, the step from level toward down, in the plane that the shader projects it on.
pub fn grain_steps(shape: &Shape) -> Vec<u8> {
    let Shape { soup, topology, patches, .. } = shape;
    // Angles are doubled, so that opposite sides add up.
    let mut of_patch = vec![(Vec2::ZERO, 0.0); patches.regions.count];
    let mut of_triangle = vec![Vec2::ZERO; soup.triangles.len()];
    for corner in topology.corners() {
        let patch = patches.regions.of(corner.triangle());
        if topology
            .neighbor(corner)
            .is_none_or(|n| patches.regions.of(n.corner.triangle()) != patch)
        {
            let [from, to] = corner.ends(&soup.triangles);
            let side = projected(to - from, soup.triangles[corner.triangle()].normal);
            let doubled = side.rotate(side.normalize_or_zero());
            of_triangle[corner.triangle()] += doubled;
            of_patch[patch].0 += doubled;
            of_patch[patch].1 += side.length();
        }
    }
    let step = |(triangle, own): (usize, &Vec2)| {
        let (sum, outline) = of_patch[patches.regions.of(triangle)];
        let is_own_beam = sum.length() < AGREED * outline
            && own.length() > BEAM_LENGTH * patches.width_at(triangle)
            && outline > FRAME_OUTLINE * patches.width_at(triangle);
        let doubled = if is_own_beam { *own } else { sum - Vec2::X * outline * UPRIGHT_BIAS };
        let turns = libm::atan2f(doubled.y, doubled.x).rem_euclid(TAU) / TAU;
        (turns * f32::from(GRAIN_STEPS)).round() as u8 % GRAIN_STEPS
    };
    of_triangle.iter().enumerate().map(step).collect()
}

/// The shader's `painted_uv`.
fn projected(vector: Vec3, face: Vec3) -> Vec2 {
    let axis = (face * PROJECTION_SNAP / face.abs().max_element() + 0.5).floor();
    let across = Vec3::new(axis.z, 0.0, -axis.x).normalize_or(Vec3::X);
    Vec2::new(vector.dot(across), vector.dot(across.cross(axis).normalize_or_zero()))
}
