//! Cuts triangles along the sides of rectangles, by binary space partition.

use glam::{DVec3, Vec2, Vec3};

use super::charts::Chart;
use super::rect::Rect;
use crate::mesh::polygon::clip;

/// Nothing narrower than this is cut off, in meters.
const SLIVER: f32 = 0.003;
/// With more rectangles than this, only some of their sides are tried as the next cut.
const TRIED: usize = 24;

/// Convex polygons, each with the label of the last rectangle that it lies in, or else `background`.
pub fn cut(
    chart: &Chart,
    points: [Vec3; 3],
    background: u32,
    rects: &[(Rect, u32)],
) -> Vec<(u32, Vec<Vec3>)> {
    let mut polygons = Vec::new();
    let mut waiting =
        vec![(points.map(|point| point.as_dvec3()).to_vec(), background, rects.to_vec())];
    while let Some((polygon, mut label, mut rects)) = waiting.pop() {
        let flat = |polygon: &[DVec3]| {
            Rect::of(polygon.iter().map(|point| chart.flatten(point.as_vec3())))
        };
        let inner = flat(&polygon).grown(Vec2::splat(-SLIVER));
        rects.retain(|(rect, _)| {
            rect.within(inner).size().min_element() > 0.0 && {
                let mut shared = polygon.clone();
                let rect = rect.grown(Vec2::splat(-SLIVER));
                for axis in 0..2 {
                    clip(&mut shared, chart.axes[axis].as_dvec3(), rect.max[axis].into());
                    clip(&mut shared, -chart.axes[axis].as_dvec3(), (-rect.min[axis]).into());
                }
                shared.len() > 2
            }
        });
        if let Some(covering) = rects.iter().rposition(|(rect, _)| rect.within(inner) == inner) {
            label = rects[covering].1;
            rects.drain(..=covering);
        }
        let Some((axis, level)) = best_line(inner, &rects) else {
            polygons.push((label, polygon.iter().map(|point| point.as_vec3()).collect()));
            continue;
        };
        for side in [1.0, -1.0] {
            let mut half = polygon.clone();
            clip(&mut half, chart.axes[axis].as_dvec3() * side, f64::from(level) * side);
            waiting.extend((half.len() > 2).then(|| (half, label, rects.clone())));
        }
    }
    match polygons.first() {
        Some(first) if polygons.iter().any(|polygon| polygon.0 != first.0) => polygons,
        first => vec![(first.map_or(background, |first| first.0), points.to_vec())],
    }
}

/// The side of a rectangle that crosses the fewest others, and parts the rest most evenly.
fn best_line(within: Rect, rects: &[(Rect, u32)]) -> Option<(usize, f32)> {
    let some = rects.iter().step_by(rects.len() / TRIED + 1);
    let lines = some
        .flat_map(|(rect, _)| [(1, rect.min.y), (1, rect.max.y), (0, rect.min.x), (0, rect.max.x)]);
    let cost = |&(axis, level): &(usize, f32)| {
        let before = rects.iter().filter(|(rect, _)| rect.max[axis] <= level + SLIVER).count();
        let after = rects.iter().filter(|(rect, _)| rect.min[axis] >= level - SLIVER).count();
        4 * rects.len().saturating_sub(before + after) + before.abs_diff(after)
    };
    lines
        .filter(|&(axis, level)| within.min[axis] < level && level < within.max[axis])
        .min_by_key(cost)
}
