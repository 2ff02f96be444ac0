//! Which cells some cameras need: fine ones near them, coarse ones far off, and none twice.

use std::hash::BuildHasher;

use glam::{Vec3, Vec3Swizzles};
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::lattice::TOP_LEVEL;
use super::{BLADE_MESHES, Blades, Field, GrassCell};
use crate::math::{Bounds, ramp};

/// The shader takes this many cameras.
pub const MAX_EYES: usize = 4;
/// One set of cells serves cameras that are this far from where they were, in detail distances.
const SLACK: f32 = 0.35;
/// The next is asked for after this share of that.
const STRIDE: f32 = 0.3;

/// Cameras that are all far from the ground need no near blades, so they get more of the far ones: the
/// detail distance is multiplied by up to this, between these gaps in detail distances.
const AERIAL: f32 = 1.8;
const AERIAL_GAPS: [f32; 2] = [0.8, 4.5];

/// All the cells to draw, each with its key, and with its blades unless the caller has those.
pub type CellBlades = Vec<(GrassCell, u64, Option<Blades>)>;

impl Field {
    /// How far a camera may move before it needs other cells.
    pub fn stride(&self) -> f32 {
        self.detail_distance() * SLACK * STRIDE
    }

    /// The distance up to which these cameras see every blade.
    pub fn detail_for(&self, eyes: impl Iterator<Item = Vec3>) -> f32 {
        self.detail_at(gap_to_nearest(self.ground.bounds(), eyes))
    }

    /// `known` has the keys of the cells that the caller has.
    pub fn grow_cells(&self, eyes: &[Vec3], known: &FxHashMap<GrassCell, u64>) -> CellBlades {
        let grow = |cell: GrassCell| {
            let bounds = self.bounds_of(cell);
            let distance = self.distance_to(bounds, eyes) / self.most_detail(eyes);
            let mesh = BLADE_MESHES.iter().rposition(|mesh| mesh.from <= distance).unwrap_or(0);
            let key = FxBuildHasher.hash_one((self.key, self.neighbors.near(bounds).key(), mesh));
            (cell, key, (known.get(&cell) != Some(&key)).then(|| self.blades(cell, mesh)))
        };
        self.cells_for(eyes).into_par_iter().map(grow).collect()
    }

    pub(super) fn cells_for(&self, eyes: &[Vec3]) -> Vec<GrassCell> {
        let (view, slack) = (self.view_distance(), self.detail_distance() * SLACK);
        // From here on a level holds every blade that is drawn.
        let start_of = |level: u8| self.most_detail(eyes) * (1 << level) as f32;
        let top = (1..=TOP_LEVEL).take_while(|&level| start_of(level) < view).count();
        let whole = self.ground.bounds();
        let round = |eye: &Vec3| {
            let Bounds { min, max } = Bounds::of([*eye]).grown(view + slack);
            self.lattice.cells(top as u8, [min.max(whole.min).xz(), max.min(whole.max).xz()])
        };
        let mut seen = FxHashSet::default();
        let near = eyes.iter().filter(|eye| whole.gap_to(&Bounds::of([**eye])) < view + slack);
        let start = near.flat_map(round).filter(|cell| seen.insert(*cell)).collect();
        self.descend(start, |cell, bounds| {
            let distance = self.distance_to(bounds, eyes);
            (distance < view).then(|| distance < start_of(cell.level))
        })
    }

    /// Those of the finest level that have ground, in a box.
    pub(super) fn finest_cells(&self, within: Bounds) -> Vec<GrassCell> {
        let start = self.lattice.cells(TOP_LEVEL, [within.min.xz(), within.max.xz()]).collect();
        self.descend(start, |_, bounds| bounds.grown(1e-3).touches(&within).then_some(true))
    }

    /// The least that it can come to before the next cells show.
    fn distance_to(&self, bounds: Bounds, eyes: &[Vec3]) -> f32 {
        gap_to_nearest(bounds, eyes.iter().copied()) - self.detail_distance() * SLACK
    }

    /// The most that it can come to by then.
    fn most_detail(&self, eyes: &[Vec3]) -> f32 {
        let gap = gap_to_nearest(self.ground.bounds(), eyes.iter().copied());
        self.detail_at(gap + self.detail_distance() * SLACK)
    }

    fn detail_at(&self, gap: f32) -> f32 {
        let detail = self.detail_distance();
        detail * (1.0 + (AERIAL - 1.0) * ramp(AERIAL_GAPS[0], AERIAL_GAPS[1], gap / detail))
    }

    /// `splits` gives `None` for a cell that isn't wanted.
    fn descend(
        &self,
        mut waiting: Vec<GrassCell>,
        splits: impl Fn(GrassCell, Bounds) -> Option<bool>,
    ) -> Vec<GrassCell> {
        let mut cells = Vec::new();
        while let Some(cell) = waiting.pop() {
            let bounds = self.bounds_of(cell);
            match splits(cell, bounds).filter(|_| self.ground.touches(bounds)) {
                Some(true) if cell.level > 0 => waiting.extend(cell.children()),
                Some(_) => cells.push(cell),
                None => {}
            }
        }
        cells
    }
}

/// Infinite if there are none.
pub fn gap_to_nearest(bounds: Bounds, eyes: impl Iterator<Item = Vec3>) -> f32 {
    eyes.map(|eye| bounds.gap_to(&Bounds::of([eye]))).fold(f32::INFINITY, f32::min)
}
