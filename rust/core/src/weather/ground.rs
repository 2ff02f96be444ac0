//! The height of the ground under each column of the volume.

use glam::{UVec3, Vec3};
use serde::{Deserialize, Serialize};

use super::Grid;
use crate::math::Bounds;
use crate::mesh::{Rays, Shape, Soup, Triangle};
use crate::model::Kind;
use crate::model::Stacking;
use crate::model::{Ground, Placed};
use crate::ranking::Ranking;

/// A yard's normal rises at least this much, it is at most this many meters above the model's foot, and
/// it covers this share of the plan.
const YARD_SLOPE: f32 = 0.85;
const YARD_LEVEL: f32 = 2.5;
const YARD_SHARE: f32 = 0.08;
/// The empty margin of a decal reaches at most this many meters below the building.
const DECAL_MARGIN: f32 = 1.0;

#[derive(PartialEq, Serialize, Deserialize)]
pub struct GroundHeights {
    grid: Grid,
    heights: Vec<f32>,
    /// False if the user named a ground mesh that is nowhere under the model.
    pub found: bool,
}

impl GroundHeights {
    pub fn new(soup: &Soup, grid: Grid) -> GroundHeights {
        let columns = (grid.size.x * grid.size.z) as usize;
        let foot = foot_of(soup) - soup.model.stacking.map_or(0.0, Stacking::lift);
        let hits = match &soup.model.ground {
            Ground::Foot => vec![Some(foot); columns],
            Ground::Height(height) => vec![Some(*height); columns],
            Ground::Meshes(meshes) => {
                let top = grid.bounds().max.y;
                let columns = (0..grid.size.z)
                    .flat_map(|z| (0..grid.size.x).map(move |x| UVec3::new(x, 0, z)));
                mesh_heights(
                    meshes,
                    &Vec::from_iter(columns.map(|column| grid.center(column).with_y(top))),
                )
            }
        };
        let found = hits.iter().any(Option::is_some);
        GroundHeights { grid, heights: hits.iter().map(|hit| hit.unwrap_or(foot)).collect(), found }
    }

    /// A model that brings its own yard or pavement stands on that, unless the user named the ground.
    pub fn rise_to_yard(&mut self, shape: &Shape, kinds: &[Kind]) {
        let soup = &shape.soup;
        let is_yard = |(index, triangle): &(usize, &Triangle)| {
            matches!(kinds[*index], Kind::Paving | Kind::Plant)
                && triangle.normal.y > YARD_SLOPE
                && self.clearance(triangle.center()) < YARD_LEVEL
        };
        let mut yard: Vec<(usize, &Triangle)> = soup.visible().filter(is_yard).collect();
        let (area, size) = (yard.iter().map(|entry| entry.1.area).sum::<f32>(), soup.bounds.size());
        if !matches!(soup.model.ground, Ground::Foot)
            || soup.model.stacking.is_some()
            || area < YARD_SHARE * size.x * size.z
        {
            return;
        }
        yard.sort_rising(|own| own.1.center().y);
        let mut lower = 0.0;
        let middle = yard.iter().find(|entry| {
            lower += entry.1.area;
            lower >= area / 2.0
        });
        let Some(usual) = middle.map(|entry| entry.1.center().y) else { return };
        let (rays, around) = (
            Rays::new(yard.iter().copied()),
            Bounds::of(yard.iter().flat_map(|entry| entry.1.points)),
        );
        for (column, height) in (0..).zip(&mut self.heights) {
            let top = self
                .grid
                .center(UVec3::new(column % self.grid.size.x, 0, column / self.grid.size.x))
                .with_y(around.max.y + 1.0);
            // The yard seldom goes on under the building.
            let enclosed = around.contains(top.with_y(usual)).then_some(usual);
            let own = rays.first_hit(top, Vec3::NEG_Y, f32::MAX).map(|hit| top.y - hit.distance);
            *height = own.or(enclosed).unwrap_or(*height);
        }
    }

    /// The height under each point, also beyond the volume.
    pub fn under(&self, soup: &Soup, points: &[Vec3]) -> Vec<f32> {
        let tops =
            Vec::from_iter(points.iter().map(|point| point.with_y(self.grid.bounds().max.y)));
        let hits = match &soup.model.ground {
            Ground::Meshes(meshes) => mesh_heights(meshes, &tops),
            _ => vec![None; points.len()],
        };
        hits.iter().zip(tops).map(|(hit, top)| hit.unwrap_or(top.y - self.clearance(top))).collect()
    }

    /// How far `point` is above the ground; negative below it.
    pub fn clearance(&self, point: Vec3) -> f32 {
        let cell = (self.grid.locate(point) + 0.5).as_uvec3();
        point.y - self.heights[(cell.z * self.grid.size.x + cell.x) as usize]
    }
}

/// The model's lowest point, without the decals that jut below its walls.
fn foot_of(soup: &Soup) -> f32 {
    let is_solid =
        |triangle: &&Triangle| !soup.material(triangle).uses_alpha && !soup.is_stray(triangle);
    let solid = soup.triangles.iter().filter(is_solid).flat_map(|triangle| triangle.points);
    let (solid, lowest) = (Bounds::of(solid).min.y, soup.bounds.min.y);
    let is_margin = solid - lowest < DECAL_MARGIN.min(0.1 * soup.bounds.size().y);
    if is_margin && soup.model.stacking.is_none() { solid.max(lowest) } else { lowest }
}

/// `tops` are at the roof, so that a cliff above the house is not taken for its ground.
fn mesh_heights(meshes: &[Placed], tops: &[Vec3]) -> Vec<Option<f32>> {
    let Bounds { min, max } = Bounds::of(tops.iter().copied());
    let shaft = Bounds { min: min.with_y(f32::MIN), max: max.with_y(f32::MAX) };
    let near: Vec<Triangle> = (meshes.iter().flat_map(|placed| Triangle::all_of(placed, 0)))
        .filter(|triangle| Bounds::of(triangle.points).touches(&shaft))
        .collect();
    let rays = Rays::new(near.iter().enumerate());
    tops.iter()
        .map(|&top| {
            let below = rays.first_hit(top, Vec3::NEG_Y, f32::MAX).map(|hit| top.y - hit.distance);
            below.or_else(|| rays.first_hit(top, Vec3::Y, f32::MAX).map(|hit| top.y + hit.distance))
        })
        .collect()
}
