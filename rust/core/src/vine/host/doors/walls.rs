//! The planes in which doors are looked for, and the materials that a door could be made of.

use std::collections::BTreeMap;
use std::f32::consts::TAU;

use glam::Vec3;

use crate::math::Bounds;
use crate::ranking::Ranking;
use crate::surface::Kind;
use crate::vine::host::Host;

/// A swatch with less than this share of the walls is trim or a door.
const MINOR_SHARE: f32 = 0.12;

/// Walls are told apart by this many headings and slabs of this many meters, and need this many m².
const HEADINGS: f32 = 72.0;
const SLAB: f32 = 0.08;
const MIN_WALL_AREA: f32 = 0.8;

/// Upright triangles in about one plane.
#[derive(Clone, Copy)]
pub struct DoorWall {
    pub normal: Vec3,
    pub offset: f32,
    area: f32,
    /// Along the wall in x, and up it in y.
    pub extent: Bounds,
}

/// The largest first.
pub fn walls(host: &Host) -> Vec<DoorWall> {
    let mut sorted: BTreeMap<(i32, i32), (DoorWall, f32)> = BTreeMap::new();
    for (index, triangle) in host.soup.visible() {
        let face = &host.site.faces[index];
        if !face.is_open || face.normal.y.abs() > 0.25 {
            continue;
        }
        let normal = face.normal.with_y(0.0).normalize();
        let heading = (libm::atan2f(normal.x, normal.z) / TAU * HEADINGS).round();
        let offset = normal.dot(triangle.center());
        let key = (heading.rem_euclid(HEADINGS) as i32, (offset / SLAB).round() as i32);
        let first = DoorWall { normal, offset, area: 0.0, extent: Bounds::EMPTY };
        let (wall, largest) = sorted.entry(key).or_insert((first, 0.0));
        if triangle.area > *largest {
            (wall.offset, *largest) = (wall.normal.dot(triangle.center()), triangle.area);
        }
        wall.area += triangle.area;
        let across = Vec3::Y.cross(wall.normal);
        wall.extent.extend(triangle.points.map(|at| Vec3::new(across.dot(at), at.y, 0.0)));
    }
    let mut walls: Vec<DoorWall> = sorted.into_values().map(|(wall, _)| wall).collect();
    walls.retain(|wall| wall.area >= MIN_WALL_AREA);
    walls.sort_falling(|own| own.area);
    walls
}

pub fn leaf_swatches(host: &Host) -> Vec<bool> {
    let count = host.site.faces.iter().map(|face| face.swatch as usize + 1).max().unwrap_or(0);
    let mut swatches = vec![(0.0, Kind::Unaged); count];
    for (index, triangle) in host.soup.visible() {
        let face = &host.site.faces[index];
        if face.is_open && face.normal.y.abs() <= 0.25 {
            let swatch = &mut swatches[face.swatch as usize];
            *swatch = (swatch.0 + triangle.area, face.kind);
        }
    }
    let areas = || swatches.iter().map(|swatch| swatch.0);
    let (total, largest) = (areas().sum::<f32>(), areas().fold(0.0, f32::max));
    let is_leaf = |&(area, kind): &(f32, Kind)| match kind {
        Kind::Wood | Kind::Metal | Kind::Glass => area < largest,
        Kind::Masonry | Kind::Brick | Kind::Concrete | Kind::Plant | Kind::Paving => false,
        _ => area < total * MINOR_SHARE,
    };
    swatches.iter().map(is_leaf).collect()
}
