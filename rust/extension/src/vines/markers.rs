//! Finds the markers that direct a grower.

use godot::prelude::*;
use timeworn_core::glam::Affine3A;
use timeworn_core::vine::{Marker, Settings, Sides};

use crate::classes::{VineGrower, VineMarker};
use crate::engine::{self, to_affine};
use crate::scene::place_below;

/// Brings settings into a bake's space, and gives them the visible markers below the grower and those
/// below its target that no grower has. Returns the markers' names.
pub fn direct(
    settings: &mut Settings,
    grower: Option<&Gd<Node3D>>,
    target: &Gd<Node3D>,
    from_local: Affine3A,
) -> Vec<String> {
    settings.is_mirrored = from_local.matrix3.determinant() < 0.0;
    if let Sides::Only(front) = &mut settings.sides {
        *front = from_local.transform_vector3(*front).with_y(0.0).normalize_or(*front);
    }
    let own = grower.into_iter().flat_map(|it| engine::below::<VineMarker>(&it.clone().upcast()));
    let mut shared = engine::below::<VineMarker>(&target.clone().upcast());
    shared.retain(|marker| engine::above::<VineGrower>(&marker.clone().upcast()).is_none());
    let names;
    (names, settings.markers) = (own.chain(shared))
        .filter(|marker| marker.is_visible())
        .filter_map(|node| {
            let (role, cube) = node.bind().volume();
            let place = from_local * place_below(target, &node.clone().upcast()) * to_affine(cube);
            place.is_finite().then(|| (node.get_name().to_string(), Marker { role, place }))
        })
        .unzip();
    names
}
