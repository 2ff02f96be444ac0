//! Gives each triangle the few edges whose wear reaches it.
//!
//! A triangle that only lies near an edge needs it too, or the wear would stop at its border.

use glam::Vec3;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::Edge;
use crate::math::against_segment;
use crate::mesh::{Corner, Shape, Triangle};

pub const EDGE_SLOTS: usize = 4;
/// Bounds the work for an edge in a very dense mesh, in triangles beyond its owners.
const MAX_FLOOD: usize = 2048;

/// Indices of edges, sorted, so that triangles with the same edges can share vertices.
pub type EdgeSlots = [Option<u32>; EDGE_SLOTS];

pub fn edge_slots(shape: &Shape, edges: &[Edge]) -> Vec<EdgeSlots> {
    let mut claims: Vec<(u32, f32, u32)> = (edges.par_iter().enumerate())
        .flat_map_iter(|(index, edge)| {
            let reached = reached_triangles(shape, edge).into_iter();
            reached.map(move |(triangle, claim)| (triangle, claim, index as u32))
        })
        .collect();
    claims.par_sort_unstable_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)).then(a.2.cmp(&b.2)));
    let mut slots = vec![[None; EDGE_SLOTS]; shape.soup.triangles.len()];
    for claims in claims.chunk_by(|a, b| a.0 == b.0) {
        let own = &mut slots[claims[0].0 as usize];
        for (slot, claim) in own.iter_mut().zip(claims) {
            *slot = Some(claim.2);
        }
        own.sort_unstable();
    }
    slots
}

/// The triangles of the edge's patch within its reach, each with the strength of the edge's claim.
fn reached_triangles(shape: &Shape, edge: &Edge) -> Vec<(u32, f32)> {
    let regions = &shape.patches.regions;
    let mut seen: FxHashSet<u32> = edge.owners.iter().copied().collect();
    let mut reached: Vec<(u32, f32)> = edge.owners.iter().map(|&owner| (owner, f32::MAX)).collect();
    let mut next = 0;
    while next < reached.len() && reached.len() < edge.owners.len() + MAX_FLOOD {
        let from = reached[next].0 as usize;
        next += 1;
        for across in Corner::of(from).into_iter().filter_map(|c| shape.topology.neighbor(c)) {
            let other = across.corner.triangle();
            if regions.of(other) == regions.of(from) && seen.insert(other as u32) {
                let triangle = &shape.soup.triangles[other];
                let nearness = 1.0 - gap(edge, triangle) / edge.reach;
                if nearness > 0.0 {
                    reached.push((
                        other as u32,
                        nearness / edge.distance(triangle.center()).max(1e-4),
                    ));
                }
            }
        }
    }
    reached
}

/// The distance between an edge and a triangle that it doesn't cross.
fn gap(edge: &Edge, triangle: &Triangle) -> f32 {
    let to_side = |point: Vec3, a: Vec3, b: Vec3| against_segment(point, a, b).1;
    (0..3)
        .map(|side| {
            let (a, b) = (triangle.points[side], triangle.points[(side + 1) % 3]);
            edge.distance(a).min(to_side(edge.start, a, b)).min(to_side(edge.end(), a, b))
        })
        .fold(f32::MAX, f32::min)
}
