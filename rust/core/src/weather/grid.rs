//! The volume's lattice, and the points where its lines cross a triangle.

use glam::{UVec3, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::math::Bounds;
use crate::mesh::{Soup, Triangle};

/// The voxel of a house, in meters: fine enough to tell a sill's end from its middle.
const HOUSE_VOXEL: f32 = 0.125;
/// Smaller models get at least this many voxels along their longest side.
const MIN_VOXELS_ALONG: f32 = 48.0;
const MIN_VOXEL: f32 = 0.005;
/// Larger models get larger voxels, to stay within these. A voxel is four bytes.
const MAX_VOXELS: f32 = 2_000_000.0;
const MAX_SAMPLES: f32 = 300_000.0;
/// Every GPU that Godot runs on takes a 3D texture of this side.
const MAX_VOXELS_ALONG: f32 = 256.0;
/// Voxels added on every side, where the lookups from the outer walls land.
const MARGIN: f32 = 2.5;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Grid {
    /// The center of the first voxel.
    pub origin: Vec3,
    /// A voxel's side in meters.
    pub voxel: f32,
    pub size: UVec3,
}

impl Grid {
    pub(crate) fn around(soup: &Soup) -> Grid {
        let extent = soup.bounds.size();
        let area: f32 = (soup.visible().filter(|(_, triangle)| !soup.is_stray(triangle)))
            .map(|(_, triangle)| triangle.area)
            .sum();
        let mut voxel = (extent.max_element() / MIN_VOXELS_ALONG)
            .clamp(MIN_VOXEL, HOUSE_VOXEL)
            .max((area / MAX_SAMPLES).sqrt());
        let count = |voxel: f32| (extent / voxel + 2.0 * MARGIN + 1.0).ceil();
        while count(voxel).element_product() > MAX_VOXELS
            || count(voxel).max_element() > MAX_VOXELS_ALONG
        {
            voxel *= 1.03;
        }
        let size = count(voxel);
        Grid {
            origin: soup.bounds.center() - (size - 1.0) * voxel / 2.0,
            voxel,
            size: size.as_uvec3(),
        }
    }

    pub(crate) fn count(&self) -> usize {
        self.size.element_product() as usize
    }

    pub(crate) fn bounds(&self) -> Bounds {
        Bounds { min: self.origin, max: self.center(self.size - 1) }
    }

    pub(crate) fn center(&self, cell: UVec3) -> Vec3 {
        self.origin + cell.as_vec3() * self.voxel
    }

    /// X runs fastest, then Y, as in the slices of a 3D texture.
    pub(crate) fn index(&self, cell: UVec3) -> usize {
        ((cell.z * self.size.y + cell.y) * self.size.x + cell.x) as usize
    }

    /// `point` in voxels, kept inside the grid.
    pub(crate) fn locate(&self, point: Vec3) -> Vec3 {
        ((point - self.origin) / self.voxel).clamp(Vec3::ZERO, self.size.as_vec3() - 1.001)
    }

    /// The eight voxels that a filtered read at `point` mixes, with their weights.
    pub(crate) fn footprint(&self, point: Vec3) -> [(usize, f32); 8] {
        let at = self.locate(point);
        let first = at.as_uvec3();
        let past = at - first.as_vec3();
        std::array::from_fn(|corner| {
            let step = UVec3::new(corner as u32 & 1, corner as u32 >> 1 & 1, corner as u32 >> 2);
            let weights = Vec3::select(step.cmpeq(UVec3::ONE), past, 1.0 - past);
            (self.index(first + step), weights.element_product())
        })
    }

    /// Where the lattice lines most square to `triangle` cross it. However a wall is cut into
    /// triangles, it gets the same points, so no triangle shows in the fields.
    pub(crate) fn crossings(&self, triangle: &Triangle, mut visit: impl FnMut(Vec3)) {
        let depth = triangle.normal.abs().max_position();
        let (across, along) = ((depth + 1) % 3, (depth + 2) % 3);
        let corners = triangle.points.map(|point| {
            let at = (point - self.origin) / self.voxel;
            Vec2::new(at[across], at[along])
        });
        let lines = |low: f32, high: f32| low.ceil() as i32..high.ceil() as i32;
        let rows = corners.map(|corner| corner.y);
        for row in lines(rows[0].min(rows[1]).min(rows[2]), rows[0].max(rows[1]).max(rows[2])) {
            let y = row as f32;
            let (mut left, mut right) = (f32::MAX, f32::MIN);
            for side in 0..3 {
                let (a, b) = (corners[side], corners[(side + 1) % 3]);
                // Both triangles on an edge must get the same number from it.
                let (a, b) = if a.y < b.y { (a, b) } else { (b, a) };
                if a.y <= y && y < b.y {
                    let x = a.x + (b.x - a.x) * (y - a.y) / (b.y - a.y);
                    (left, right) = (left.min(x), right.max(x));
                }
            }
            for column in lines(left, right) {
                let mut point = self.origin;
                point[across] += column as f32 * self.voxel;
                point[along] += y * self.voxel;
                point[depth] +=
                    (triangle.points[0] - point).dot(triangle.normal) / triangle.normal[depth];
                visit(point);
            }
        }
    }
}
