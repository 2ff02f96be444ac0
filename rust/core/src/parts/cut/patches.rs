//! Splits triangles by the cells, and joins the fragments into patches of surface.

use std::collections::BTreeMap;
use std::ops::Range;

use disjoint::DisjointSet;
use glam::{IVec3, Vec3};
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::cells::{COURSE, Cells};
use crate::mesh::polygon::{area_vector, sides, triangulate};
use crate::mesh::{Cutting, Regions, weld, without_t_junctions};
use crate::parts::Building;
use crate::parts::sorting::{Assignment, Sorting};

/// A patch of less than this share of a block's face joins its neighbor.
const SCRAP: f32 = 0.2;
/// Triangles are completed this many at a time, which bounds the memory of their polygons.
const BATCH: usize = 1 << 14;

/// A convex piece of one of the user's triangles.
pub struct Fragment {
    pub source: u32,
    /// Among the points and the corners of all.
    places: Range<u32>,
    pub cell: u32,
    pub area: f32,
}

#[derive(Default)]
pub struct CutPatches {
    pub fragments: Vec<Fragment>,
    points: Vec<Vec3>,
    corners: Vec<u32>,
    /// Each patch's fragments.
    pub members: Vec<Vec<usize>>,
    /// For each corner's number, the direction into the surface.
    pub inward: Vec<Vec3>,
}

impl CutPatches {
    pub fn new(building: Building, sorting: &Sorting, cells: &Cells, block: f32) -> CutPatches {
        let mut patches = CutPatches::default();
        patches.add_fragments(building, sorting, cells);
        patches.members = join(&patches, sorting, SCRAP * COURSE * block * block).members();
        patches
    }

    pub fn points(&self, fragment: usize) -> &[Vec3] {
        let Range { start, end } = self.fragments[fragment].places;
        &self.points[start as usize..end as usize]
    }

    /// The same number for all corners at one place in one shell.
    pub fn corners(&self, fragment: usize) -> &[u32] {
        let Range { start, end } = self.fragments[fragment].places;
        &self.corners[start as usize..end as usize]
    }

    pub fn triangles(&self, fragment: usize) -> impl Iterator<Item = [Vec3; 3]> {
        let points = self.points(fragment);
        triangulate(points).into_iter().map(|corners| corners.map(|at| points[at]))
    }

    /// How many triangles all fragments make.
    pub fn triangle_count(&self) -> usize {
        self.points.len() - 2 * self.fragments.len()
    }

    fn add_fragments(&mut self, building: Building, sorting: &Sorting, cells: &Cells) {
        let (shape, triangles) = (building.shape, &building.shape.soup.triangles);
        let cut = |index: usize| match sorting.assignments[index] {
            Assignment::Whole(part) => Cutting::Whole(part),
            Assignment::Cut(zone) => {
                let pattern = super::pattern(building, index, zone);
                Cutting::of(cells.split(&triangles[index], pattern), u32::MAX)
            }
        };
        let split: Vec<Cutting<u32>> = (0..triangles.len()).into_par_iter().map(cut).collect();
        let mut numbers: FxHashMap<(u32, IVec3), u32> = FxHashMap::default();
        for first in (0..triangles.len()).step_by(BATCH) {
            let batch = (first..triangles.len().min(first + BATCH)).into_par_iter();
            let all: Vec<_> =
                batch.map(|index| without_t_junctions(shape, &split, index)).collect();
            for (source, polygons) in (first..).zip(all) {
                for (cell, points) in polygons {
                    let start = self.points.len() as u32;
                    for &point in &points {
                        let place = (sorting.shells.of(source) as u32, weld(point));
                        let next = numbers.len() as u32;
                        self.corners.push(*numbers.entry(place).or_insert(next));
                    }
                    self.points.extend(&points);
                    let (places, area) =
                        (start..self.points.len() as u32, area_vector(&points).length());
                    self.fragments.push(Fragment { source: source as u32, places, cell, area });
                }
            }
        }
        let mut inward = vec![Vec3::ZERO; numbers.len()];
        for (number, fragment) in self.fragments.iter().enumerate() {
            let points = self.points(number);
            let mut before = (points[points.len() - 1] - points[0]).normalize_or_zero();
            for ((point, next), &corner) in sides(points).zip(self.corners(number)) {
                let after = (next - point).normalize_or_zero();
                let angle = libm::acosf(before.dot(after).clamp(-1.0, 1.0));
                inward[corner as usize] -= triangles[fragment.source as usize].normal * angle;
                before = -after;
            }
        }
        self.inward = inward.into_iter().map(Vec3::normalize_or_zero).collect();
    }
}

/// Fragments of one cell that meet are a patch, and a scrap joins the patch that it borders most.
fn join(all: &CutPatches, sorting: &Sorting, scrap: f32) -> Regions {
    let fragments = &all.fragments;
    let assignment = |fragment: usize| sorting.assignments[fragments[fragment].source as usize];
    let mut first_on = FxHashMap::with_capacity_and_hasher(all.points.len() / 2, FxBuildHasher);
    let (mut sets, mut borders) = (DisjointSet::with_len(fragments.len()), Vec::new());
    for (index, fragment) in fragments.iter().enumerate() {
        for ((a, b), (from, to)) in sides(all.corners(index)).zip(sides(all.points(index))) {
            let other = *first_on.entry((a.min(b), a.max(b))).or_insert(index as u32) as usize;
            match (assignment(index), assignment(other)) {
                (own, theirs) if own == theirs && fragment.cell == fragments[other].cell => {
                    sets.join(index, other);
                }
                (Assignment::Cut(_), Assignment::Cut(_)) => {
                    borders.push((index, other, from.distance(to)))
                }
                _ => {}
            }
        }
    }
    drop(first_on);
    let patches = Regions::of_sets(&sets);
    let mut areas = vec![0.0; patches.count];
    fragments
        .iter()
        .enumerate()
        .for_each(|(index, fragment)| areas[patches.of(index)] += fragment.area);
    let mut shared: BTreeMap<(usize, usize), (f32, (usize, usize))> = BTreeMap::new();
    for (one, other, length) in borders {
        for (own, theirs) in [(one, other), (other, one)] {
            let key = (patches.of(own), patches.of(theirs));
            if areas[key.0] < scrap && areas[key.0] <= areas[key.1] {
                // A wall's scrap would rather stay with the wall than go with the roof.
                let weight = if assignment(own) == assignment(theirs) { 4.0 } else { 1.0 };
                shared.entry(key).or_insert((0.0, (own, theirs))).0 += length * weight;
            }
        }
    }
    let shared: Vec<_> = shared.into_iter().collect();
    let longest = shared.chunk_by(|a, b| a.0.0 == b.0.0).filter_map(|borders| {
        borders.iter().map(|border| border.1).max_by(|a, b| a.0.total_cmp(&b.0))
    });
    longest.for_each(|(_, (one, other))| _ = sets.join(one, other));
    Regions::of_sets(&sets)
}
