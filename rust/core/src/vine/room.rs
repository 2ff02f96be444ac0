//! Where stems already are, and how much more each side of the model may take.
//!
//! Each side has an allowance of its own, in which glass and doors count as wall. So a wall with
//! windows gets as overgrown as a plain one.

use glam::{IVec3, Vec3};
use rustc_hash::{FxHashMap, FxHashSet};

use super::host::{Host, Spots, WALL_SLOPE};
use super::plant::Node;
use super::schedule::FULLY_GROWN;
use crate::math::{cell_of, ramp};

/// The side of the patch of wall that one stem fills, in meters, at leaf size 1.
const CELL: f32 = 0.19;
/// Sides are cut into sectors of about this size, in meters.
const SECTOR: Vec3 = Vec3::new(6.0, 3.5, 6.0);
/// The share of a wall and of a roof that stems fill when fully grown.
const WALL_COVER: f32 = 0.76;
const ROOF_COVER: f32 = 0.2;
/// Between these heights in meters, that falls to this share of itself.
const THINNING: ([f32; 2], f32) = ([5.0, 8.0], 0.45);
/// Between these heights, a sector starts to fill later, by up to this much growth.
const LATE: ([f32; 2], f32) = ([2.2, 4.5], 1.5);
/// How much a cell beside glass or a door counts, since it loses leaves.
const CRAMPED_WEIGHT: f32 = 0.35;
/// By this much growth a stem's leaves have opened.
const HEAD_START: f32 = 0.15;

#[derive(Clone, Copy)]
struct Claim {
    stem: u32,
    birth: f32,
}

#[derive(Default)]
struct Sector {
    /// In cells.
    allowance: f32,
    /// The same, with each cell counted as often as it is meters above the ground.
    height: f32,
    taken: f32,
}

pub struct Room {
    pub cell: f32,
    claims: FxHashMap<IVec3, Claim>,
    /// The claimed cells as each sector sees them, square on. Trim that stands out adds nothing.
    seen: FxHashSet<(usize, IVec3)>,
    origin: Vec3,
    sector_size: Vec3,
    numbers: FxHashMap<(u8, IVec3), usize>,
    sectors: Vec<Sector>,
}

/// How thick the growth round a point gets.
pub struct Thicket {
    /// The births of the claimed cells round it, in order. A flat wall has nine cells.
    births: [f32; 27],
    count: usize,
    /// From the middle of those cells to the point, in cells: outward at the rim of a mass.
    pub rim: Vec3,
}

impl Room {
    pub fn new(host: &Host, spots: &Spots, density: f32, leaf_size: f32) -> Room {
        let (size, cell) = (host.bounds().size().max(Vec3::ONE), CELL * leaf_size);
        let mut room = Room {
            cell,
            claims: FxHashMap::default(),
            seen: FxHashSet::default(),
            origin: host.bounds().min - 0.1,
            sector_size: (size + 0.2) / (size / SECTOR).round().max(Vec3::ONE),
            numbers: FxHashMap::default(),
            sectors: Vec::new(),
        };
        for spot in spots.all.iter().filter(|spot| spot.normal.y > -WALL_SLOPE) {
            let cover = if spot.normal.y > WALL_SLOPE { ROOF_COVER } else { WALL_COVER };
            let height = ramp(THINNING.0[0], THINNING.0[1], host.clearance(spot.point));
            let weight = 1.0 - (1.0 - THINNING.1) * height;
            let sector = room.sector(spot.point, spot.normal);
            let cells = spot.area * spot.normal[axis(spot.normal)].abs() * weight * cover * density
                / (cell * cell);
            room.sectors[sector].allowance += cells;
            room.sectors[sector].height += cells * host.clearance(spot.point);
        }
        room
    }

    /// How many cells all sectors may fill.
    pub fn allowance(&self) -> f32 {
        self.sectors.iter().map(|sector| sector.allowance).sum()
    }

    pub fn sector(&mut self, point: Vec3, normal: Vec3) -> usize {
        let axis = axis(normal);
        let side = axis as u8 * 2 + u8::from(normal[axis] > 0.0);
        let place = cell_of((point - self.origin) / self.sector_size);
        *self.numbers.entry((side, place)).or_insert_with(|| {
            self.sectors.push(Sector::default());
            self.sectors.len() - 1
        })
    }

    /// How many more cells the sector may have when stems are `grown` meters long.
    pub fn spare(&self, sector: usize, grown: f32) -> f32 {
        let Sector { allowance, height, taken } = self.sectors[sector];
        let delay = LATE.1 * ramp(LATE.0[0], LATE.0[1], height / allowance.max(1.0));
        // Slowly at first, so that young plants reach up before they fill out.
        let share = ramp(delay, FULLY_GROWN, grown);
        allowance * share * (0.7 + 0.3 * share) - taken
    }

    /// Whether another stem than this one is there.
    pub fn is_taken(&self, point: Vec3, by_other_than: usize) -> bool {
        self.claims
            .get(&self.cell_of(point))
            .is_some_and(|claim| claim.stem as usize != by_other_than)
    }

    /// Whether another stem was there well before this node.
    pub fn is_overgrown(&self, node: Node, stem: usize) -> bool {
        let claim = self.claims.get(&self.cell_of(node.point));
        claim.is_some_and(|claim| {
            claim.stem as usize != stem && claim.birth + HEAD_START < node.birth
        })
    }

    pub fn claim(&mut self, host: &Host, node: Node, stem: usize) {
        let Node { point, normal, birth, .. } = node;
        let known = self.claims.len();
        self.claims.entry(self.cell_of(point)).or_insert(Claim { stem: stem as u32, birth });
        if self.claims.len() > known && normal.y > -WALL_SLOPE {
            let sector = self.sector(point, normal);
            let mut cell = self.cell_of(point);
            cell[axis(normal)] = 0;
            if self.seen.insert((sector, cell)) {
                let is_free = host.is_allowed(&[point - self.cell, point + self.cell]);
                self.sectors[sector].taken += if is_free { 1.0 } else { CRAMPED_WEIGHT };
            }
        }
    }

    pub fn thicket(&self, point: Vec3, normal: Vec3) -> Thicket {
        let (mut thicket, own) =
            (Thicket { births: [0.0; 27], count: 0, rim: Vec3::ZERO }, self.cell_of(point));
        // A flat wall's stems lie in one layer of cells, or in two if it is near their border.
        let depth = axis(normal);
        let border = ((point - self.origin) / self.cell - own.as_vec3())[depth];
        let layers = if normal[depth].abs() < 0.98 {
            -1..=1
        } else {
            -i32::from(border < 0.4)..=i32::from(border > 0.6)
        };
        for (layer, index) in layers.flat_map(|layer| (0..9).map(move |index| (layer, index))) {
            let mut step = IVec3::ZERO;
            (step[depth], step[(depth + 1) % 3], step[(depth + 2) % 3]) =
                (layer, index % 3 - 1, index / 3 - 1);
            if let Some(claim) = self.claims.get(&(own + step)) {
                thicket.births[thicket.count] = claim.birth;
                thicket.count += 1;
                thicket.rim -= step.as_vec3();
            }
        }
        thicket.births[..thicket.count].sort_unstable_by(f32::total_cmp);
        thicket.rim /= thicket.count.max(1) as f32;
        thicket
    }

    fn cell_of(&self, point: Vec3) -> IVec3 {
        cell_of((point - self.origin) / self.cell)
    }
}

/// The axis that a surface is seen along.
fn axis(normal: Vec3) -> usize {
    match normal {
        _ if normal.y > WALL_SLOPE => 1,
        _ if normal.x.abs() > normal.z.abs() => 0,
        _ => 2,
    }
}

impl Thicket {
    /// 0 along a lone stem, and 1 within a mass.
    pub fn thickness(&self) -> f32 {
        ramp(4.0, 7.0, self.count as f32)
    }

    /// When this many cells are claimed, if ever.
    pub fn birth(&self, cells: usize) -> Option<f32> {
        self.births[..self.count].get(cells - 1).copied()
    }
}
