//! The convex edges that stand in the open, as straight runs.

use glam::Vec3;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::GroundHeights;
use crate::mesh::wall::Wall;
use crate::mesh::{Corner, Shape};

/// Wear reaches this share of a face's width from its edges, within these bounds in meters.
const REACH_PER_WIDTH: f32 = 0.33;
const REACH: [f32; 2] = [0.012, 0.14];
/// The cosine above which two edges in a row are one.
const STRAIGHT: f32 = 0.9995;
/// An edge is checked for being covered about this often, in meters.
const CHECK_SPACING: f32 = 0.25;
const MAX_CHECKS: usize = 64;
/// A gap or a step smaller than this, in meters, is a joint between pieces.
const JOINT: f32 = 0.012;

/// One side of a real edge.
pub struct Edge {
    pub start: Vec3,
    pub direction: Vec3,
    pub length: f32,
    /// Along the face, away from the edge.
    pub inward: Vec3,
    /// How far from the edge its wear reaches, in meters.
    pub reach: f32,
    pub face_width: f32,
    /// Of the face round the edge.
    pub other_width: f32,
    /// The triangles that have it as a side.
    pub owners: Vec<u32>,
}

impl Edge {
    pub fn end(&self) -> Vec3 {
        self.start + self.direction * self.length
    }

    pub fn distance(&self, point: Vec3) -> f32 {
        let along = (point - self.start).dot(self.direction).clamp(0.0, self.length);
        point.distance(self.start + self.direction * along)
    }
}

pub fn find_edges(shape: &Shape, ground: &GroundHeights) -> Vec<Edge> {
    let chains = straight_chains(shape);
    let stacking = shape.soup.model.stacking;
    let wall = stacking.and_then(|_| Wall::of(&shape.soup, &shape.rays)).zip(stacking);
    let is_real = |edge: &Edge| {
        wall.is_none_or(|(wall, stacking)| !wall.is_seam([edge.start, edge.end()], stacking.load))
    };
    let edges = chains.par_iter().flat_map_iter(|chain| open_runs(shape, ground, chain));
    edges.filter(is_real).collect()
}

/// Convex sides of triangles that follow each other in a line round one patch.
fn straight_chains(shape: &Shape) -> Vec<Vec<Corner>> {
    let Shape { soup, topology, patches, .. } = shape;
    let convex = || topology.corners().filter(|&corner| patches.round_edge(corner).is_some());
    let place = |corner: Corner| (patches.regions.of(corner.triangle()), topology.point(corner));
    let direction = |corner: Corner| {
        let [from, to] = corner.ends(&soup.triangles);
        (to - from).normalize_or_zero()
    };
    let starting: FxHashMap<_, _> = convex().map(|corner| (place(corner), corner)).collect();
    let ending: FxHashMap<_, _> = convex().map(|corner| (place(corner.next()), corner)).collect();
    let mut taken = vec![false; soup.triangles.len() * 3];
    let mut chains = Vec::new();
    for seed in convex() {
        let mut take = |corner: &Corner| {
            direction(*corner).dot(direction(seed)) > STRAIGHT
                && !std::mem::replace(&mut taken[corner.0 as usize], true)
        };
        if !take(&seed) {
            continue;
        }
        let mut chain = vec![seed];
        while let Some(before) =
            ending.get(&place(chain[chain.len() - 1])).copied().filter(&mut take)
        {
            chain.push(before);
        }
        chain.reverse();
        while let Some(after) =
            starting.get(&place(chain[chain.len() - 1].next())).copied().filter(&mut take)
        {
            chain.push(after);
        }
        chains.push(chain);
    }
    chains
}

/// The stretches of a chain where neither face carries on into another piece or the ground.
fn open_runs(shape: &Shape, ground: &GroundHeights, chain: &[Corner]) -> Vec<Edge> {
    let triangles = &shape.soup.triangles;
    let first = chain[0];
    let (start, end) = (first.ends(triangles)[0], chain[chain.len() - 1].ends(triangles)[1]);
    let (Some(direction), Some(across)) =
        ((end - start).try_normalize(), shape.patches.round_edge(first))
    else {
        return Vec::new();
    };
    let [ours, theirs] = [first.triangle(), across].map(|triangle| triangles[triangle].normal);
    // Over a convex edge, each face leads away from the other's normal.
    let faces =
        [(ours, first.inward(triangles)), (theirs, -ours.reject_from(theirs).normalize_or_zero())];
    let is_open = |point: Vec3| {
        let carries_on = |&(normal, inward): &(Vec3, Vec3)| {
            let beyond = point - inward * JOINT * 1.5 + normal * JOINT;
            let hit = shape.rays.first_hit(beyond, -normal, JOINT * 2.0);
            hit.is_some_and(|hit| triangles[hit.triangle].normal.dot(normal).abs() > 0.98)
        };
        ground.clearance(point) > JOINT && !faces.iter().any(carries_on)
    };
    let length = start.distance(end);
    let checks = ((length / CHECK_SPACING).ceil() as usize).clamp(1, MAX_CHECKS);
    let step = length / checks as f32;
    let open: Vec<bool> =
        (0..checks).map(|check| is_open(start + direction * step * (check as f32 + 0.5))).collect();

    let face_width = shape.patches.width_at(first.triangle());
    let mut edges = Vec::new();
    let mut to = 0.0;
    for run in open.chunk_by(|a, b| a == b) {
        let from = to;
        to += step * run.len() as f32;
        let overlaps = |corner: &&Corner| {
            let [a, b] = corner.ends(triangles).map(|end| (end - start).dot(direction));
            a < to && b > from
        };
        if run[0] {
            edges.push(Edge {
                start: start + direction * from,
                direction,
                length: to - from,
                inward: faces[0].1,
                reach: (face_width * REACH_PER_WIDTH)
                    .clamp(shape.length(REACH[0]), shape.length(REACH[1])),
                face_width,
                other_width: shape.patches.width_at(across),
                owners: chain.iter().filter(overlaps).map(|c| c.triangle() as u32).collect(),
            });
        }
    }
    edges
}
