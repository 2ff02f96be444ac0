//! Where blades of grass stand, and what each is like.
//!
//! | Module | Job |
//! |---|---|
//! | `lattice` | The places that blades can have, and how far off each is still drawn |
//! | `ground`, `meshes`, `heights`, `paint`, `picture` | What is under those places |
//! | `neighborhood`, `neighbors`, `footprint` | What keeps grass out, and what it grows tall against |
//! | `blades` | Clumps, and the buffer that `shaders/grass.gdshader` reads |
//! | `eye`, `stream` | Which cells some cameras need |
//! | `dents` | Where actors have pushed it aside |
//!
//! # Method
//!
//! Nothing is baked: a cell's blades follow from the ground and a hash of their place, on threads of their own, so
//! that a camera never waits behind a town's bakes. A cell is one MultiMesh, and a blade one instance.
//!
//! | Step | Method | Why |
//! |---|---|---|
//! | Places | One in each square of a lattice. Each block of 2 × 2 hands one up to the next level | A far cell holds some of a near one's blades, and is made without the others |
//! | Thinning | Each blade has the distance by which the shader has shrunk it away, and its rows merge before a coarser mesh takes over | Cells swap unseen, and the blades on screen are equally dense everywhere |
//! | Ground | Each triangle takes the places under it | It is quicker than rays, and finds every ledge |
//! | Buildings | Each is drawn from above into columns with their lowest and highest points. A covered column with walls on three sides is indoors | It needs no closed mesh and no floor |
//! | Age | A blade names its building's slot in a small texture | Aging and assembly grow nothing again |
//! | Cover | Each blade has two short companions, and nearby a flat dark triangle | The ground's own material is never changed, yet the roots stand in shade |
//! | Actors | Dents go into one image that repeats over the world, and each pixel names its repeat | The shader's work is the same for any number of actors, anywhere |

mod blades;
mod dents;
mod eye;
mod footprint;
mod ground;
mod heights;
mod lattice;
mod meshes;
mod neighborhood;
mod neighbors;
mod paint;
mod picture;
mod stream;
#[cfg(test)]
mod tests;

use std::hash::{Hash, Hasher};
use std::sync::Arc;

pub use blades::{BLADE_MESHES, BladeMesh, BladeRoom, Blades, Outline, ROOT_SHADE};
pub use dents::{DENT_SIDE, DENT_SIZE, Dents, Tread};
pub use eye::Eye;
pub use footprint::{Footprint, VERGE};
use glam::{Vec2, Vec3, Vec3Swizzles, Vec4};
pub use ground::GrassGround;
pub use heights::{Heights, Relief};
pub use lattice::GrassCell;
use lattice::GroundSpot;
use lattice::{Lattice, LatticeSite};
pub use meshes::{GroundMesh, Meshes};
pub use neighborhood::{FoundNeighbor, Neighborhood, grass_stage};
use neighbors::Clearance;
pub use neighbors::{GrassNeighbor, KeepOut, MAX_SLOTS, Neighbors};
pub use paint::GroundPaint;
pub use picture::{Colors, GroundPicture};
use rayon::prelude::*;
use rustc_hash::FxHasher;
pub use stream::{CellBlades, MAX_EYES, gap_to_nearest};

use crate::math::{Bounds, ramp};
use crate::model::hash_floats;

/// In blades per m².
pub const DENSITIES: [f32; 2] = [0.01, 2000.0];
/// The most that one query gives: about 200 MB.
pub const MAX_QUERY: usize = 16_000_000;
/// The farthest that the ground reaches from its origin, in meters.
const MAX_REACH: f32 = 100_000.0;
/// Grass gets short and sparse over this many degrees before the slope limit, and meters inside the
/// height limits.
const SLOPE_FADE: f32 = 8.0;
const HEIGHT_FADE: f32 = 0.4;
/// The size of the last blades at such an edge.
const EDGE_SIZE: f32 = 0.4;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum GrassError {
    #[error("density is {0}. Set it between {low} and {high} blades per m²", low = DENSITIES[0], high = DENSITIES[1])]
    Density(f32),
    #[error("min_height is over max_height. Swap them")]
    Heights,
    #[error("the ground reaches over {MAX_REACH} m from its origin. Scale it down, or split it")]
    TooLarge,
    #[error("no face of the ground points up within max_slope. Raise that, or flip the faces")]
    TooSteep,
    #[error("the box holds over {MAX_QUERY} blades. Ask for a smaller one")]
    TooMany,
}

#[derive(Clone)]
pub struct GrassSettings {
    pub density: f32,
    pub seed: u64,
    /// In degrees.
    pub max_slope: f32,
    /// What takes a point, with a w of 1, to the height that `heights` limit, in meters.
    pub altitude: Vec4,
    pub heights: [f32; 2],
    /// Its red is the share that grows, over the ground's bounds.
    pub mask: Option<Arc<Colors>>,
    /// Whether the ground is mirrored along X, and the mask with it.
    pub is_mirrored: bool,
    /// All blades are drawn up to the first distance, and none beyond the second.
    pub detail_distance: f32,
    pub view_distance: f32,
}

/// All that decides where grass stands. It is cheap to make: the work is done cell by cell.
pub struct Field {
    ground: Arc<GrassGround>,
    settings: GrassSettings,
    neighbors: Neighbors,
    lattice: Lattice,
    /// The upward part of a normal at the slope limit, and where grass is whole.
    slopes: [f32; 2],
    /// Of all but the neighbors.
    key: u64,
}

/// A blade's foot.
struct BladeRoot<'a> {
    site: LatticeSite,
    spot: &'a GroundSpot,
    /// Below 1 at an edge.
    size: f32,
    verdict: Clearance,
}

impl Field {
    pub fn new(
        ground: Arc<GrassGround>,
        settings: GrassSettings,
        neighbors: Neighbors,
    ) -> Result<Field, GrassError> {
        let GrassSettings { density, seed, max_slope, heights, .. } = settings;
        let Bounds { min, max } = ground.bounds();
        if !(DENSITIES[0]..=DENSITIES[1]).contains(&density) {
            return Err(GrassError::Density(density));
        } else if heights[0] > heights[1] {
            return Err(GrassError::Heights);
        } else if !min.abs().max(max.abs()).cmple(Vec3::splat(MAX_REACH)).all() {
            return Err(GrassError::TooLarge);
        }
        let lattice = Lattice::new(density, seed, settings.detail_distance);
        let whole = (max_slope - SLOPE_FADE).max(max_slope * 0.75);
        // Level ground is within a limit of 0.
        let slopes = [(max_slope, 2e-5), (whole, 1e-5)]
            .map(|(degrees, slack)| libm::cosf(degrees.to_radians()) - slack);
        let mut key = FxHasher::default();
        (ground.key(), seed, &settings.mask, settings.is_mirrored).hash(&mut key);
        hash_floats([density, max_slope, lattice.detail_distance], &mut key);
        hash_floats(settings.altitude.to_array().into_iter().chain(heights), &mut key);
        Ok(Field { ground, settings, neighbors, lattice, slopes, key: key.finish() })
    }

    pub fn ground(&self) -> &Arc<GrassGround> {
        &self.ground
    }

    /// The same for two fields that draw the same.
    pub fn key(&self) -> (u64, u64, u32) {
        (self.key, self.neighbors.key(), self.view_distance().to_bits())
    }

    /// Less than the setting where that would take too many blades.
    pub fn detail_distance(&self) -> f32 {
        self.lattice.detail_distance
    }

    pub fn view_distance(&self) -> f32 {
        self.settings.view_distance.min(self.lattice.farthest())
    }

    /// Reads the ground, if that has not been done.
    pub fn check_slopes(&self) -> Result<(), GrassError> {
        if self.ground.flattest() > self.slopes[0] { Ok(()) } else { Err(GrassError::TooSteep) }
    }

    /// Every blade's foot in a box, or what `keep` makes of it. `is_built` says whether the neighbor
    /// with a slot has taken its place.
    pub fn positions(
        &self,
        within: Bounds,
        is_built: impl Fn(u16) -> bool + Sync,
        keep: impl Fn(Vec3) -> Option<Vec3> + Sync,
    ) -> Result<Vec<Vec<Vec3>>, GrassError> {
        let Some(within) = within.overlap(&self.ground.bounds().grown(0.01)) else {
            return Ok(Vec::new());
        };
        if self.ground.area_in(within) * self.settings.density > MAX_QUERY as f32 {
            return Err(GrassError::TooMany);
        }
        let feet = |&cell: &GrassCell| {
            let mut feet = Vec::with_capacity(self.lattice.sites_per_cell());
            self.each_root(cell, |root| {
                if !root.verdict.is_inside || !is_built(root.verdict.slot) {
                    feet.extend(keep(root.spot.position));
                }
            });
            feet.shrink_to_fit();
            feet
        };
        Ok(self.finest_cells(within).par_iter().map(feet).collect())
    }

    fn each_root(&self, cell: GrassCell, mut visit: impl FnMut(BladeRoot)) {
        let (sites, near) = (self.lattice.sites(cell), self.neighbors.near(self.bounds_of(cell)));
        for spot in &self.ground.spots(&sites) {
            let site = sites.all[spot.site as usize];
            let Some(verdict) = near.judge(spot.position) else { continue };
            let vigor = self.vigor(spot) * verdict.vigor;
            if site.hardiness() < vigor {
                visit(BladeRoot {
                    site,
                    spot,
                    size: EDGE_SIZE + (1.0 - EDGE_SIZE) * vigor,
                    verdict,
                });
            }
        }
    }

    /// The share of blades that the limits and the mask leave.
    fn vigor(&self, spot: &GroundSpot) -> f32 {
        let GrassSettings { altitude, heights: [low, high], mask, is_mirrored, .. } =
            &self.settings;
        let height = altitude.dot(spot.position.extend(1.0));
        let fade = HEIGHT_FADE.min((high - low) / 4.0).max(1e-6);
        let masked = mask.as_ref().map_or(1.0, |mask| {
            let bounds = self.ground.bounds();
            let uv = (spot.position - bounds.min).xz() / bounds.size().xz();
            mask.clamped(if *is_mirrored { uv.with_x(1.0 - uv.x) } else { uv }).x
        });
        ramp(self.slopes[0], self.slopes[1], spot.flatness)
            * ramp(0.0, fade, (height - low).min(high - height))
            * masked
    }

    /// As tall as all of the ground.
    fn bounds_of(&self, cell: GrassCell) -> Bounds {
        let ([low, high], ground) = (self.lattice.corners(cell), self.ground.bounds());
        let at = |corner: Vec2, y: f32| Vec3::new(corner.x, y, corner.y);
        Bounds { min: at(low, ground.min.y), max: at(high, ground.max.y) }
    }
}
