//! Gathers readings from all over the surface into the volume that the shader filters.

use glam::{UVec3, Vec3, Vec4};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::drip::{DRIP_LENGTH, UNDER_LEDGE, UNDER_SILL_END};
use super::probe::{Probe, Reading, SHELTERED};
use super::{Edge, Grid, GroundHeights};
use crate::math::{Bounds, ramp, to_byte, unpacked};
use crate::mesh::Shape;
use crate::progress::Progress;
use crate::random::Dice;

/// A surface's fields are stored this many voxels in front of it, so that the two sides of a thin
/// wall keep theirs apart.
pub const LOOKUP_LIFT: f32 = 1.0;
/// Wind drives rain round a building's corners: the added exposure, and its reach in meters.
const CORNER_EXPOSURE: f32 = 0.4;
const CORNER_REACH: f32 = 0.7;
/// A corner of the building, not of its trim, is this long, with a face this wide on one side and
/// a third as wide on the other.
const CORNER_LENGTH: f32 = 0.8;
const CORNER_FACE_WIDTH: f32 = 0.45;
/// Past this many points each ray costs more, in a deeper tree, so each point casts fewer.
const MANY_POINTS: usize = 150_000;
/// The fields keep every fifth level of a byte. The rest is the rays' noise, which would fill a stored bake.
const LEVEL_STEP: u8 = 5;
/// Readings are made this many points at a time, which bounds their memory.
const BATCH: usize = 1 << 15;
/// The same for the slices that are blurred.
const SLAB: usize = 10;

/// What goes into the wetness score. `shaders/stain.gdshaderinc` has the same numbers.
pub const WETNESS_PER_DAMP: f32 = 0.62;
pub const DAMP_PER_DRIP: f32 = 0.85;
pub const WETNESS_PER_CREVICE: f32 = 0.3;

/// Where stain starts and vines root, from what [`Fields::at`] gives.
pub fn wetness(fields: Vec4) -> f32 {
    let [crevice, _, drip, damp] = fields.to_array();
    WETNESS_PER_DAMP * damp.max(DAMP_PER_DRIP * drip * drip) + WETNESS_PER_CREVICE * crevice
}

/// Crevice, exposure, drip and damp as RGBA bytes, voxel by voxel.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct Fields {
    pub grid: Grid,
    #[serde(with = "crate::columns")]
    pub voxels: Vec<[u8; 4]>,
    /// What a fire leaves, for each voxel.
    pub soot: Vec<u8>,
}

/// Fields times their weight, and the weight: 0 where no reading fell.
#[derive(Clone, Copy, Default)]
struct Sum {
    fields: [f32; 4],
    weight: f32,
}

impl Sum {
    #[inline]
    fn add(&mut self, fields: Vec4, weight: f32) {
        self.fields = (Vec4::from(self.fields) + fields * weight).into();
        self.weight += weight;
    }

    #[inline]
    fn mean(&self) -> Option<Vec4> {
        (self.weight > 1e-7).then(|| Vec4::from(self.fields) / self.weight)
    }
}

impl Fields {
    pub(crate) fn new(
        shape: &Shape,
        grid: Grid,
        ground: &GroundHeights,
        (edges, sills): (&[Edge], &[([Vec3; 2], Vec3)]),
        soot: Vec<u8>,
        progress: &Progress,
    ) -> Option<Fields> {
        let mut sums = gather(shape, ground, grid, progress)?;
        add_sills(&mut sums, grid, sills);
        carry_drips_down(&mut sums, grid, shape.length(DRIP_LENGTH));
        let corners = corner_exposure(shape, grid, edges);
        let (layer, mut voxels) = ((grid.size.x * grid.size.y) as usize, vec![[0; 4]; sums.len()]);
        voxels.par_chunks_mut(SLAB * layer).enumerate().for_each(|(slab, voxels)| {
            let first = slab * SLAB * layer;
            let around = first.saturating_sub(layer)..sums.len().min(first + voxels.len() + layer);
            // The first pass evens out the rays' noise; both fill the voxels of faces too small for a reading.
            let blurred = Vec::from_iter(around.clone().map(|at| spread(&sums, grid, at, true)));
            for (at, voxel) in (first..).zip(voxels) {
                if let Some(mut fields) = spread(&blurred, grid, at - around.start, false).mean() {
                    fields.y += CORNER_EXPOSURE * corners[at] * ramp(0.0, SHELTERED, fields.y);
                    let level = |own: f32| to_byte(own.min(1.0) / f32::from(LEVEL_STEP));
                    *voxel = fields.to_array().map(|own| level(own) * LEVEL_STEP);
                }
            }
        });
        progress.advance(0.05).map(|()| Fields { grid, voxels, soot })
    }

    /// What the shader reads for a surface at `point`.
    pub fn at(&self, point: Vec3, normal: Vec3) -> Vec4 {
        let at = self.grid.locate(point + normal * self.grid.voxel * LOOKUP_LIFT);
        let (first, past) = (self.grid.index(at.as_uvec3()), at - at.as_uvec3().as_vec3());
        let (row, layer) =
            (self.grid.size.x as usize, (self.grid.size.x * self.grid.size.y) as usize);
        let mut lines = [Vec4::ZERO; 4];
        for (line, step) in lines.iter_mut().zip([0, row, layer, row + layer]) {
            let pair = &self.voxels[first + step..][..2];
            *line = unpacked(pair[0]).lerp(unpacked(pair[1]), past.x);
        }
        lines[0].lerp(lines[1], past.y).lerp(lines[2].lerp(lines[3], past.y), past.z) / 255.0
    }
}

fn gather(
    shape: &Shape,
    ground: &GroundHeights,
    grid: Grid,
    progress: &Progress,
) -> Option<Vec<Sum>> {
    let soup = &shape.soup;
    let mut points = Vec::new();
    for (index, triangle) in soup.visible().filter(|(_, triangle)| !soup.is_stray(triangle)) {
        grid.crossings(triangle, |point| points.push((point, index as u32)));
    }
    let probe = Probe { shape, ground, rounds: if points.len() > MANY_POINTS { 2 } else { 3 } };
    let mut sums = vec![Sum::default(); grid.count()];
    for batch in points.chunks(BATCH) {
        let readings: Vec<(Reading, Option<Reading>)> = (batch.par_iter())
            .map(|&(point, index)| {
                let triangle = &soup.triangles[index as usize];
                let turn =
                    Dice::new(grid.index(grid.locate(point).round().as_uvec3()) as u64).roll();
                let back = soup.material(triangle).double_sided.then(|| {
                    if probe.sees_out(point, -triangle.normal, turn) {
                        return probe.read(point, -triangle.normal, turn);
                    }
                    // Keeps the outdoors from spreading through a wall of one sheet.
                    Reading { fields: Vec4::ZERO, weight: 0.0005 }
                });
                (probe.read(point, triangle.normal, turn), back)
            })
            .collect();
        for (&(point, index), (front, back)) in batch.iter().zip(readings) {
            let lift = soup.triangles[index as usize].normal * grid.voxel * LOOKUP_LIFT;
            for (reading, lift) in back.iter().map(|back| (back, -lift)).chain([(&front, lift)]) {
                for (voxel, share) in grid.footprint(point + lift) {
                    sums[voxel].add(reading.fields, reading.weight * share);
                }
            }
        }
        progress.advance(0.45 * batch.len() as f32 / points.len() as f32)?;
    }
    Some(sums)
}

/// Rain runs off glass even where the window is only painted, and has no sill that a ray could find.
fn add_sills(sums: &mut [Sum], grid: Grid, sills: &[([Vec3; 2], Vec3)]) {
    for &([from, to], normal) in sills {
        let steps = (from.distance(to) / grid.voxel).ceil() as u32;
        for step in 0..=steps {
            let drip = if step == 0 || step == steps { UNDER_SILL_END } else { UNDER_LEDGE };
            let below = from.lerp(to, step as f32 / steps.max(1) as f32)
                + (normal * LOOKUP_LIFT - Vec3::Y) * grid.voxel;
            for (voxel, _) in grid.footprint(below) {
                let sum = &mut sums[voxel];
                let outdoors = sum.mean().map_or(0.0, |fields| ramp(0.0, SHELTERED, fields.y));
                sum.fields[2] = sum.fields[2].max(drip * outdoors * sum.weight);
            }
        }
    }
}

/// Lets a streak run on over bands and joints that are too shallow to stop it.
fn carry_drips_down(sums: &mut [Sum], grid: Grid, drip_length: f32) {
    let (row, fall) = (grid.size.x as usize, 1.3 * grid.voxel / drip_length);
    sums.par_chunks_mut(row * grid.size.y as usize).for_each(|slice| {
        for index in (0..slice.len() - row).rev() {
            if let (Some(above), Some(here)) = (slice[index + row].mean(), slice[index].mean()) {
                let carried = (above.z - fall) * ramp(0.0, SHELTERED, here.y);
                slice[index].fields[2] = here.z.max(carried) * slice[index].weight;
            }
        }
    });
}

/// One voxel: filled from its neighbors if it is empty, and with `blur` mixed with them if it is not.
#[inline]
fn spread(sums: &[Sum], grid: Grid, index: usize, blur: bool) -> Sum {
    let (mut sum, mean) = (sums[index], sums[index].mean());
    if mean.is_some() && !blur {
        return sum;
    }
    let row = grid.size.x as isize;
    let layer = row * grid.size.y as isize;
    // The grid's margin is empty, so it does no harm that a step wraps round to the next row.
    for step in [1, -1, row, -row, layer, -layer] {
        let Some(other) = sums.get(index.wrapping_add_signed(step)) else { continue };
        let Some(theirs) = other.mean() else { continue };
        // An indoor voxel takes nothing from the outdoor one across the wall.
        let through_wall = mean.is_some_and(|own| own.y < 0.02 && theirs.y > SHELTERED * 0.8);
        if !through_wall {
            sum.add(theirs, other.weight * 0.6);
        }
    }
    sum
}

/// For each voxel: 1 on an upright corner of the building, 0 out of its reach.
fn corner_exposure(shape: &Shape, grid: Grid, edges: &[Edge]) -> Vec<f32> {
    let reach = shape.length(CORNER_REACH);
    let mut nearness = vec![0.0f32; grid.count()];
    let is_corner = |edge: &&Edge| {
        edge.length >= shape.length(CORNER_LENGTH)
            && edge.face_width.min(edge.other_width * 3.0) >= shape.length(CORNER_FACE_WIDTH)
            && edge.direction.y.abs() > 0.7
    };
    for edge in edges.iter().filter(is_corner) {
        let around = Bounds::of([edge.start, edge.end()]).grown(reach);
        let (low, high) =
            (grid.locate(around.min).as_uvec3(), grid.locate(around.max).as_uvec3() + 1);
        for z in low.z..=high.z {
            for y in low.y..=high.y {
                for x in low.x..=high.x {
                    let cell = UVec3::new(x, y, z);
                    let near = ramp(reach, reach / 5.0, edge.distance(grid.center(cell)));
                    let voxel = &mut nearness[grid.index(cell)];
                    *voxel = voxel.max(near * near);
                }
            }
        }
    }
    nearness
}
