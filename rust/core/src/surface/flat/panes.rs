//! Tells opaque window panes by their shape: small, upright, flat and set into something else.

use glam::Vec3;

use crate::math::Bounds;
use crate::mesh::{Corner, Regions, Shape};
use crate::weather::GroundHeights;

/// In meters: the largest pane's diagonal, the lowest sill, and how far off a frame may be.
const MAX_SIZE: f32 = 3.2;
const MIN_SILL: f32 = 0.3;
const FRAME_REACH: f32 = 1.8;
/// What is taller than the first of these, in meters, and starts below the second is a door.
const DOOR: [f32; 2] = [1.8, 0.8];
/// The length of the mean normal, above which a stretch of triangles is flat.
const FLAT: f32 = 0.9;

/// Shares of the area that shows from outside.
#[derive(Default)]
pub struct PaneShares {
    /// Has the shape of a pane, and is a bare sheet or has a frame on two sides.
    pub possible: f32,
    /// Has the shape of a pane, and a frame standing out on every side.
    pub framed: f32,
}

/// `triangles` are sorted.
pub fn pane_shares(shape: &Shape, ground: &GroundHeights, triangles: &[usize]) -> PaneShares {
    let joins = triangles.iter().enumerate().flat_map(|(at, &triangle)| {
        let across = Corner::of(triangle).into_iter().filter_map(|c| shape.topology.neighbor(c));
        across.filter_map(move |n| Some((at, triangles.binary_search(&n.corner.triangle()).ok()?)))
    });
    let (mut shares, mut total) = (PaneShares::default(), f32::MIN_POSITIVE);
    for members in Regions::new(triangles.len(), joins).members() {
        let faces = || {
            members
                .iter()
                .map(|&at| (&shape.soup.triangles[triangles[at]], shape.openness[triangles[at]]))
        };
        let shown: f32 = faces().map(|(face, open)| face.area * open).sum();
        let facing =
            faces().map(|(face, open)| face.normal * face.area * open).sum::<Vec3>() / shown;
        let bounds = Bounds::of(faces().flat_map(|(face, _)| face.points));
        total += shown;
        let has_shape = facing.length() > FLAT
            && facing.y.abs() < 0.3
            && bounds.size().length() < MAX_SIZE
            && ground.clearance(bounds.center().with_y(bounds.min.y))
                > if bounds.size().y > DOOR[0] { DOOR[1] } else { MIN_SILL };
        let main = faces().max_by(|a, b| (a.0.area * a.1).total_cmp(&(b.0.area * b.1)));
        let Some((main, _)) = main.filter(|_| has_shape) else { continue };
        let from = main.center() + main.normal * 0.003;
        let side = main.normal.cross(Vec3::Y).normalize_or(Vec3::X);
        let up = side.cross(main.normal);
        let is_framed = |direction: &Vec3| !shape.rays.is_clear(from, *direction, FRAME_REACH);
        let frames = [side, -side, up, -up].into_iter().filter(is_framed).count();
        let is_sheet = faces().all(|(face, _)| face.normal.dot(main.normal) > FLAT);
        shares.possible += if is_sheet || frames >= 2 { shown } else { 0.0 };
        shares.framed += if frames == 4 { shown } else { 0.0 };
    }
    PaneShares { possible: shares.possible / total, framed: shares.framed / total }
}
