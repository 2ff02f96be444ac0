//! Analyzes a model once, and lays the results out for `shaders/baked.gdshaderinc`.
//!
//! # Method
//!
//! One analysis of all the triangles under the node, in meters with +Y up. It is cached by content, and
//! the building's place and heading are no part of that, so copies share it. It gives the same result on
//! any number of threads.
//!
//! | Result | Found by | Stored in |
//! |---|---|---|
//! | Crevice, exposure, drip and damp | Rays from each point where the volume's lattice crosses a surface, so the triangulation doesn't show | An RGBA8 volume, one voxel in front of the surface, which keeps the two sides of a thin wall apart |
//! | Convex edges | Angles between welded triangles; rays drop the stretches that another piece covers | Each vertex: its distances to four edges, which are exact in every pixel |
//! | Kinds, courses, windows and wood grain | `surface` | Each vertex |
//! | Parts | `parts` | Further slices of that volume: each part's matrix to the building, its value of `missing` in 32 orders, and its pivot, axis, order and side; then each order's poses, heaps and sky |
//!
//! Lengths such as the height of damp are stated for a house, and shrink for models under 8 m.
//!
//! Vertex data is whole floats that hold pairs of halves, because Compatibility reads half and byte
//! custom channels short.

mod derived;
mod marks;
mod site;
mod soot;
mod steps;
mod table;
#[cfg(test)]
mod tests;
mod vertex;

use std::sync::Arc;

use glam::Affine3A;
use serde::{Deserialize, Serialize};

pub use derived::DerivedSurface;
pub use marks::{KIND_STEP, Marks, PERIOD_STEPS, Picture, WEAR_STEPS};
pub(crate) use site::Face;
pub use site::Site;
pub use table::{FLIGHT_ROW, POSE_TEXELS, PartTable, RECORD_ROWS};
pub use vertex::Vertex;

use crate::mesh::{Shape, Soup};
use crate::model::{MAX_REACH, MAX_TRIANGLES, Model};
use crate::parts::{Building, Parts, Uncut};
use crate::progress::Progress;
use crate::surface::{Classifier, Finding, Kind, Windows, grain_steps, recognize};
pub use crate::weather::{
    DAMP_PER_DRIP, Fields, Grid, LOOKUP_LIFT, WETNESS_PER_CREVICE, WETNESS_PER_DAMP,
};
use crate::weather::{GroundHeights, edge_slots, find_edges};

/// The most mesh nodes in one building.
pub const MAX_PIECES: usize = 32_768;
use crate::surface::doorways;

/// In meters over the ground.
const HIGHEST_DOORSTEP: f32 = 1.3;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum BakeError {
    #[error(
        "the model has {0} triangles, and the limit is {MAX_TRIANGLES}. Split it among several AgedBuilding nodes"
    )]
    TooManyTriangles(usize),
    #[error(
        "the model has {0} mesh nodes, and the limit is {MAX_PIECES}. Split it among several AgedBuilding nodes"
    )]
    TooManyPieces(usize),
    #[error(
        "the model reaches more than {MAX_REACH} m from the node. Check its scale and meters_per_unit"
    )]
    TooLarge,
    #[error("none of the model's triangles has any area. Check its scale and meters_per_unit")]
    NoArea,
    #[error("the bake was canceled. Start it again")]
    Canceled,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub struct Bake {
    pub site: Arc<Site>,
    /// For each piece, for each of its surfaces.
    pub surfaces: Vec<Vec<DerivedSurface>>,
    /// For each piece, from its mesh to the building.
    pub places: Vec<Affine3A>,
    pub findings: Vec<Finding>,
    pub window_count: usize,
    /// How many triangles cutting added, and how many rafters and rubble did.
    pub added: [usize; 2],
    /// How many the borders of regions did.
    pub border_triangles: usize,
    /// The pieces that stay whole though they are large.
    pub uncut: Vec<(usize, Uncut)>,
    /// False if the user named a ground mesh that is nowhere under the model.
    pub ground_found: bool,
}

pub fn bake(model: &Model) -> Result<Bake, BakeError> {
    bake_with(model, &Progress::default())
}

pub fn bake_with(model: &Model, progress: &Progress) -> Result<Bake, BakeError> {
    analyze(checked_soup(model)?, Classifier::shipped(), progress).ok_or(BakeError::Canceled)
}

/// With another classifier than the shipped one, to score it.
pub fn bake_by(model: &Model, classifier: &Classifier) -> Result<Bake, BakeError> {
    analyze(checked_soup(model)?, classifier, &Progress::default()).ok_or(BakeError::Canceled)
}

/// The steps' shares of the progress are those of a house, and add up to 1 with the callees'.
fn analyze(soup: Soup, classifier: &Classifier, progress: &Progress) -> Option<Bake> {
    let (model, given_count, shape) = (soup.model, soup.triangles.len(), Shape::new(soup));
    progress.advance(0.06)?;
    let grid = Grid::around(&shape.soup);
    let mut ground = GroundHeights::new(&shape.soup, grid);
    let (shape, splits, kinds) = recognize(shape, &ground, classifier);
    ground.rise_to_yard(&shape, &kinds.of_triangle);
    progress.advance(0.04)?;
    let (edges, windows) = (find_edges(&shape, &ground), Windows::new(&shape, &kinds));
    let sills = windows.painted_sills(&shape, &kinds);
    let mut openings = doorways(&shape.soup, &kinds.of_triangle, &kinds.regions);
    openings.retain(|door| ground.clearance(door.head) < door.height + HIGHEST_DOORSTEP);
    openings.extend(windows.openings(&shape));
    let soot = soot::soot(grid, &openings);
    progress.advance(0.02)?;
    let (fields, cut) = rayon::join(
        || Fields::new(&shape, grid, &ground, (&edges, &sills), soot, progress),
        || {
            let building = Building {
                shape: &shape,
                kinds: &kinds.of_triangle,
                swatches: &kinds.swatches,
                is_palette: &kinds.is_palette,
                is_snow: &kinds.is_snow,
                regions: &kinds.regions,
                labels: &kinds.labels,
                windows: &windows,
                ground: &ground,
            };
            let parts = Parts::new(building, progress)?;
            let analysis = derived::Analysis {
                shape: &shape,
                edges: &edges,
                slots: &edge_slots(&shape, &edges),
                kinds: &kinds,
                grain: &grain_steps(&shape, &kinds.of_triangle),
                windows: &windows,
                parts: &parts,
                has_metal: kinds.of_triangle.contains(&Kind::Metal),
            };
            let surfaces = analysis.surfaces();
            progress.advance(0.08).map(|()| (parts, surfaces))
        },
    );
    let (fields, (parts, surfaces)) = fields.zip(cut)?;
    let faces = Face::all_of(&shape, &kinds.of_triangle, &kinds.swatches, &windows);
    let added =
        (parts.facets.len() + parts.rubble.len()).saturating_sub(shape.soup.triangles.len());
    Some(Bake {
        surfaces,
        places: model.pieces.iter().map(|piece| piece.placed.transform).collect(),
        findings: kinds.findings,
        window_count: windows.count(),
        added: [added.saturating_sub(parts.debris_count), parts.debris_count],
        border_triangles: shape.soup.triangles.len() - given_count,
        uncut: parts.uncut,
        ground_found: ground.found,
        site: Arc::new(Site::new(
            fields,
            parts.ruin,
            ground,
            (kinds.all_regions, splits),
            faces,
            &edges,
        )),
    })
}

fn checked_soup(model: &Model) -> Result<Soup<'_>, BakeError> {
    let triangles = model.pieces.iter().map(|piece| piece.placed.mesh.triangle_count()).sum();
    if triangles > MAX_TRIANGLES {
        return Err(BakeError::TooManyTriangles(triangles));
    }
    if model.pieces.len() > MAX_PIECES {
        return Err(BakeError::TooManyPieces(model.pieces.len()));
    }
    let in_reach = model.pieces.iter().all(|piece| {
        let positions = piece.placed.mesh.surfaces().iter().flat_map(|surface| &surface.positions);
        let mut points = positions.map(|&point| piece.placed.transform.transform_point3(point));
        points.all(|point| point.length() <= MAX_REACH)
    });
    if !in_reach {
        return Err(BakeError::TooLarge);
    }
    let soup = Soup::new(model);
    if soup.triangles.is_empty() { Err(BakeError::NoArea) } else { Ok(soup) }
}
