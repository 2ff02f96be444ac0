//! Keeps vines to one face of a kit's wall piece, so that pieces can be laid side by side.

use glam::Vec3;

use super::Host;
use crate::vine::{Settings, Sides};

/// A wall piece is at most this wide and this thick, in meters, and thinner than this share of its
/// width and of its height.
const MAX_WIDTH: f32 = 6.5;
const MAX_THICKNESS: f32 = 1.6;
const SLIMNESS: f32 = 0.42;
/// Vines stay this far inside its sides and its top, in meters.
const INSET: f32 = 0.01;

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
