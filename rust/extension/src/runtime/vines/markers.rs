//! Finds the markers that direct a grower.

use godot::prelude::*;
use timeworn_core::glam::Affine3A;
use timeworn_core::vine::{Marker, MarkerRole, Settings, Sides};

use crate::engine::{self, addon, to_affine};
use crate::scene::place_below;

pub trait VineMarkerNode {
    /// Its role, and what takes a cube of side 1 round the origin to its box.
    fn volume(&self) -> (MarkerRole, Transform3D);
}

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
    let below = |root: &Gd<Node3D>| {
        engine::below_named::<dyn VineMarkerNode>(&root.clone().upcast(), addon::VINE_MARKER)
    };
    let (own, mut shared) = (grower.into_iter().flat_map(below), below(target));
    shared.retain(|marker| {
        engine::above_named(&marker.clone().into_gd().upcast(), addon::VINE_GROWER).is_none()
    });
    let names;
    (names, settings.markers) = (own.chain(shared))
        .filter(|marker| marker.is_visible())
        .filter_map(|node| {
            let (role, cube) = node.dyn_bind().volume();
            let place = from_local * place_below(target, &node) * to_affine(cube);
            place.is_finite().then(|| (node.get_name().to_string(), Marker { role, place }))
        })
        .unzip();
    names
}
