//! Windows that are only painted on: an opaque pane with a wall right behind it. Taking it away would
//! bare that wall, so it shatters in the shader and stays, as a dark hole.

use super::{Building, Class, Facet, ORDERS, Part};
use crate::math::Bounds;
use crate::mesh::Rays;
use crate::random::Dice;

/// A wall this near behind a pane blinds it, in meters.
const BACKING: f32 = 1.0;
/// Blind panes share this many sets of times.
pub const SHATTERINGS: usize = 16;
const SHATTERED: [f32; 2] = [0.1, 0.6];

pub fn mark_blind(building: Building, parts: &mut [Part], facets: &[Facet]) {
    let soup = &building.shape.soup;
    let is_opaque_pane = |part: &Part| {
        part.class == Class::Pane
            && !soup.material(&soup.triangles[part.donor as usize]).see_through
    };
    let panes = parts.iter().filter(|part| is_opaque_pane(part));
    let around =
        Bounds::of(panes.flat_map(|part| [part.bounds.min, part.bounds.max])).grown(BACKING);
    let near =
        facets.iter().enumerate().filter(|(_, facet)| Bounds::of(facet.points).touches(&around));
    let rays = Rays::of_points(near.map(|(index, facet)| (index, facet.points)));
    for (number, part) in parts.iter_mut().enumerate().filter(|(_, part)| is_opaque_pane(part)) {
        let pane = &soup.triangles[part.donor as usize];
        let is_wall = |facet: usize| {
            facets[facet].part as usize != number && facets[facet].vector().dot(pane.normal) > 0.0
        };
        part.is_blind =
            rays.first_hit_where(pane.center(), -pane.normal, BACKING, is_wall).is_some();
    }
}

/// For each order, the value of `missing` by which a blind pane has shattered.
pub fn shattering(number: usize) -> [f32; ORDERS] {
    let mut dice = Dice::new(number as u64);
    std::array::from_fn(|_| dice.between(SHATTERED))
}
