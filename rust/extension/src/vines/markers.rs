//! Finds the markers that direct a grower.

use godot::prelude::*;
use timeworn_core::glam::Affine3A;
use timeworn_core::vine::Marker;

use crate::classes::{VineGrower, VineMarker};
use crate::engine::{self, to_affine};
use crate::scene::place_below;

/// The visible ones below the grower, and those below its target that no grower has, in the bake's space.
pub fn find(
    grower: &Gd<Node3D>,
    target: &Gd<Node3D>,
    from_local: Affine3A,
) -> Vec<(Gd<VineMarker>, Marker)> {
    let own = engine::below::<VineMarker>(&grower.clone().upcast());
    let mut shared = engine::below::<VineMarker>(&target.clone().upcast());
    shared.retain(|marker| engine::above::<VineGrower>(&marker.clone().upcast()).is_none());
    (own.into_iter().chain(shared))
        .filter(|marker| marker.is_visible())
        .filter_map(|node| {
            let (role, cube) = node.bind().volume();
            let place = from_local * place_below(target, &node.clone().upcast()) * to_affine(cube);
            place.is_finite().then_some((node, Marker { role, place }))
        })
        .collect()
}
