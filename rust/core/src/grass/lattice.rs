//! The places that blades can have: one in each square of a lattice.
//!
//! Each block of 2 × 2 squares hands one of its places up to the next level, and so on. A level has a
//! quarter of the blades of the one below, and takes over at twice its distance, so the blades on screen
//! are equally dense at every distance and a far cell holds some of a near one's.

use glam::{IVec2, Vec2, Vec3};

use crate::random::{mix, scramble};

pub const TOP_LEVEL: u8 = 8;
/// A finest cell's side, as a share of the detail distance, within these numbers of squares.
const CELL_SHARE: f32 = 0.7;
const CELL_SQUARES: [f32; 2] = [8.0, 128.0];

/// A square of ground that is grown and drawn as one. Each level's are twice as wide as the last's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct GrassCell {
    pub level: u8,
    pub at: IVec2,
}

pub struct Lattice {
    spacing: f32,
    /// Blocks along a cell's side.
    side: i32,
    seed: u64,
    pub detail_distance: f32,
}

#[derive(Clone, Copy)]
pub struct LatticeSite {
    pub position: Vec2,
    square: IVec2,
    bits: u32,
}

/// A cell's, row by row.
pub struct LatticeSites {
    pub all: Vec<LatticeSite>,
    pub corners: [Vec2; 2],
    side: i32,
}

impl GrassCell {
    pub fn children(self) -> [GrassCell; 4] {
        [0, 1, 2, 3].map(|which| GrassCell { level: self.level - 1, at: child(self.at, which) })
    }
}

fn child(block: IVec2, which: u64) -> IVec2 {
    block * 2 + IVec2::new(which as i32 & 1, which as i32 >> 1 & 1)
}

impl LatticeSite {
    /// It grows where more than this share does.
    pub fn hardiness(&self) -> f32 {
        self.number(0)
    }

    /// One of its four numbers, from 0 up to 1. The first two are the lattice's own.
    pub fn number(&self, which: usize) -> f32 {
        f32::from(self.bits.to_le_bytes()[which]) / 256.0
    }
}

impl Lattice {
    pub fn new(density: f32, seed: u64, detail_distance: f32) -> Lattice {
        let spacing = 1.0 / density.sqrt();
        let detail_distance = detail_distance.min(CELL_SQUARES[1] * spacing / CELL_SHARE);
        let side = (detail_distance * CELL_SHARE / spacing).max(CELL_SQUARES[0]).round() as i32;
        Lattice { spacing, side, seed: mix(seed), detail_distance }
    }

    pub fn farthest(&self) -> f32 {
        self.detail_distance * (1 << TOP_LEVEL) as f32
    }

    pub fn sites_per_cell(&self) -> usize {
        (self.side * self.side) as usize
    }

    pub fn corners(&self, cell: GrassCell) -> [Vec2; 2] {
        [cell.at, cell.at + 1].map(|at| at.as_vec2() * self.width(cell.level))
    }

    /// The cells of a level that a rectangle touches.
    pub fn cells(&self, level: u8, corners: [Vec2; 2]) -> impl Iterator<Item = GrassCell> + use<> {
        let [low, high] = corners.map(|corner| (corner / self.width(level)).floor().as_ivec2());
        (low.y..=high.y).flat_map(move |z| {
            (low.x..=high.x).map(move |x| GrassCell { level, at: IVec2::new(x, z) })
        })
    }

    pub fn sites(&self, cell: GrassCell) -> LatticeSites {
        let mut all = Vec::with_capacity(self.sites_per_cell());
        for z in 0..self.side {
            all.extend((0..self.side).map(|x| {
                let block = cell.at * self.side + IVec2::new(x, z);
                let levels = (1..=cell.level).rev();
                let square = levels.fold(block, |at, level| child(at, self.hash(level, at)));
                let hash = self.hash(0, square);
                let jitter = Vec2::new((hash as u16).into(), ((hash >> 16) as u16).into());
                let position = (square.as_vec2() + (jitter + 0.5) / 65536.0) * self.spacing;
                LatticeSite { position, square, bits: (hash >> 32) as u32 }
            }));
        }
        LatticeSites { all, corners: self.corners(cell), side: self.side }
    }

    /// The distance by which its blade has gone, in detail distances. The share that reaches `d` is 1/d².
    pub fn reach(&self, site: &LatticeSite) -> f32 {
        let is_handed_up = |&level: &u8| {
            let block = site.square >> i32::from(level);
            child(block, self.hash(level, block)) == site.square >> i32::from(level - 1)
        };
        let level = (1..=TOP_LEVEL).take_while(is_handed_up).count();
        (2 << level) as f32 / (1.0 + 3.0 * site.number(1)).sqrt()
    }

    /// Numbers for a square of any lattice. Those of the levels have salts up to `TOP_LEVEL`.
    pub fn hash(&self, salt: u8, at: IVec2) -> u64 {
        let place = u64::from(at.x.cast_unsigned()) << 32 | u64::from(at.y.cast_unsigned());
        scramble(place ^ self.seed.wrapping_mul(2 * u64::from(salt) + 1))
    }

    fn width(&self, level: u8) -> f32 {
        (self.side << level) as f32 * self.spacing
    }
}

impl LatticeSites {
    /// Visits those that may be in a rectangle.
    #[inline]
    pub fn each_in(&self, low: Vec2, high: Vec2, mut visit: impl FnMut(u32, Vec2)) {
        let per_meter = self.side as f32 / (self.corners[1].x - self.corners[0].x);
        let [first, last] = [low, high].map(|corner| {
            let block = ((corner - self.corners[0]) * per_meter).as_ivec2();
            block.clamp(IVec2::ZERO, IVec2::splat(self.side - 1))
        });
        for row in (first.y..last.y + 1).map(|z| z * self.side) {
            for site in row + first.x..row + last.x + 1 {
                visit(site as u32, self.all[site as usize].position);
            }
        }
    }
}

/// Where the ground is, at one site. Under an overhang a site has several.
#[derive(Clone, Copy)]
pub struct GroundSpot {
    pub site: u32,
    pub position: Vec3,
    /// The upward part of the face's normal.
    pub flatness: f32,
    /// For meshes: the triangle, and the weights of its last two corners.
    pub triangle: [u32; 2],
    pub weights: Vec2,
}
