//! Parts a house into wings whose walls stand apart, such as a shop and its canopy. Each falls at its own pace.

use super::supports::Supports;
use crate::math::Bounds;
use crate::mesh::Regions;
use crate::parts::{Class, Part};

/// A wing's walls have at least this share of all walls, and of the house's plan at most the second.
const SHARES: [f32; 2] = [0.2, 0.6];
/// What is within this many meters of those walls is the wing's.
const REACH: f32 = 1.0;

/// Each part is in one. The last is all that is in no other, and has the house's `bounds`.
pub fn wings(parts: &[Part], supports: &Supports, bounds: Bounds) -> Vec<(Vec<usize>, Bounds)> {
    let is_wall = |part: usize| parts[part].class == Class::Wall && !parts[part].is_hidden;
    let pairs = (supports.neighbors.iter().enumerate())
        .flat_map(|(part, all)| all.iter().map(move |&other| (part, other as usize)));
    let sets = Regions::new(parts.len(), pairs.filter(|&(a, b)| is_wall(a) && is_wall(b)));
    let area = |set: &[usize]| {
        set.iter().filter(|&&at| is_wall(at)).map(|&at| parts[at].area).sum::<f32>()
    };
    let plan = |own: Bounds| own.size().x * own.size().z;
    let mut rest = Vec::from_iter(0..parts.len());
    let (all, mut wings) = (area(&rest), Vec::new());
    for set in sets.members() {
        let own = Part::bounds_of(parts, &set);
        let is_grounded = set.iter().any(|&at| supports.of[at].is_empty());
        if is_grounded
            && area(&set) > SHARES[0] * all
            && plan(own.grown(REACH)) < SHARES[1] * plan(bounds)
        {
            let is_in =
                |at: &mut usize| own.grown(REACH).contains(parts[*at].center.with_y(own.min.y));
            let members = Vec::from_iter(rest.extract_if(.., is_in));
            let own = Part::bounds_of(parts, &members);
            wings.push((members, own));
        }
    }
    wings.push((rest, bounds));
    wings.retain(|wing| !wing.0.is_empty());
    wings
}
