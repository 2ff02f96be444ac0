//! What the user can say about a growth.

use std::hash::{Hash, Hasher};

use glam::{Affine3A, Vec3};

use super::MAX_NODES;
use crate::mesh::wall::Wall;
use crate::model::hash_floats;
use crate::model::{Load, Stacking};

/// How many different growths one model has. The seed picks one.
pub const VARIANTS: u16 = 4;

#[derive(Clone, Debug)]
pub struct Settings {
    /// Under [`VARIANTS`].
    pub variant: u16,
    /// Factors, 1 by default: the share of wall that is covered, the stems' length, the leaves' size.
    pub density: f32,
    pub reach: f32,
    pub leaf_size: f32,
    pub sides: Sides,
    /// Whether the model's own +X is −X here.
    pub is_mirrored: bool,
    pub finds_roots: bool,
    pub finds_doors: bool,
    pub weeds: bool,
    pub pergolas: bool,
    pub markers: Vec<Marker>,
}

/// Which sides of the model vines grow on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sides {
    /// The front of what looks like a kit's wall piece, and all sides of anything else.
    Guessed,
    All,
    /// The face toward this level direction, within its edges.
    Only(Vec3),
}

#[derive(Clone, Copy, Debug)]
pub struct Marker {
    pub role: MarkerRole,
    /// From a cube of side 1 round the origin to the model's space. A door's +Z is outdoors.
    pub place: Affine3A,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MarkerRole {
    Root,
    KeepOut,
    Door,
}

impl Default for Settings {
    fn default() -> Self {
        Settings {
            variant: 0,
            density: 1.0,
            reach: 1.0,
            leaf_size: 1.0,
            sides: Sides::Guessed,
            is_mirrored: false,
            finds_roots: true,
            finds_doors: true,
            weeds: true,
            pergolas: false,
            markers: Vec::new(),
        }
    }
}

/// A kit's growths differ in how much they cover, so that a wall of pieces isn't evenly clad.
const KIT_DENSITIES: [f32; VARIANTS as usize] = [1.25, 0.75, 1.1, 0.9];
/// An upper storey has this share of that, and stems that have one to reach are this much longer.
const UPPER_DENSITY: f32 = 0.68;
const BEARING_REACH: f32 = 1.3;

/// These make about 38,000 triangles. Leaves grow by at most the second to keep to them.
const HOUSE_NODES: f32 = 7400.0;
const MOST_ENLARGED: f32 = 1.5;
/// The stem nodes for each cell and each meter of old trunk. Ten real models are within a quarter of that.
const NODES_PER: [f32; 2] = [1.45, 95.0];
/// Stems are grown again if the leaves should have been this much larger.
const MISJUDGED: f32 = 1.15;

impl Settings {
    /// Adapts them to one piece of a building. Vines keep to the front of a piece that is a `wall`.
    pub fn seat(&mut self, stacking: Stacking, wall: Option<Wall>) {
        self.sides = wall.map_or(self.sides, |wall| Sides::Only(wall.front));
        self.density *= KIT_DENSITIES[usize::from(self.variant)];
        self.density *= if stacking.is_raised() { UPPER_DENSITY } else { 1.0 };
        self.reach *= if stacking.load == Load::Bearing { BEARING_REACH } else { 1.0 };
    }

    /// Growth stops at this many stem nodes. Smaller leaves make more cards for each.
    pub fn node_budget(&self) -> usize {
        (MAX_NODES as f32 * self.leaf_size.min(1.0)) as usize
    }

    /// What the leaves' size is multiplied by to keep a building within a house's triangles, judged by the
    /// cells that its stems may fill and the meters of its old trunks.
    pub(super) fn likely_enlargement(&self, cells: f32, trunks: f32) -> f32 {
        self.enlargement(NODES_PER[0] * cells + NODES_PER[1] * trunks).clamp(1.0, MOST_ENLARGED)
    }

    /// The factor to grow again with, if `factor` gave far too many stem nodes.
    pub(super) fn further_enlargement(&self, factor: f32, nodes: usize) -> Option<f32> {
        let better = (factor * self.enlargement(nodes as f32)).min(MOST_ENLARGED);
        (better > factor * MISJUDGED).then_some(better)
    }

    /// Trunks don't get fewer, so it is more than the square root.
    fn enlargement(&self, nodes: f32) -> f32 {
        let usual = HOUSE_NODES * self.density.max(1.0) / self.leaf_size.min(1.0).powi(2);
        libm::powf(nodes / usual, 0.62)
    }

    /// The places of the markers of one role, with their numbers among all markers.
    pub(super) fn marked(&self, role: MarkerRole) -> impl Iterator<Item = (usize, Affine3A)> {
        let all = self.markers.iter().enumerate();
        all.filter(move |(_, marker)| marker.role == role).map(|(at, marker)| (at, marker.place))
    }
}

impl Hash for Settings {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.variant, self.finds_roots, self.finds_doors, self.weeds, self.pergolas).hash(hasher);
        hash_floats([self.density, self.reach, self.leaf_size], hasher);
        (std::mem::discriminant(&self.sides), self.is_mirrored).hash(hasher);
        if let Sides::Only(front) = self.sides {
            hash_floats(front.to_array(), hasher);
        }
        for marker in &self.markers {
            marker.role.hash(hasher);
            hash_floats(marker.place.to_cols_array(), hasher);
        }
    }
}
