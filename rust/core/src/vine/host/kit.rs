//! Keeps vines to one face of a kit's wall piece, so that pieces can be laid side by side.

use glam::{Vec2, Vec3};

use super::Host;
use crate::math::{Bounds, ramp};
use crate::mesh::wall::Wall;
use crate::mesh::{Rays, Soup, Triangle};
use crate::model::Load;
use crate::vine::{Settings, Sides};

/// A wall piece is at most this wide and this thick, in meters, and thinner than this share of its
/// width and of its height.
const MAX_WIDTH: f32 = 6.5;
const MAX_THICKNESS: f32 = 1.6;
const SLIMNESS: f32 = 0.42;
/// Vines stay this far inside its sides and its top, in meters.
const INSET: f32 = 0.01;
/// In a building of pieces they reach this far onto the next piece, in meters, which hides the seam.
const OVERLAP: f32 = 0.17;
/// A plinth or a band under it stands about this far out, in meters.
const PROUD: f32 = 0.08;
/// Stems cross between storeys this share of a piece's width from its middle, beside its windows.
const CROSSING: f32 = 0.39;

/// Strips in a wall piece's face for its neighbors, and for what it stands on.
pub fn apron(soup: &Soup, settings: &Settings) -> Vec<(usize, Triangle)> {
    let (Some(stacking), Sides::Only(front)) = (soup.model.stacking, settings.sides) else {
        return Vec::new();
    };
    let Some(wall) = Wall::seen_from(front, soup, &Rays::new(soup.visible())) else {
        return Vec::new();
    };
    let facing = soup.visible().filter(|(_, triangle)| triangle.normal.dot(front) > 0.9);
    let Some((like, largest)) = facing.max_by(|a, b| a.1.area.total_cmp(&b.1.area)) else {
        return Vec::new();
    };
    let below = match stacking.is_raised() {
        true => 1.6 * OVERLAP,
        false => stacking.lift() + wall.min.y - soup.bounds.min.y,
    };
    let [left, right] = wall.end_heights.map(|height| height + wall.min.y);
    let (min, max) = (wall.min, wall.max);
    let above = if stacking.load == Load::Bearing { OVERLAP / 2.0 } else { 0.0 };
    let strips = [
        ([min.x - OVERLAP, min.y - below], [max.x + OVERLAP, min.y], PROUD),
        ([min.x - OVERLAP, min.y], [min.x, left], 0.0),
        ([max.x, min.y], [max.x + OVERLAP, right], 0.0),
        ([min.x - OVERLAP, max.y], [max.x + OVERLAP, left.min(right) + above], 0.0),
    ];
    let triangles = strips.into_iter().filter(|(low, high, _)| high[1] > low[1] + 0.02).flat_map(
        |([x0, y0], [x1, y1], proud)| {
            let [a, b, c, d] = [[x0, y0], [x1, y0], [x1, y1], [x0, y1]]
                .map(|corner| wall.point(Vec2::from(corner)) + front * proud);
            let area = (x1 - x0) * (y1 - y0) / 2.0;
            [[a, b, c], [a, c, d]].map(|points| Triangle { points, area, ..largest.clone() })
        },
    );
    triangles.map(|triangle| (like, triangle)).collect()
}

/// The direction of the one face that vines keep to.
pub fn front(host: &Host, settings: &Settings) -> Option<Vec3> {
    match settings.sides {
        Sides::Only(front) => return Some(front),
        Sides::All => return None,
        Sides::Guessed => {}
    }
    let (size, own_x) =
        (host.bounds().size(), if settings.is_mirrored { Vec3::NEG_X } else { Vec3::X });
    let (axis, thickness, width) =
        if size.z <= size.x { (Vec3::Z, size.z, size.x) } else { (own_x, size.x, size.z) };
    let is_piece =
        width <= MAX_WIDTH && thickness <= MAX_THICKNESS.min(SLIMNESS * width.min(size.y));
    let area_toward = |way: Vec3| -> f32 {
        host.soup.visible().map(|(_, face)| face.area * face.normal.dot(way).max(0.0)).sum()
    };
    // A model's front is +Z by glTF's rule, unless it has hardly any faces there.
    is_piece.then(|| if area_toward(-axis) > 2.0 * area_toward(axis) { -axis } else { axis })
}

pub fn at_crossing(bounds: Bounds, front: Vec3, point: Vec3) -> f32 {
    let across = Vec3::Y.cross(front);
    let from_middle = (point - bounds.center()).dot(across).abs();
    ramp(2.0 * OVERLAP, 0.0, (from_middle - CROSSING * bounds.size().dot(across.abs())).abs())
}

pub fn is_on_face(host: &Host, front: Vec3, point: Vec3, normal: Vec3) -> bool {
    normal.dot(front) > -0.1
        && host.rays.is_clear(point, front, f32::MAX)
        && is_within_edges(host, front, point)
}

/// Whether the piece is behind `point`, seen from the front.
pub fn is_within_edges(host: &Host, front: Vec3, point: Vec3) -> bool {
    let bounds = host.bounds();
    let from_middle = (point - bounds.center()).reject_from_normalized(front).abs();
    let room = bounds.size() / 2.0 - INSET * (1.0 - front.abs());
    (from_middle.x <= room.x && from_middle.z <= room.z && point.y <= bounds.max.y - INSET)
        && !host.rays.is_clear(point, -front, f32::MAX)
}
