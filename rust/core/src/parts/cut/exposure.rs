//! Tells when an added face would stand in front of the user's own surface.

use glam::Vec3;

use crate::mesh::Shape;

/// A face covers what lies between these distances behind it, in meters.
const COVERED: [f32; 2] = [0.0003, 1.5];
/// A face is tried at its middle, and one larger than this many m² near its corners too.
const LARGE: f32 = 0.01;
const VIEWS: [Vec3; 5] = [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z, Vec3::Y];

/// About how many m² of a face hide the model's outside, seen from the sides or from above.
pub fn exposed_area(shape: &Shape, [a, b, c]: [Vec3; 3]) -> f32 {
    let (normal, doubled) = (b - a).cross(c - a).normalize_and_length();
    let (area, center) = (doubled / 2.0, (a + b + c) / 3.0);
    let hides = |point: &&Vec3| {
        VIEWS.into_iter().filter(|view| view.dot(normal).abs() > 0.3).any(|view| {
            let covers = || {
                let hit = shape.rays.first_hit(**point + view * COVERED[0], -view, COVERED[1]);
                hit.is_some_and(|hit| shape.soup.triangles[hit.triangle].normal.dot(view) > 0.3)
            };
            shape.rays.is_clear(**point + view * COVERED[0], view, f32::MAX) && covers()
        })
    };
    let points = [center, center.lerp(a, 0.7), center.lerp(b, 0.7), center.lerp(c, 0.7)];
    let tried = &points[..if area > LARGE { 4 } else { 1 }];
    area * tried.iter().filter(hides).count() as f32 / tried.len() as f32
}
