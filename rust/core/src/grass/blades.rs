//! A cell's blades as `shaders/grass.gdshader` reads them, and the meshes that it bends.

use glam::{IVec2, Mat3, Vec2, Vec3, Vec3Swizzles};
use noise::{NoiseFn, Perlin};

use super::footprint::Verge;
use super::lattice::TOP_LEVEL;
use super::{BladeRoot, Field, GrassCell};
use crate::math::{Bounds, along_plane, cell_of};
use crate::ranking::Ranking;

/// From one clump to the next, and from one lush patch to the next at two sizes, in meters.
const CLUMP: f32 = 0.42;
const PATCHES: [f32; 2] = [2.7, 9.3];
/// The least and the most that a clump, and a blade in it, multiply its height by.
const CLUMP_SIZES: [f32; 2] = [0.62, 1.42];
const BLADE_SIZES: [f32; 2] = [0.62, 1.2];
/// How much taller a lush patch is.
const PATCH_SIZE: f32 = 0.42;
/// Each blade has this many more at its root, of one triangle each. Nearby they are the short layer under
/// it, and far off, where blades are few, they make it a tuft.
const COMPANIONS: usize = 2;
/// The index, after the blade and its companions, of a flat dark triangle that shades the ground. The farthest mesh lacks it.
pub const ROOT_SHADE: usize = COMPANIONS + 1;
/// The most that the shader's lands and stalks add to a blade's length.
const MAX_STRETCH: f32 = 1.9;
/// The farthest that it moves those from the root for each detail distance, in meters.
const MAX_SPREAD: f32 = 0.05;
/// More than any blade needs, in meters.
const MAX_HEADROOM: f32 = 100.0;
/// A cell knows how many of its blades show at this many distances for each doubling.
const STEPS: usize = 4;

/// What is drawn from a distance on, in detail distances. The shader has finished the change by then.
pub struct BladeMesh {
    pub from: f32,
    segments: usize,
}

pub const BLADE_MESHES: [BladeMesh; 4] = [
    BladeMesh { from: 0.0, segments: 8 },
    BladeMesh { from: 0.5, segments: 4 },
    BladeMesh { from: 1.5, segments: 2 },
    BladeMesh { from: 3.5, segments: 1 },
];

/// A MultiMesh's buffer: three rows of a transform, a color and custom data for each. Those that show
/// from farthest come first.
pub struct Blades {
    pub instances: Vec<[f32; 20]>,
    /// Which of [`BLADE_MESHES`] they need.
    pub mesh: usize,
    pub outline: Outline,
}

/// What is kept of a cell once the GPU has its blades.
#[derive(Clone, Copy)]
pub struct Outline {
    pub roots: Bounds,
    /// The largest size, and the largest by a wall.
    sizes: [f32; 2],
    /// How many blades show from each distance.
    counts: [u32; STEPS * (TOP_LEVEL as usize + 1)],
    level: u8,
}

/// The shader's settings that blades need room for.
#[derive(Clone, Copy, PartialEq)]
pub struct BladeRoom {
    pub height: f32,
    pub width: f32,
    pub neglect_height: f32,
}

impl Outline {
    /// `distance` is in detail distances.
    pub fn count_at(&self, distance: f32) -> usize {
        self.counts[((libm::log2f(distance) * STEPS as f32) as usize).min(self.counts.len() - 1)]
            as usize
    }

    pub fn bounds(&self, room: BladeRoom) -> Bounds {
        let length =
            self.sizes[0].max(self.sizes[1] * room.neglect_height) * room.height * MAX_STRETCH;
        // A blade that is bent far is shorter than one that stands.
        let reach = Vec3::new(0.8, 1.0, 0.8) * length
            + (room.width * 4.0 + MAX_SPREAD) * (2 << self.level) as f32;
        Bounds { min: self.roots.min - reach.with_y(reach.y / 2.0), max: self.roots.max + reach }
    }
}

impl BladeMesh {
    /// Its vertices as (side, share of the length, number of the blade), and its indices.
    pub fn arrays(&self) -> (Vec<Vec3>, Vec<i32>) {
        let (mut vertices, mut indices) = (Vec::new(), Vec::new());
        for blade in 0..=if self.segments > 1 { ROOT_SHADE } else { COMPANIONS } {
            let (segments, first) = (if blade == 0 { self.segments } else { 1 }, vertices.len());
            vertices.extend((0..=2 * segments).map(|at| {
                let along = (at / 2) as f32 / segments as f32;
                Vec3::new((at % 2) as f32 * 2.0 - 1.0, along, blade as f32)
            }));
            let strip = (0..2 * segments - 1).flat_map(|at| [at + at % 2, at + 1 - at % 2, at + 2]);
            indices.extend(strip.map(|at| (first + at) as i32));
        }
        (vertices, indices)
    }
}

impl Field {
    pub(super) fn blades(&self, cell: GrassCell, mesh: usize) -> Blades {
        const REACH: usize = 16;
        let mut lushness = Lushness::new(self.lattice.hash(0, IVec2::MAX));
        let mut instances = Vec::with_capacity(self.lattice.sites_per_cell());
        let (mut roots, mut sizes) = (Bounds::EMPTY, [0.0_f32; 2]);
        self.each_root(cell, |root| {
            let (size, instance) = self.instance(&root, &mut lushness);
            let largest = &mut sizes[usize::from(root.verdict.slot > 0)];
            *largest = largest.max(size);
            roots.extend([root.spot.position]);
            instances.push(instance);
        });
        instances.sort_falling(|blade| blade[REACH]);
        let counts = std::array::from_fn(|step| {
            let distance = libm::exp2f(step as f32 / STEPS as f32);
            instances.partition_point(|blade| blade[REACH] >= distance) as u32
        });
        Blades { instances, mesh, outline: Outline { roots, sizes, counts, level: cell.level } }
    }

    /// Its size, and its instance. Y is the ground's normal, as long as that size. Z is the way that it
    /// leans, as long as its headroom. X is as long as Y, but shorter at an edge.
    fn instance(&self, root: &BladeRoot, lushness: &mut Lushness) -> (f32, [f32; 20]) {
        let BladeRoot { site, spot, verdict, .. } = root;
        let (normal, color) = self.ground.look_at(spot);
        let (square, outward, clump) = self.clump(site.position);
        let own = [site.number(2), site.number(3)];
        let lush = lushness.of(square);
        let between = |[low, high]: [f32; 2], share: f32| low + (high - low) * share;
        let size = root.size
            * between(CLUMP_SIZES, clump[0] * clump[0].sqrt())
            * between(BLADE_SIZES, own[0])
            * (1.15 - 0.45 * outward.length_squared().min(1.0))
            * (1.0 + PATCH_SIZE * lush);
        let stray = Vec2::from(own.map(|own| own * 16.0 - f32::from((own * 16.0) as u8))) - 0.47;
        let lean = outward * 1.3 + (Vec2::new(clump[1], clump[2]) - 0.5) * 0.9 + stray * 1.1;
        let Verge { nearness, outward, openness, headroom } = verdict.verge;
        let lean = lean + outward * 2.5 * nearness * nearness;
        let lean = along_plane(lean.extend(0.0).xzy(), normal);
        let side = normal.cross(lean) * size * root.size.min(0.5 + 0.5 * openness);
        let rows =
            Mat3::from_cols(side, normal * size, lean * headroom.min(MAX_HEADROOM)).transpose();
        let tone = 0.42 * (clump[3] * 2.0 - 1.0) - 0.85 * lush;
        let nearness = if verdict.is_inside { -1.0 } else { nearness };
        let instance = bytemuck::cast([
            rows.x_axis.extend(spot.position.x).to_array(),
            rows.y_axis.extend(spot.position.y).to_array(),
            rows.z_axis.extend(spot.position.z).to_array(),
            color.extend(own[1]).to_array(),
            [self.lattice.reach(site), nearness, verdict.slot.into(), tone],
        ]);
        (size, instance)
    }

    /// The nearest clump's square, the way from its middle in clumps, and four numbers of its own.
    fn clump(&self, place: Vec2) -> (IVec2, Vec2, [f32; 4]) {
        let place = place / CLUMP;
        let first = cell_of((place - 0.5).extend(0.0)).truncate();
        let all = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(|step| {
            let (square, hash) = (first + step, self.lattice.hash(TOP_LEVEL + 1, first + step));
            let middle = Vec2::new(((hash >> 32) as u8).into(), ((hash >> 40) as u8).into());
            (square, place - square.as_vec2() - (middle * (0.8 / 255.0) + 0.1), hash as u32)
        });
        // Which is nearest can't be foreseen, so it is found without a branch.
        let ranks = [0, 1, 2, 3].map(|at| all[at].1.length_squared().to_bits() & !3 | at as u32);
        let (square, outward, bits) = all[ranks.into_iter().fold(u32::MAX, u32::min) as usize & 3];
        (square, outward, bits.to_le_bytes().map(|byte| f32::from(byte) / 255.0))
    }
}

/// How lush each clump is, from about −1 to 1. Its blades come in runs, so the last ones are kept.
struct Lushness {
    patches: Perlin,
    known: [[Option<(IVec2, f32)>; 8]; 8],
}

impl Lushness {
    fn new(seed: u64) -> Lushness {
        Lushness { patches: Perlin::new(seed as u32), known: Default::default() }
    }

    fn of(&mut self, square: IVec2) -> f32 {
        let slot = &mut self.known[square.x as usize % 8][square.y as usize % 8];
        slot.take_if(|known| known.0 != square);
        let measure = || {
            let place = (square.as_vec2() + 0.5) * CLUMP;
            let lush = PATCHES.map(|size| self.patches.get((place / size).as_dvec2().to_array()));
            (square, (0.6 * lush[0] + 0.75 * lush[1]) as f32)
        };
        slot.get_or_insert_with(measure).1
    }
}
