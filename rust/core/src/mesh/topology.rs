//! Which triangles meet, across pieces too, and at what angle.

use std::f32::consts::{PI, TAU};

use glam::{IVec3, Vec3};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Regions, Soup, Triangle};
use crate::math::cell_of;

/// Points closer than about this, in meters, are one point.
const WELD: f32 = 0.0005;
/// Keeps the weld's cell borders away from the round numbers that people model at.
const WELD_PHASE: f32 = 0.371;
/// More triangles than this on one edge are not told apart.
const MAX_FAN: usize = 24;
/// Within this angle, in radians, two triangles lie on each other.
const DOUBLED: f32 = 0.01;

/// A corner of a triangle, and the edge from it to the next corner: `3 × triangle + corner`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Corner(pub u32);

/// What lies across an edge.
#[derive(Clone, Copy)]
pub struct Neighbor {
    pub corner: Corner,
    /// In radians: 0 if flat, positive over a convex edge.
    pub turn: f32,
}

pub struct Topology {
    points: Vec<u32>,
    /// A corner that has none is its own.
    neighbors: Vec<Neighbor>,
}

/// The same for points that count as one.
pub fn weld(point: Vec3) -> IVec3 {
    cell_of(point / WELD + WELD_PHASE)
}

impl Corner {
    pub fn triangle(self) -> usize {
        self.0 as usize / 3
    }

    /// 0, 1 or 2.
    pub fn place(self) -> usize {
        self.0 as usize % 3
    }

    pub fn next(self) -> Corner {
        Corner(self.0 / 3 * 3 + (self.0 + 1) % 3)
    }

    pub fn of(triangle: usize) -> [Corner; 3] {
        [0, 1, 2].map(|place| Corner(triangle as u32 * 3 + place))
    }

    pub fn ends(self, triangles: &[Triangle]) -> [Vec3; 2] {
        let points = triangles[self.triangle()].points;
        [points[self.place()], points[self.next().place()]]
    }

    /// The direction from the edge into its triangle.
    pub fn inward(self, triangles: &[Triangle]) -> Vec3 {
        let [from, to] = self.ends(triangles);
        triangles[self.triangle()].normal.cross(to - from).normalize_or_zero()
    }
}

impl Topology {
    pub fn new(soup: &Soup) -> Topology {
        let mut cells = FxHashMap::default();
        let points: Vec<u32> = (soup.triangles.iter().flat_map(|triangle| triangle.points))
            .map(|point| {
                let next = cells.len() as u32;
                *cells.entry(weld(point)).or_insert(next)
            })
            .collect();
        drop(cells);
        let corners = || (0..points.len() as u32).into_par_iter().map(Corner);
        let ends = |corner: Corner| {
            let (a, b) = (points[corner.0 as usize], points[corner.next().0 as usize]);
            (a.min(b), a.max(b))
        };
        // The corners whose edges start at each point, in order.
        let mut starts = vec![0u32; points.iter().max().map_or(0, |&last| last as usize + 2)];
        (0..points.len() as u32).for_each(|at| starts[ends(Corner(at)).0 as usize] += 1);
        (1..starts.len()).for_each(|point| starts[point] += starts[point - 1]);
        let mut edges = vec![(0, Corner(0)); points.len()];
        for corner in (0..points.len() as u32).rev().map(Corner) {
            let (low, high) = ends(corner);
            starts[low as usize] -= 1;
            edges[starts[low as usize] as usize] = (high, corner);
        }
        starts.windows(2).for_each(|own| edges[own[0] as usize..own[1] as usize].sort_unstable());
        let neighbor = |corner: Corner| {
            let (low, high) = ends(corner);
            let all = &edges[starts[low as usize] as usize..starts[low as usize + 1] as usize];
            let fan = all[all.partition_point(|edge| edge.0 < high)..].iter().take(MAX_FAN);
            let others = fan.take_while(|edge| edge.0 == high && low != high).map(|edge| edge.1);
            first_met(&soup.triangles, corner, others).unwrap_or(Neighbor { corner, turn: 0.0 })
        };
        let neighbors = corners().map(neighbor).collect();
        Topology { points, neighbors }
    }

    /// The same number for all corners at one place.
    pub fn point(&self, corner: Corner) -> u32 {
        self.points[corner.0 as usize]
    }

    pub fn neighbor(&self, corner: Corner) -> Option<Neighbor> {
        Some(self.neighbors[corner.0 as usize]).filter(|own| own.corner != corner)
    }

    pub fn corners(&self) -> impl Iterator<Item = Corner> + use<> {
        (0..self.points.len() as u32).map(Corner)
    }

    /// Triangles that meet at an edge that `joined` accepts.
    pub fn pairs(
        &self,
        joined: impl Fn(Corner, Neighbor) -> bool,
    ) -> impl Iterator<Item = (usize, usize)> {
        self.corners().filter_map(move |corner| {
            let neighbor = self.neighbor(corner)?;
            joined(corner, neighbor).then(|| (corner.triangle(), neighbor.corner.triangle()))
        })
    }

    /// Triangles that meet with their fronts on the same side.
    pub fn pairs_wound_alike(&self) -> impl Iterator<Item = (usize, usize)> {
        self.pairs(|corner, neighbor| self.point(corner) != self.point(neighbor.corner))
    }

    /// Each region's width in meters: that of a long strip, or half the side of a square.
    pub fn widths(&self, triangles: &[Triangle], regions: &Regions) -> Vec<f32> {
        let mut sums = vec![(0.0, 0.0); regions.count];
        for corner in self.corners() {
            let region = regions.of(corner.triangle());
            sums[region].0 += triangles[corner.triangle()].area / 3.0;
            if self.neighbor(corner).is_none_or(|n| regions.of(n.corner.triangle()) != region) {
                let [from, to] = corner.ends(triangles);
                sums[region].1 += from.distance(to);
            }
        }
        // A closed, smooth shape has no outline.
        sums.iter().map(|&(area, outline)| f32::min(2.0 * area / outline, area.sqrt())).collect()
    }
}

/// The first of `others` that is met when turning about the edge, starting from its triangle's front.
fn first_met(
    triangles: &[Triangle],
    corner: Corner,
    others: impl Iterator<Item = Corner>,
) -> Option<Neighbor> {
    let (inward, normal) = (corner.inward(triangles), triangles[corner.triangle()].normal);
    others
        .filter(|&other| other != corner)
        .map(|other| {
            let theirs = other.inward(triangles);
            (other, libm::atan2f(theirs.dot(normal), theirs.dot(inward)).rem_euclid(TAU))
        })
        .filter(|(_, angle)| (DOUBLED..TAU - DOUBLED).contains(angle))
        .min_by(|a, b| a.1.total_cmp(&b.1))
        .map(|(corner, angle)| Neighbor { corner, turn: angle - PI })
}
