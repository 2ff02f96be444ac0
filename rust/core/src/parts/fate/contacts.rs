//! Which parts touch, and where. Two do if points of their surfaces share a small voxel.

use glam::IVec3;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::math::{Bounds, cell_of};
use crate::mesh::polygon::sample;
use crate::parts::{Class, Facet, Finish, Part, Stuff};

/// A voxel's side in meters where blocks are 1 m long, unless the surface would then cross more voxels than the second.
const VOXEL: f32 = 0.065;
const MAX_VOXELS: f32 = 600_000.0;
/// More parts than this in one voxel are not all paired.
const MAX_SHARING: usize = 12;
/// A voxel's place along one axis is kept in this many bits.
const BITS: u32 = 21;

/// For each part, each other part that it touches, and the box round where they do.
pub type Contacts = Vec<Vec<(u32, Bounds)>>;

pub fn contacts(parts: &[Part], facets: &[Facet], block: f32) -> Contacts {
    let mut of_part = vec![Vec::new(); parts.len()];
    facets
        .iter()
        .filter(|facet| facet.stuff != Stuff::Rebar)
        .for_each(|facet| of_part[facet.part as usize].push(facet));
    let area: f32 = facets.iter().map(|facet| facet.vector().length()).sum();
    let voxel = (VOXEL * block.sqrt().min(block)).max((area / MAX_VOXELS).sqrt());
    let corner = cell_of(Bounds::of(facets.iter().flat_map(|facet| facet.points)).min / voxel) - 1;
    // Two lattices, half a voxel apart, so that no border between voxels parts two faces.
    let mut marks: Vec<(u64, u32, bool)> = (of_part.par_iter().enumerate())
        .flat_map_iter(|(part, facets)| {
            // Whether only the rough inside of a break is there.
            let own: f32 = facets.iter().map(|facet| facet.vector().length()).sum();
            let mut cells = FxHashMap::default();
            cells.reserve((2.0 * own / (voxel * voxel)) as usize);
            for facet in facets {
                sample(facet.points, voxel, |point| {
                    for (lattice, phase) in [(0, 0.21), (1, 0.71)] {
                        let cell = packed(cell_of(point / voxel + phase) - corner, lattice);
                        *cells.entry(cell).or_insert(true) &= facet.finish == Finish::Core;
                    }
                });
            }
            cells.into_iter().map(move |(cell, is_core)| (cell, part as u32, is_core))
        })
        .collect();
    marks.par_sort_unstable_by_key(|&(cell, part, _)| u128::from(cell) << 32 | u128::from(part));
    let mut pairs: FxHashMap<(u32, u32), Bounds> = FxHashMap::default();
    for sharing in marks.chunk_by(|a, b| a.0 == b.0).filter(|sharing| sharing.len() > 1) {
        let (cell, lattice) = unpacked(sharing[0].0);
        let center = ((cell + corner).as_vec3() + 0.29 - 0.5 * lattice as f32) * voxel;
        for (at, one) in sharing.iter().enumerate() {
            for other in sharing[..at].iter().take(MAX_SHARING) {
                // A stone that stands out of a break reaches into the next block, but holds nothing.
                if (one.2 || other.2)
                    && [one.1, other.1]
                        .iter()
                        .all(|&part| parts[part as usize].class == Class::Wall)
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

/// One number sorts and hashes much faster than four.
#[inline]
fn packed(cell: IVec3, lattice: u64) -> u64 {
    let steps = cell.clamp(IVec3::ZERO, IVec3::splat((1 << BITS) - 1)).to_array();
    steps.into_iter().fold(lattice, |bits, step| bits << BITS | step as u64)
}

fn unpacked(bits: u64) -> (IVec3, u64) {
    let steps = [2, 1, 0].map(|place| (bits >> (place * BITS) & ((1 << BITS) - 1)) as i32);
    (steps.into(), bits >> (3 * BITS))
}
