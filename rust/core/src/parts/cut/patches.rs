//! Splits triangles by the cells, and joins the fragments into patches of surface.

use std::collections::BTreeMap;

use glam::{IVec3, Vec3};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::cells::{COURSE, Cells};
use crate::mesh::polygon::{area_vector, sides, triangulate};
use crate::mesh::{Regions, weld, without_t_junctions};
use crate::parts::Building;
use crate::parts::sorting::{Assignment, Sorting};

/// A patch of less than this share of a block's face joins its neighbor.
const SCRAP: f32 = 0.2;

/// A convex piece of one of the user's triangles.
pub struct Fragment {
    pub source: u32,
    pub points: Vec<Vec3>,
    /// The same number for all corners at one place in one shell.
    pub corners: Vec<u32>,
    pub cell: u32,
    pub area: f32,
}

pub struct CutPatches {
    pub fragments: Vec<Fragment>,
    /// Each patch's fragments.
    pub members: Vec<Vec<usize>>,
    /// For each corner's number, the direction into the surface.
    pub inward: Vec<Vec3>,
}

impl Fragment {
    pub fn triangles(&self) -> impl Iterator<Item = [Vec3; 3]> {
        triangulate(&self.points).into_iter().map(|corners| corners.map(|at| self.points[at]))
    }
}

impl CutPatches {
    pub fn new(building: Building, sorting: &Sorting, cells: &Cells, block: f32) -> CutPatches {
        let (shape, triangles) = (building.shape, &building.shape.soup.triangles);
        let split: Vec<Vec<(u32, Vec<Vec3>)>> =
            (triangles.par_iter().zip(&sorting.assignments).enumerate())
                .map(|(index, (triangle, assignment))| {
                    let (cell, pieces) = match *assignment {
                        Assignment::Whole(part) => (part, Vec::new()),
                        Assignment::Cut(zone) => {
                            (u32::MAX, cells.split(triangle, super::pattern(building, index, zone)))
                        }
                    };
                    let cell = pieces.first().map_or(cell, |piece| piece.0);
                    if pieces.len() > 1 { pieces } else { vec![(cell, triangle.points.to_vec())] }
                })
                .collect();
        let mut fragments: Vec<Fragment> = (0..triangles.len())
            .into_par_iter()
            .flat_map_iter(|index| {
                without_t_junctions(shape, &split, index).into_iter().map(move |(cell, points)| {
                    let area = area_vector(&points).length();
                    Fragment { source: index as u32, points, corners: Vec::new(), cell, area }
                })
            })
            .collect();

        let mut numbers: FxHashMap<(usize, IVec3), u32> = FxHashMap::default();
        let mut inward = Vec::new();
        for fragment in &mut fragments {
            let (source, count) = (fragment.source as usize, fragment.points.len());
            for (at, &point) in fragment.points.iter().enumerate() {
                let corner =
                    *numbers.entry((sorting.shells.of(source), weld(point))).or_insert_with(|| {
                        inward.push(Vec3::ZERO);
                        inward.len() as u32 - 1
                    });
                let [before, after] = [at + count - 1, at + 1]
                    .map(|at| (fragment.points[at % count] - point).normalize_or_zero());
                let angle = libm::acosf(before.dot(after).clamp(-1.0, 1.0));
                inward[corner as usize] -= triangles[source].normal * angle;
                fragment.corners.push(corner);
            }
        }
        inward.iter_mut().for_each(|way| *way = way.normalize_or_zero());
        let members = join(&fragments, sorting, SCRAP * COURSE * block * block).members();
        CutPatches { fragments, members, inward }
    }
}

/// Fragments of one cell that meet are a patch, and a scrap joins the patch that it borders most.
fn join(fragments: &[Fragment], sorting: &Sorting, scrap: f32) -> Regions {
    let assignment = |fragment: usize| sorting.assignments[fragments[fragment].source as usize];
    let mut first_on = FxHashMap::default();
    let (mut joins, mut borders) = (Vec::new(), Vec::new());
    for (index, fragment) in fragments.iter().enumerate() {
        for ((a, b), (from, to)) in sides(&fragment.corners).zip(sides(&fragment.points)) {
            let other = *first_on.entry((a.min(b), a.max(b))).or_insert(index);
            match (assignment(index), assignment(other)) {
                (own, theirs) if own == theirs && fragment.cell == fragments[other].cell => {
                    joins.push((index, other));
                }
                (Assignment::Cut(_), Assignment::Cut(_)) => {
                    borders.push((index, other, from.distance(to)))
                }
                _ => {}
            }
        }
    }
    let patches = Regions::new(fragments.len(), joins.iter().copied());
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
    Regions::new(fragments.len(), joins.into_iter().chain(longest.map(|border| border.1)))
}
