//! What is kept of a bake on the CPU, for queries and for the things that grow on the model.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::mesh::{Shape, Split};
use crate::parts::Ruin;
use crate::surface::{Kind, Region, Windows};
use crate::weather::{Edge, Fields, GroundHeights};

/// An edge that climbs more than this, as a sine, has nothing hanging from it.
const MAX_LEVEL_SLOPE: f32 = 0.85;

#[derive(PartialEq, Serialize, Deserialize)]
pub struct Site {
    pub fields: Fields,
    pub ruin: Ruin,
    pub(crate) ground: GroundHeights,
    pub regions: Vec<Region>,
    /// Where the regions' borders cut the model's triangles.
    pub(crate) splits: Vec<Split>,
    /// One for each triangle of the model's soup, after those cuts.
    pub(crate) faces: Vec<Face>,
    /// The ends of each open, convex edge that is not upright.
    pub(crate) level_edges: Vec<[Vec3; 2]>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Face {
    /// Outward, even on a double-sided sheet that is wound the other way.
    pub normal: Vec3,
    pub kind: Kind,
    /// Whether its middle sees any sky.
    pub is_open: bool,
    pub swatch: u32,
    pub window: Option<u32>,
}

impl Site {
    /// The ground's height under a point.
    pub fn ground_under(&self, point: Vec3) -> f32 {
        point.y - self.ground.clearance(point)
    }

    /// The region that is nearest, within `range` meters.
    pub fn region_at(&self, point: Vec3, range: f32) -> Option<&Region> {
        self.ruin.nearest(point, range).map(|face| &self.regions[face.region as usize])
    }

    pub(super) fn new(
        fields: Fields,
        ruin: Ruin,
        ground: GroundHeights,
        (regions, splits): (Vec<Region>, Vec<Split>),
        faces: Vec<Face>,
        edges: &[Edge],
    ) -> Site {
        let level = edges.iter().filter(|edge| edge.direction.y.abs() < MAX_LEVEL_SLOPE);
        let level_edges = level.map(|edge| [edge.start, edge.end()]).collect();
        Site { fields, ruin, ground, regions, splits, faces, level_edges }
    }
}

impl Face {
    pub(super) fn all_of(
        shape: &Shape,
        kinds: &[Kind],
        swatches: &[u32],
        windows: &Windows,
    ) -> Vec<Face> {
        (shape.soup.triangles.iter().enumerate())
            .map(|(index, triangle)| Face {
                normal: triangle.normal,
                kind: kinds[index],
                is_open: shape.openness[index] > 0.0,
                swatch: swatches[index],
                window: windows.of(index),
            })
            .collect()
    }
}
