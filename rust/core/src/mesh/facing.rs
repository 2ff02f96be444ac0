//! Which side of a triangle is its outside.

use glam::Vec3;
use rayon::prelude::*;

use super::{Rays, Regions, Soup, Topology, cosine_direction};
use crate::random::Dice;

const RAYS_PER_SIDE: usize = 5;
/// Rays start this far off the surface, in meters.
const LIFT: f32 = 0.003;
/// A sheet is turned when its back sees this many times as much sky as its front.
const BACK_TO_FRONT: f32 = 4.0;

/// Turns double-sided sheets that face indoors, and returns each triangle's share of open air
/// and whether any was turned.
///
/// A one-sided triangle is only ever seen from its front, so it is right as it is.
pub fn face_outward(soup: &mut Soup, topology: &Topology, rays: &Rays) -> (Vec<f32>, bool) {
    let openness = |point: Vec3, normal: Vec3, turn: f32| {
        let open = (0..RAYS_PER_SIDE).filter(|&index| {
            let direction = cosine_direction(normal, index, RAYS_PER_SIDE, turn);
            // A house without a floor is not open downward.
            rays.is_clear(point + normal * LIFT, direction.with_y(direction.y.abs()), f32::MAX)
        });
        open.count() as f32 / RAYS_PER_SIDE as f32
    };
    let sides: Vec<[f32; 2]> = (soup.triangles.par_iter().enumerate())
        .map(|(index, triangle)| {
            let (center, turn) = (triangle.center(), Dice::new(index as u64).roll());
            let front = openness(center, triangle.normal, turn);
            let may_turn = front < 0.5 && soup.material(triangle).double_sided;
            [front, if may_turn { openness(center, -triangle.normal, turn) } else { 0.0 }]
        })
        .collect();

    let sheets = Regions::new(soup.triangles.len(), topology.pairs_wound_alike());
    let mut votes = vec![[0.0; 2]; sheets.count];
    for (index, triangle) in soup.triangles.iter().enumerate() {
        for side in 0..2 {
            votes[sheets.of(index)][side] += sides[index][side] * triangle.area;
        }
    }
    let turned = |index: usize| {
        let [front, back] = votes[sheets.of(index)];
        back > front * BACK_TO_FRONT
    };
    let openness = (0..soup.triangles.len())
        .map(|index| {
            if turned(index) {
                soup.triangles[index].flip();
            }
            sides[index][usize::from(turned(index))]
        })
        .collect();
    (openness, (0..sides.len()).any(turned))
}
