//! Ends T-junctions, which would show as pinholes, between triangles that were cut into polygons.

use glam::Vec3;

use super::polygon::sides;
use super::{Corner, Shape};
use crate::math::against_segment;

/// A point is on a side if it is within this share of the model's reach from it.
const ON_SIDE: f32 = 6e-7;
/// Points are sorted along this, which no common face is square to.
const SWEEP: Vec3 = Vec3::new(0.31, 0.83, 0.46);

/// One triangle's polygons, with every corner of its own or its neighbors' that lies on their sides.
/// `split` has each triangle's polygons, each with a tag.
pub fn without_t_junctions<T: Copy>(
    shape: &Shape,
    split: &[Vec<(T, Vec<Vec3>)>],
    index: usize,
) -> Vec<(T, Vec<Vec3>)> {
    let beside = Corner::of(index).into_iter().filter_map(|corner| shape.topology.neighbor(corner));
    let around = beside.map(|across| across.corner.triangle()).chain([index]);
    let cut = around.filter(|&other| split[other].len() > 1).flat_map(|other| &split[other]);
    let mut others: Vec<Vec3> = cut.flat_map(|(_, points)| points.iter().copied()).collect();
    let reach = shape.soup.triangles[index].points.map(|point| point.abs().max_element());
    let tolerance = ON_SIDE * reach.into_iter().fold(1.0, f32::max);
    others.sort_by(|a, b| a.dot(SWEEP).total_cmp(&b.dot(SWEEP)));

    let completed = |(tag, given): &(T, Vec<Vec3>)| {
        let mut points = Vec::new();
        for (from, to) in sides(given) {
            let [one, other] = [from, to].map(|end| end.dot(SWEEP));
            let [low, high] = [one.min(other) - 4.0 * tolerance, one.max(other) + 4.0 * tolerance]
                .map(|level| others.partition_point(|point| point.dot(SWEEP) < level));
            let mut found: Vec<(f32, Vec3)> = (others[low..high].iter())
                .map(|&point| (against_segment(point, from, to), point))
                .filter(|((_, off), point)| {
                    *off < tolerance
                        && point.distance(from).min(point.distance(to)) > 8.0 * tolerance
                })
                .map(|((along, _), point)| (along, point))
                .collect();
            found.sort_by(|a, b| a.0.total_cmp(&b.0));
            found.dedup_by(|a, b| a.1.distance(b.1) < 8.0 * tolerance);
            points.push(from);
            points.extend(found.iter().map(|found| found.1));
        }
        (*tag, points)
    };
    split[index].iter().map(completed).collect()
}
