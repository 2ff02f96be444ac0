//! Which parts touch, and where. Two do if points of their surfaces share a small voxel.

use glam::{IVec3, Vec3, Vec4};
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
const BITS: u32 = 15;
/// Under those come a part's number, and whether only the rough inside of a break is there.
const PART_BITS: u32 = 17;

/// For each part, each other part that it touches, and the box round where they do.
pub type Contacts = Vec<Vec<(u32, Bounds)>>;

pub fn contacts(parts: &[Part], facets: &[Facet], block: f32) -> Contacts {
    let mut of_part = vec![Vec::new(); parts.len()];
    facets
        .iter()
        .filter(|facet| facet.stuff != Stuff::Rebar)
        .for_each(|facet| of_part[facet.part as usize].push(facet));
    let area: f32 = facets.iter().map(|facet| facet.vector().length()).sum();
    let bounds = Bounds::of(facets.iter().flat_map(|facet| facet.points));
    let voxel = (VOXEL * block.sqrt().min(block)).max((area / MAX_VOXELS).sqrt());
    let voxel = voxel.max(bounds.size().max_element() / ((1 << BITS) - 4) as f32);
    let corner = cell_of(bounds.min / voxel) - 1;
    // Two lattices, half a voxel apart, so that no border between voxels parts two faces.
    let mut marks: Vec<u64> = (of_part.par_iter().enumerate())
        .flat_map_iter(|(part, facets)| {
            let own: f32 = facets.iter().map(|facet| facet.vector().length()).sum();
            let mut cells = FxHashMap::default();
            cells.reserve((3.0 * own / (voxel * voxel)) as usize);
            for facet in facets {
                let points = facet.points.map(|point| point / voxel - corner.as_vec3());
                sample(points, 1.0, |point| {
                    for (lattice, phase) in [(0, 0.21), (1, 0.71)] {
                        let is_core = cells.entry(packed(point + phase, lattice)).or_insert(true);
                        *is_core &= facet.finish == Finish::Core;
                    }
                });
            }
            let mark =
                move |(cell, is_core)| cell << PART_BITS | (part as u64) << 1 | u64::from(is_core);
            cells.into_iter().map(mark)
        })
        .collect();
    marks.par_sort_unstable();
    let owner = |mark: &u64| (u32::from((mark >> 1) as u16), mark & 1 == 1);
    let mut pairs: FxHashMap<(u32, u32), Bounds> = FxHashMap::default();
    for sharing in
        marks.chunk_by(|a, b| (a ^ b) >> PART_BITS == 0).filter(|sharing| sharing.len() > 1)
    {
        let (cell, lattice) = unpacked(sharing[0] >> PART_BITS);
        let center = ((cell + corner).as_vec3() + 0.29 - 0.5 * lattice as f32) * voxel;
        for (at, one) in sharing.iter().map(owner).enumerate() {
            for other in sharing[..at].iter().map(owner).take(MAX_SHARING) {
                // A stone that stands out of a break reaches into the next block, but holds nothing.
                if (one.1 || other.1)
                    && [one.0, other.0]
                        .iter()
                        .all(|&part| parts[part as usize].class == Class::Wall)
                {
                    continue;
                }
                pairs.entry((one.0, other.0)).or_insert(Bounds::EMPTY).extend([center]);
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
fn packed(point: Vec3, lattice: u64) -> u64 {
    // A float of this size has whole numbers in its low bits, which is quicker than a cast.
    let steps: [u32; 4] = bytemuck::cast::<Vec4, _>(point.extend(0.0) - 0.5 + (3 << 22) as f32);
    steps[..3].iter().fold(lattice, |bits, step| bits << BITS | u64::from(step & ((1 << BITS) - 1)))
}

fn unpacked(bits: u64) -> (IVec3, u64) {
    let steps = [2, 1, 0].map(|place| (bits >> (place * BITS) & ((1 << BITS) - 1)) as i32);
    (steps.into(), bits >> (3 * BITS))
}
