//! The height of the ground under each column of the volume.

use glam::{UVec3, Vec3};
use serde::{Deserialize, Serialize};

use super::Grid;
use crate::kit::Berth;
use crate::math::Bounds;
use crate::mesh::{Rays, Soup, Triangle};
use crate::model::{Ground, Placed};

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
        let foot = soup.bounds.min.y - soup.model.berth.map_or(0.0, Berth::lift);
        let hits = match &soup.model.ground {
            Ground::Foot => vec![Some(foot); columns],
            Ground::Height(height) => vec![Some(*height); columns],
            Ground::Meshes(meshes) => mesh_heights(meshes, grid),
        };
        let found = hits.iter().any(Option::is_some);
        GroundHeights { grid, heights: hits.iter().map(|hit| hit.unwrap_or(foot)).collect(), found }
    }

    /// How far `point` is above the ground; negative below it.
    pub fn clearance(&self, point: Vec3) -> f32 {
        let cell = (self.grid.locate(point) + 0.5).as_uvec3();
        point.y - self.heights[(cell.z * self.grid.size.x + cell.x) as usize]
    }
}

fn mesh_heights(meshes: &[Placed], grid: Grid) -> Vec<Option<f32>> {
    let Bounds { min, max } = grid.bounds();
    let shaft = Bounds { min: min.with_y(f32::MIN), max: max.with_y(f32::MAX) };
    let near: Vec<Triangle> = (meshes.iter().flat_map(|placed| Triangle::all_of(placed, 0)))
        .filter(|triangle| Bounds::of(triangle.points).touches(&shaft))
        .collect();
    let rays = Rays::new(near.iter().enumerate());
    let columns = (0..grid.size.z).flat_map(|z| (0..grid.size.x).map(move |x| UVec3::new(x, 0, z)));
    columns
        .map(|column| {
            // From the roof, so that a cliff above the house is not taken for its ground.
            let top = grid.center(column).with_y(max.y);
            let below = rays.first_hit(top, Vec3::NEG_Y, f32::MAX).map(|hit| top.y - hit.distance);
            below.or_else(|| rays.first_hit(top, Vec3::Y, f32::MAX).map(|hit| top.y + hit.distance))
        })
        .collect()
}
