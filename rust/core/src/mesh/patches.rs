//! The model's faces as a person would count them, and the real edges between them.

use std::num::NonZeroU32;

use super::topology::Neighbor;
use super::{Corner, Rays, Regions, Soup, Topology};

/// Triangles that turn less than this are one flat facet.
const FLAT: f32 = 5f32.to_radians();
/// From this turn an edge is real if the user's normals are split along it.
const CREASE: f32 = 35f32.to_radians();
/// From this turn it is real however it is shaded. A smooth six-sided column stays below it.
const CORNER: f32 = 70f32.to_radians();
/// From this turn it is real if it leads from a face onto a bevel.
const BEVEL: f32 = 14f32.to_radians();
/// A bevel is narrower than this, in meters, and than a third of the face beside it.
const MAX_BEVEL_WIDTH: f32 = 0.2;
const FACE_TO_BEVEL: f32 = 3.0;
/// The cosine above which two triangles share a corner's normal.
const SAME_NORMAL: f32 = 0.97;

/// Two sheets make a corner if they end within this many meters of each other.
const CORNER_GAP: f32 = 0.02;

/// Stretches of surface that no real edge or sharp fold crosses.
pub struct Patches {
    pub regions: Regions,
    pub widths: Vec<f32>,
    /// For each corner whose edge is real and convex, the triangle round that edge, plus one.
    convex: Vec<Option<NonZeroU32>>,
}

impl Patches {
    pub fn new(soup: &Soup, topology: &Topology, rays: &Rays) -> Patches {
        let count = soup.triangles.len();
        let facets = Regions::new(count, topology.pairs(|_, across| across.turn.abs() < FLAT));
        let facet_widths = topology.widths(&soup.triangles, &facets);
        let is_real = |corner: Corner, across: Neighbor| {
            let [a, b] = [corner, across.corner].map(|c| facet_widths[facets.of(c.triangle())]);
            let onto_bevel = a.min(b) < MAX_BEVEL_WIDTH && a.max(b) > a.min(b) * FACE_TO_BEVEL;
            across.turn >= CORNER
                || across.turn >= CREASE && has_split_normals(soup, topology, corner, across.corner)
                || across.turn >= BEVEL && onto_bevel
        };
        let convex: Vec<Option<NonZeroU32>> = (topology.corners())
            .map(|corner| match topology.neighbor(corner) {
                Some(across) => is_real(corner, across).then(|| across.corner.triangle() as u32),
                None => round_unwelded_corner(soup, rays, corner),
            })
            .map(|triangle| NonZeroU32::new(triangle? + 1))
            .collect();
        let smooth = |corner: Corner, across: Neighbor| {
            across.turn.abs() < CREASE && convex[corner.0 as usize].is_none()
        };
        let regions = Regions::new(count, topology.pairs(smooth));
        Patches { widths: topology.widths(&soup.triangles, &regions), regions, convex }
    }

    /// The triangle round the corner's edge, if that is real and convex.
    pub fn round_edge(&self, corner: Corner) -> Option<usize> {
        self.convex[corner.0 as usize].map(|triangle| triangle.get() as usize - 1)
    }

    /// The width in meters of the patch that a triangle lies in.
    pub fn width_at(&self, triangle: usize) -> f32 {
        self.widths[self.regions.of(triangle)]
    }
}

fn has_split_normals(soup: &Soup, topology: &Topology, ours: Corner, theirs: Corner) -> bool {
    let shading = |corner: Corner| soup.shading(&soup.triangles[corner.triangle()], corner.place());
    let twin = if topology.point(ours) == topology.point(theirs) { theirs } else { theirs.next() };
    shading(ours).dot(shading(twin)).abs() < SAME_NORMAL
}

/// Kit walls are often open sheets that meet at a corner without sharing a vertex.
fn round_unwelded_corner(soup: &Soup, rays: &Rays, corner: Corner) -> Option<u32> {
    let [from, to] = corner.ends(&soup.triangles);
    let (normal, inward) =
        (soup.triangles[corner.triangle()].normal, corner.inward(&soup.triangles));
    let inside = from.midpoint(to) + (inward - normal) * CORNER_GAP;
    let hit = rays.first_hit(inside, -inward, CORNER_GAP * 2.0)?;
    // A wall that runs on past this one's end makes a crevice.
    let ends_here = rays.is_clear(inside + normal * CORNER_GAP * 2.0, -inward, CORNER_GAP * 2.0);
    (ends_here && soup.triangles[hit.triangle].normal.dot(-inward) > 0.5)
        .then_some(hit.triangle as u32)
}
