//! Ends T-junctions, which would show as pinholes, between triangles that were cut into polygons.

use glam::Vec3;

use super::polygon::sides;
use super::{Corner, Shape};
use crate::math::against_segment;

/// A point is on a side if it is within this share of the model's reach from it.
const ON_SIDE: f32 = 6e-7;
/// Points are sorted along this, which no common face is square to.
const SWEEP: Vec3 = Vec3::new(0.31, 0.83, 0.46);

/// Each has a tag.
pub type Polygons<T> = Vec<(T, Vec<Vec3>)>;

/// What has become of one triangle.
pub enum Cutting<T> {
    Whole(T),
    Several(Polygons<T>),
}

impl<T: Copy> Cutting<T> {
    /// `usual` is the tag of a triangle that has no polygon.
    pub fn of(polygons: Polygons<T>, usual: T) -> Cutting<T> {
        match polygons[..] {
            [] => Cutting::Whole(usual),
            [(tag, _)] => Cutting::Whole(tag),
            _ => Cutting::Several(polygons),
        }
    }
}

/// One triangle's polygons, with every corner of its own or its neighbors' that lies on their sides.
pub fn without_t_junctions<T: Copy>(
    shape: &Shape,
    split: &[Cutting<T>],
    index: usize,
) -> Polygons<T> {
    let beside = Corner::of(index).into_iter().filter_map(|corner| shape.topology.neighbor(corner));
    let around = beside.map(|across| across.corner.triangle()).chain([index]);
    let cut = around.flat_map(|other| match &split[other] {
        Cutting::Whole(_) => &[][..],
        Cutting::Several(all) => all,
    });
    let mut others: Vec<Vec3> = cut.flat_map(|(_, points)| points.iter().copied()).collect();
    let reach = shape.soup.triangles[index].points.map(|point| point.abs().max_element());
    let tolerance = ON_SIDE * reach.into_iter().fold(1.0, f32::max);
    others.sort_by(|a, b| a.dot(SWEEP).total_cmp(&b.dot(SWEEP)));

    let completed = |tag: T, given: &[Vec3]| {
        let mut points = Vec::with_capacity(given.len());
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
        (tag, points)
    };
    match &split[index] {
        Cutting::Whole(tag) => vec![completed(*tag, &shape.soup.triangles[index].points)],
        Cutting::Several(all) => all.iter().map(|(tag, given)| completed(*tag, given)).collect(),
    }
}
