//! The level at which what a ruin adds keeps only its outlines: one quad for each broad side of a part,
//! and coarser heaps. The user's own surface stays as it is.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3, Vec3Swizzles};
use rustc_hash::{FxHashMap, FxHashSet};

use super::vertices::Vertices;
use crate::math::Bounds;
use crate::parts::Finish;

/// Its error, in meters.
pub const ERROR: f32 = 0.07;
/// A side of less than this many m² is left out. A quad may be this many times as large as its side.
const LEAST_SIDE: f32 = 0.3;
const MOST_COVER: f32 = 1.5;
/// The heaps' lattice has about this many cells, of at least the second in meters.
const HEAP_CELLS: (f32, f32) = (330.0, 1.2);

type Triangle = [u32; 3];

/// The level's indices. `scale` takes the vertices to meters.
pub fn level(vertices: &mut Vertices, indices: &[u32], scale: Vec3) -> Vec<u32> {
    let point = |index: u32| vertices[index as usize].position * scale;
    let (mut kept, mut heap, mut sides) = (Vec::new(), Vec::new(), BTreeMap::<_, Vec<_>>::new());
    for &triangle in indices.as_chunks::<3>().0 {
        let marks = vertices[triangle[0] as usize].marks;
        if marks.finish == Finish::Skin {
            kept.push(triangle);
        } else if marks.is_heap {
            heap.push(triangle);
        } else if !marks.is_rubble {
            let normal = vector(triangle.map(point));
            let axis = normal.abs().max_position();
            sides
                .entry((marks.part, marks.finish as u8, axis, normal[axis] > 0.0))
                .or_default()
                .push(triangle);
        }
    }
    kept.extend(sides.into_values().flat_map(|side| outline(side, point)));
    kept.extend(coarse_heap(vertices, &heap, scale));
    kept.into_flattened()
}

fn outline(mut side: Vec<Triangle>, point: impl Fn(u32) -> Vec3 + Copy) -> Vec<Triangle> {
    let area_of = |triangle: &Triangle| vector(triangle.map(point)).length();
    let (normal, area) =
        side.iter().map(|own| vector(own.map(point))).sum::<Vec3>().normalize_and_length();
    if area < LEAST_SIDE {
        return Vec::new();
    }
    let corners = || side.iter().flatten().copied();
    let most = |score: &dyn Fn(Vec3) -> f32| {
        corners().max_by(|a, b| score(point(*a)).total_cmp(&score(point(*b)))).unwrap_or(0)
    };
    let first = most(&|at| at.distance(point(side[0][0])));
    let second = most(&|at| at.distance(point(first)));
    let across = |at: Vec3| vector([point(first), point(second), at]).dot(normal);
    let quad = [[first, second, most(&across)], [second, first, most(&|at| -across(at))]];
    if side.len() > 2 && quad.iter().map(area_of).sum::<f32>() < MOST_COVER * area {
        side = quad.into();
    }
    side.retain(|own| area_of(own) > LEAST_SIDE / 3.0);
    side
}

/// Each corner moves to the vertex that is nearest to its cell's middle, and so rises with that one's node.
fn coarse_heap(vertices: &mut Vertices, heap: &[Triangle], scale: Vec3) -> Vec<Triangle> {
    let point = |index: u32| vertices[index as usize].position * scale;
    let bounds = Bounds::of(heap.iter().flatten().map(|&at| point(at)));
    // A mesh may lie on its side in its own space.
    let up = heap.iter().map(|own| vector(own.map(point))).sum::<Vec3>().abs().max_position();
    let flat = |at: Vec3| [at.yz(), at.xz(), at.xy()][up];
    let area: f32 = heap.iter().map(|own| vector(own.map(point)).length()).sum();
    let cell = (area / HEAP_CELLS.0).sqrt().max(HEAP_CELLS.1);
    let place = |index: u32| flat(point(index) - bounds.min) / cell;
    let mut middles = FxHashMap::default();
    for &index in heap.iter().flatten() {
        let off = |at: u32| place(at).fract().distance(Vec2::splat(0.5));
        let middle = middles.entry(place(index).as_ivec2()).or_insert(index);
        *middle = if off(index) < off(*middle) { index } else { *middle };
    }
    let mut seen = FxHashSet::default();
    let moved = heap.iter().map(|own| own.map(|at| middles[&place(at).as_ivec2()]));
    let coarse = Vec::from_iter(moved.filter(|&[a, b, c]| {
        a != b
            && b != c
            && c != a
            && seen.insert([[a, b, c], [b, c, a], [c, a, b]].into_iter().min())
    }));
    // All three corners must show together. Heaps are highest toward the building.
    let inner = |own: &Triangle| {
        own.iter()
            .copied()
            .min_by_key(|&at| point(at).distance(bounds.center()).to_bits())
            .unwrap_or(0)
    };
    let showing =
        Vec::from_iter(coarse.iter().map(|own| vertices[inner(own) as usize].marks.other));
    let copied = |(own, other): (&Triangle, u16)| {
        own.map(|at| {
            let mut vertex = vertices[at as usize];
            vertex.marks.other = other;
            vertices.add(vertex, None)
        })
    };
    coarse.iter().zip(showing).map(copied).collect()
}

/// Its normal times its area, for clockwise corners.
pub fn vector([a, b, c]: [Vec3; 3]) -> Vec3 {
    (c - a).cross(b - a) / 2.0
}
