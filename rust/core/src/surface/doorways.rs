//! The regions that have a door's size and material, wherever they are.

use glam::Vec3;

use super::{Kind, Opening};
use crate::math::Bounds;
use crate::mesh::{Regions, Soup};

/// A door's least and greatest width, and those of its height, in meters.
const DOOR: [[f32; 2]; 2] = [[0.65, 5.0], [1.6, 4.0]];

pub fn doorways(soup: &Soup, kinds: &[Kind], regions: &Regions) -> Vec<Opening> {
    let door = |members: Vec<usize>| {
        let triangles = || members.iter().map(|&face| &soup.triangles[face]);
        let bounds = Bounds::of(triangles().flat_map(|own| own.points));
        let size = [bounds.size().with_y(0.0).length(), bounds.size().y];
        let is_door =
            matches!(kinds[members[0]], Kind::Wood | Kind::Metal | Kind::Glass | Kind::Unknown)
                && (0..2).all(|axis| (DOOR[axis][0]..DOOR[axis][1]).contains(&size[axis]))
                && triangles().map(|own| own.area).sum::<f32>() > 0.4 * size[0] * size[1];
        let face = triangles().filter(|_| is_door).max_by(|a, b| a.area.total_cmp(&b.area))?;
        let along = Vec3::Y.cross(face.normal).normalize_or(Vec3::X);
        Some(Opening {
            head: bounds.center().with_y(bounds.max.y),
            along,
            width: size[0],
            height: size[1],
        })
    };
    regions.members().into_iter().filter_map(door).collect()
}
