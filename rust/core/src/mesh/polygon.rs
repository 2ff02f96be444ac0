//! Polygons and loops of points.

use glam::{DVec3, Vec3};

use crate::math::against_segment;

/// Points this near a plane, in meters, are on it.
const ON_PLANE: f64 = 1e-7;
/// How many meters of area a meter of edge counts as, which keeps slivers out of a triangulation.
const EDGE_COST: f32 = 0.002;

/// Keeps what is behind the plane `normal · x = level`. It may leave fewer than three points.
pub fn clip(polygon: &mut Vec<DVec3>, normal: DVec3, level: f64) {
    let height = |point: DVec3| {
        let height = point.dot(normal) - level;
        if height.abs() < ON_PLANE { 0.0 } else { height }
    };
    if polygon.iter().all(|&point| height(point) <= 0.0) {
        return;
    }
    let given = std::mem::take(polygon);
    for (from, to) in sides(&given) {
        let (here, there) = (height(from), height(to));
        if here <= 0.0 {
            polygon.push(from);
        }
        if here * there < 0.0 {
            polygon.push(from.lerp(to, here / (here - there)));
        }
    }
}

pub fn sides<T: Copy>(points: &[T]) -> impl Iterator<Item = (T, T)> {
    (0..points.len()).map(|at| (points[at], *points.get(at + 1).unwrap_or(&points[0])))
}

/// Its normal times its area.
pub fn area_vector(points: &[Vec3]) -> Vec3 {
    sides(points).map(|(a, b)| (a - points[0]).cross(b - points[0]) / 2.0).sum()
}

/// The places of the points that keep a loop within `tolerance`, in order (Douglas and Peucker).
pub fn simplify(points: &[Vec3], tolerance: f32) -> Vec<usize> {
    let count = points.len();
    let farthest_from = |at: usize| {
        let distance = |other: &usize| points[*other].distance_squared(points[at]);
        (0..count).max_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(0)
    };
    let (one, other) = (farthest_from(0), farthest_from(farthest_from(0)));
    if points[one].distance(points[other]) <= tolerance {
        return vec![one];
    }
    let (first, second) = (one.min(other), one.max(other));
    let (mut kept, mut spans) =
        (vec![first, second], vec![(first, second), (second, first + count)]);
    while let Some((from, to)) = spans.pop() {
        let off = |at: usize| {
            (against_segment(points[at % count], points[from % count], points[to % count]).1, at)
        };
        let worst = (from + 1..to).map(off).max_by(|a, b| a.0.total_cmp(&b.0));
        if let Some((_, at)) = worst.filter(|worst| worst.0 > tolerance) {
            kept.push(at % count);
            spans.extend([(from, at), (at, to)]);
        }
    }
    kept.sort_unstable();
    kept
}

/// The triangles of least area that span a loop, wound as it is. That follows a flat outline's
/// notches, and a bent one's fold.
pub fn triangulate(points: &[Vec3]) -> Vec<[usize; 3]> {
    let count = points.len();
    if count <= 3 {
        return Vec::from_iter((count == 3).then_some([0, 1, 2]));
    }
    let cost = |[a, b, c]: [Vec3; 3]| {
        let (area, outline) =
            ((b - a).cross(c - a).length(), a.distance(b) + b.distance(c) + c.distance(a));
        let is_line = area < 1e-4 * outline * outline;
        area + outline * EDGE_COST * if is_line { 8.0 } else { 1.0 }
    };
    let mut best = vec![(0.0f32, 0); count * count];
    for span in 2..count {
        for (from, to) in (0..count - span).map(|from| (from, from + span)) {
            let through = |apex: usize| {
                let beside = best[from * count + apex].0 + best[apex * count + to].0;
                (beside + cost([points[from], points[apex], points[to]]), apex)
            };
            let least = (from + 1..to).map(through).min_by(|a, b| a.0.total_cmp(&b.0));
            best[from * count + to] = least.unwrap_or((0.0, from + 1));
        }
    }
    let (mut triangles, mut spans) = (Vec::new(), vec![(0, count - 1)]);
    while let Some((from, to)) = spans.pop() {
        if to > from + 1 {
            let apex = best[from * count + to].1;
            triangles.push([from, apex, to]);
            spans.extend([(from, apex), (apex, to)]);
        }
    }
    triangles
}

/// Points all over a triangle, its corners and sides included, at most `spacing` apart.
pub fn sample(points: [Vec3; 3], spacing: f32, mut visit: impl FnMut(Vec3)) {
    let length = |side: &usize| points[*side].distance_squared(points[(side + 1) % 3]);
    let longest = (0..3).max_by(|a, b| length(a).total_cmp(&length(b))).unwrap_or(0);
    let [a, b, apex] = [0, 1, 2].map(|turn| points[(longest + turn) % 3]);
    let steps = |length: f32| (length / spacing).ceil().max(1.0) as u32;
    let rows = steps(against_segment(apex, a, b).1);
    for rise in (0..rows).map(|row| row as f32 / rows as f32) {
        let (from, to) = (a.lerp(apex, rise), b.lerp(apex, rise));
        let columns = steps(from.distance(to));
        (0..=columns).for_each(|column| visit(from.lerp(to, column as f32 / columns as f32)));
    }
    visit(apex);
}
