//! Which parts touch, and where. Two do if points of their surfaces share a small voxel.

use glam::Vec3;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::math::{Bounds, cell_of};
use crate::mesh::polygon::sample;
use crate::parts::{Class, Facet, Finish, Part};

/// A voxel's side in meters where blocks are 1 m long, unless the surface would then cross more voxels than the second.
const VOXEL: f32 = 0.065;
const MAX_VOXELS: f32 = 600_000.0;
/// More parts than this in one voxel are not all paired.
const MAX_CROWD: usize = 12;

/// For each part, each other part that it touches, and the box round where they do.
pub fn contacts(parts: &[Part], facets: &[Facet], block: f32) -> Vec<Vec<(u32, Bounds)>> {
    let mut of_part = vec![Vec::new(); parts.len()];
    facets.iter().for_each(|facet| of_part[facet.part as usize].push(facet));
    let area: f32 = facets.iter().map(|facet| facet.vector().length()).sum();
    let voxel = (VOXEL * block.sqrt().min(block)).max((area / MAX_VOXELS).sqrt());
    // Two lattices, half a voxel apart, so that no border between voxels parts two faces.
    let mut marks: Vec<([i32; 4], u32, bool)> = (of_part.par_iter().enumerate())
        .flat_map_iter(|(part, facets)| {
            // Whether only the rough inside of a break is there.
            let mut cells = FxHashMap::default();
            for facet in facets {
                sample(facet.points, voxel * 0.9, |point| {
                    for (lattice, phase) in [(0, 0.21), (1, 0.71)] {
                        let cell = cell_of(point / voxel + phase).extend(lattice);
                        *cells.entry(cell).or_insert(true) &= facet.finish == Finish::Core;
                    }
                });
            }
            cells.into_iter().map(move |(cell, is_core)| (cell.to_array(), part as u32, is_core))
        })
        .collect();
    marks.par_sort_unstable();
    let mut pairs: FxHashMap<(u32, u32), Bounds> = FxHashMap::default();
    for crowd in marks.chunk_by(|a, b| a.0 == b.0) {
        let [x, y, z, lattice] = crowd[0].0.map(|step| step as f32);
        let center = (Vec3::new(x, y, z) + 0.29 - 0.5 * lattice) * voxel;
        for (at, one) in crowd.iter().enumerate() {
            for other in crowd[..at].iter().take(MAX_CROWD) {
                // A stone that stands out of a break reaches into the next block, but holds nothing.
                if (one.2 || other.2)
                    && [one.1, other.1].iter().all(|&it| parts[it as usize].class == Class::Wall)
                {
                    continue;
                }
                pairs.entry((one.1, other.1)).or_insert(Bounds::EMPTY).extend([center]);
            }
        }
    }
    let mut touching = vec![Vec::new(); parts.len()];
    for ((one, other), bounds) in pairs {
        touching[one as usize].push((other, bounds));
        touching[other as usize].push((one, bounds));
    }
    touching.iter_mut().for_each(|all| all.sort_by_key(|contact| contact.0));
    touching
}
