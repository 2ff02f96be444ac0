//! The space in front of each window's glass.

use std::collections::BTreeMap;

use glam::Vec3;

use super::{ClearZone, Host};
use crate::math::{Bounds, along_plane};

/// Kept clear, in meters: round the glass, which leaves room for the wind, and in front of it.
const MARGIN: f32 = 0.02;
const VIEW: f32 = 1.5;
/// A pane's faces with less than this share of its main face's area are its rim.
const RIM_SHARE: f32 = 0.25;
/// Normals are told apart in this many steps a unit.
const FACING_STEPS: f32 = 3.0;

#[derive(Default)]
struct Sheet {
    /// The sum of its triangles' normals times their areas.
    facing: Vec3,
    points: Vec<Vec3>,
    is_open: bool,
}

pub fn zones(host: &Host) -> Vec<ClearZone> {
    let mut windows: BTreeMap<u32, BTreeMap<[i32; 3], Sheet>> = BTreeMap::new();
    for (index, triangle) in host.soup.visible() {
        let face = &host.site.faces[index];
        let Some(window) = face.window else { continue };
        let facing = (face.normal * FACING_STEPS).round().as_ivec3().to_array();
        let sheet = windows.entry(window).or_default().entry(facing).or_default();
        sheet.facing += face.normal * triangle.area;
        sheet.points.extend(triangle.points);
        sheet.is_open |= face.is_open
            || host.rays.is_clear(triangle.center() + face.normal * 0.003, face.normal, f32::MAX);
    }
    let mut zones = Vec::new();
    for sheets in windows.values() {
        let largest = sheets.values().map(|sheet| sheet.facing.length()).fold(0.0, f32::max);
        let main = sheets.values().filter(|sheet| sheet.facing.length() >= largest * RIM_SHARE);
        zones.extend(main.map(zone));
    }
    zones
}

fn zone(sheet: &Sheet) -> ClearZone {
    let normal = sheet.facing.normalize_or(Vec3::Z);
    let up = along_plane(Vec3::Y, normal);
    let axes = [up.cross(normal), up, normal];
    let placed = sheet.points.iter().map(|point| Vec3::from(axes.map(|axis| axis.dot(*point))));
    let mut extent = Bounds::of(placed).grown(MARGIN);
    // A sheet that faces indoors may be all the glass there is, and show from behind.
    if sheet.is_open {
        extent.max.z += VIEW;
    } else {
        extent.min.z -= VIEW;
    }
    ClearZone::spanning(Vec3::ZERO, axes, extent)
}
