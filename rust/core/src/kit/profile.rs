//! What a piece is, by its shape alone.

use glam::Vec3;

use crate::math::Bounds;
use crate::mesh::wall::{Scan, Wall, main_heading};
use crate::mesh::{Rays, Soup};
use crate::model::Model;

/// A piece whose foot is this far above its origin, in meters, sits in another: a window in its wall.
const INSET_FOOT: f32 = 0.4;
/// A block is at least this thick and this high, in meters, and this share of it looks upright.
const MIN_BLOCK: [f32; 2] = [0.6, 1.2];
const MIN_UPRIGHT: f32 = 0.35;
/// A rail is longer than this and between these heights, in meters, and mostly gaps.
const RAIL_LENGTH: f32 = 1.4;
const RAIL_HEIGHTS: std::ops::Range<f32> = 0.6..1.6;
const RAIL_FILL: f32 = 0.7;
/// Trim is at most this thick, in meters.
const MAX_TRIM: f32 = 0.9;
/// A piece of this many m² gets a whole building's budget for cutting, and none less than this share.
const HOUSE_AREA: f32 = 500.0;
const MIN_DETAIL: f32 = 0.07;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PieceShape {
    Wall(Wall),
    /// It has walls on all sides: a chimney, a tower or a house.
    Block,
    /// Thin, and fixed to a wall.
    Trim,
    /// A roof, a floor, a stair or a rail.
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Profile {
    pub body: PieceShape,
    pub bounds: Bounds,
    /// Its share of a building's budget for added triangles.
    pub detail: f32,
}

impl Profile {
    pub fn of(model: &Model) -> Profile {
        let soup = Soup::new(model);
        let area: f32 = soup.visible().map(|(_, triangle)| triangle.area).sum();
        let detail = (area / HOUSE_AREA).clamp(MIN_DETAIL, 1.0);
        Profile { body: body(&soup, &Rays::new(soup.visible())), bounds: soup.bounds, detail }
    }

    pub fn wall(&self) -> Option<Wall> {
        if let PieceShape::Wall(wall) = self.body { Some(wall) } else { None }
    }
}

fn body(soup: &Soup, rays: &Rays) -> PieceShape {
    let Some(front) = main_heading(soup) else { return PieceShape::Other };
    let stands = soup.bounds.min.y < INSET_FOOT;
    if let Some(wall) = Wall::seen_from(front, soup, rays).filter(|_| stands) {
        return PieceShape::Wall(wall);
    }
    let scans = [front, Vec3::Y.cross(front)].map(|way| Scan::new(way, soup, rays));
    let size = scans[0].bounds.size();
    let (thickness, length) = (size.x.min(size.z), size.x.max(size.z));
    let is_rail = stands
        && length > RAIL_LENGTH
        && RAIL_HEIGHTS.contains(&size.y)
        && scans[usize::from(size.z > size.x)].upright_share() < RAIL_FILL;
    let is_block = stands
        && thickness >= MIN_BLOCK[0]
        && size.y >= MIN_BLOCK[1]
        && scans.iter().all(|scan| scan.upright_share() >= MIN_UPRIGHT);
    match () {
        () if is_rail => PieceShape::Other,
        () if is_block => PieceShape::Block,
        () if thickness <= MAX_TRIM => PieceShape::Trim,
        () => PieceShape::Other,
    }
}
