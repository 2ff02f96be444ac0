//! Rafters and battens under each slope of the roof, where nothing shows them while it is whole.

use std::collections::BTreeMap;

use glam::{Mat3, Vec3};

use super::slopes::{RoofSlope, slopes};
use super::stones::box_faces;
use crate::parts::sorting::Sorting;
use crate::parts::{Building, Class, Facet, Finish, Lifetime, Part};
use crate::random::Dice;

/// In meters, on a house: how far apart they are, their width and their height.
const RAFTER: [f32; 3] = [0.68, 0.1, 0.17];
const BATTEN: [f32; 3] = [0.85, 0.07, 0.045];
const MIN_LENGTH: f32 = 0.7;
/// A batten spans this many bays.
const BAYS: usize = 2;
/// Battens lie this far under the roof's lowest tiles, in meters.
const COVER: f32 = 0.025;
/// The flat roofs of a building that is taller than this, in meters, are slabs.
const TALLEST_TIMBERED: f32 = 35.0;
const MAX_TIMBERS: usize = 4000;
const FACES: usize = 12;

struct Timber {
    ends: [Vec3; 2],
    /// Half its width, and half its height.
    sides: [Vec3; 2],
    source: usize,
    /// Level.
    downhill: Vec3,
}

/// It adds at most `room` triangles.
pub fn add_rafters(
    building: Building,
    sorting: &Sorting,
    room: usize,
    parts: &mut Vec<Part>,
    facets: &mut Vec<Facet>,
) {
    let most = (room / FACES).min(MAX_TIMBERS);
    if most == 0 {
        return;
    }
    let mut slopes = slopes(building, sorting);
    slopes.retain(|slope| {
        slope.normal.y < 0.98 || building.shape.soup.bounds.size().y < TALLEST_TIMBERED
    });
    let at_scale = |scale: f32| -> Vec<Timber> {
        slopes.iter().flat_map(|slope| timbers(building, slope, scale)).collect()
    };
    let fitting =
        [1.0, 1.3, 1.7, 2.3, 3.2, 4.5].into_iter().map(at_scale).find(|all| all.len() <= most);
    let soup = &building.shape.soup;
    for Timber { ends, sides, source, downhill } in fitting.unwrap_or_default() {
        let (part, center) = (parts.len() as u32, ends[0].midpoint(ends[1]));
        let piece = soup.triangles[source].piece;
        parts.push(Part { front: downhill, ..Part::new(piece, Class::Rafter, Lifetime::Usual) });
        let basis = Mat3::from_cols((ends[1] - ends[0]) / 2.0, sides[0], sides[1]);
        let faces = box_faces(|corner| center + basis * corner, basis.determinant() < 0.0);
        let anchor = [center, soup.triangles[source].center()];
        facets.extend(
            faces.map(|points| Facet::added(points, source as u32, part, Finish::Timber, anchor)),
        );
    }
}

fn timbers(building: Building, slope: &RoofSlope, scale: f32) -> Vec<Timber> {
    let (shape, normal) = (building.shape, slope.normal);
    // On a huge roof they are no closer than its samples.
    let scale = scale * (2.0 * slope.spacing / RAFTER[0]).max(1.0);
    let thickness = scale.sqrt();
    let size = shape.soup.bounds.size();
    let level = match Vec3::Y.cross(normal) {
        level if level.length() > 0.1 => level.normalize(),
        _ => if size.x > size.z { Vec3::X } else { Vec3::Z }.reject_from(normal).normalize(),
    };
    let (uphill, downhill) = (normal.cross(level), level.cross(Vec3::Y).normalize());
    let mut heights: Vec<f32> =
        slope.samples.iter().map(|(point, _)| (point - slope.center).dot(normal)).collect();
    heights.sort_by(f32::total_cmp);
    let top = slope.center + normal * (heights[heights.len() / 12] - COVER);

    let spacing = RAFTER[0] * scale;
    let mut lines: BTreeMap<i32, (f32, f32, usize)> = BTreeMap::new();
    for &(point, triangle) in &slope.samples {
        let (across, along) = ((point - top).dot(level) / spacing, (point - top).dot(uphill));
        if (across - across.round()).abs() * spacing <= slope.spacing * 0.71 {
            let line = lines.entry(across.round() as i32).or_insert((along, along, triangle));
            (line.0, line.1) = (line.0.min(along), line.1.max(along));
        }
    }
    let is_indoors = |point: Vec3| {
        let ways = [level, -level, Vec3::Y.cross(level), level.cross(Vec3::Y), Vec3::Y];
        ways.into_iter().all(|way| !shape.rays.is_clear(point, way, f32::MAX))
            && shape.rays.first_hit(point, Vec3::NEG_Y, f32::MAX).is_none_or(|hit| {
                // Under a soffit is the open air.
                hit.distance > 0.02 || shape.soup.triangles[hit.triangle].normal.y > 0.0
            })
    };
    let ([batten_width, batten_height], [width, height]) = (
        [BATTEN[1], BATTEN[2]].map(|side| side * thickness),
        [RAFTER[1], RAFTER[2]].map(|side| side * thickness),
    );
    let place = |line: i32, along: f32, depth: f32| {
        top + level * line as f32 * spacing + uphill * along - normal * depth
    };

    let (mut timbers, mut spans) = (Vec::new(), BTreeMap::new());
    for (&line, &(low, high, source)) in &lines {
        let step = 0.04 * scale;
        let count = ((high - low + 2.0 * slope.spacing) / step) as usize;
        let is_hidden = |along: &f32| {
            let corners = [(-0.5, 0.0), (0.5, 0.0), (-0.5, 1.0), (0.5, 1.0)];
            corners.into_iter().all(|(x, y)| {
                is_indoors(place(line, *along, batten_height + height * y) + level * width * x)
            })
        };
        let mut places = (0..=count).map(|at| low - slope.spacing + step * at as f32);
        let (Some(low), Some(high)) = (places.find(is_hidden), places.rfind(is_hidden)) else {
            continue;
        };
        if high - low >= MIN_LENGTH {
            // Every second one can snap.
            let snap = (line % 2 == 0 && high - low > 3.0 * MIN_LENGTH)
                .then(|| low + (high - low) * Dice::new(line as u64).between([0.35, 0.7]));
            let stops = Vec::from_iter([Some(low), snap, Some(high)].into_iter().flatten());
            timbers.extend(stops.windows(2).map(|stretch| Timber {
                ends: [0, 1].map(|end| place(line, stretch[end], batten_height + height / 2.0)),
                sides: [level * width / 2.0, normal * height / 2.0],
                source,
                downhill,
            }));
            spans.insert(line, (low, high, source));
        }
    }
    let pitch = BATTEN[0] * scale;
    for (&line, &(low, high, source)) in &spans {
        for row in (low / pitch).ceil() as i32..=(high / pitch).floor() as i32 {
            let along = row as f32 * pitch;
            let is_held =
                |line: i32| spans.get(&line).is_some_and(|span| (span.0..span.1).contains(&along));
            let starts = (line + row).rem_euclid(BAYS as i32) == 0 || !is_held(line - 1);
            let to_joint = BAYS as i32 - (line + row).rem_euclid(BAYS as i32);
            let bays = (1..=to_joint).take_while(|bay| is_held(line + bay)).count() as i32;
            if starts && bays > 0 {
                let ends = [line, line + bays].map(|line| place(line, along, batten_height / 2.0));
                timbers.push(Timber {
                    ends,
                    sides: [uphill * batten_width / 2.0, normal * batten_height / 2.0],
                    source,
                    downhill,
                });
            }
        }
    }
    timbers
}
