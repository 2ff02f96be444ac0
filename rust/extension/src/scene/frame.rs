//! The space that a building is baked in: meters, with +Y up, whatever its place and heading.

use godot::prelude::*;
use timeworn_core::glam::Affine3A;
use timeworn_core::model::{rounded_place, shape_of, snapped};

use crate::engine::to_affine;

pub struct Frame {
    /// From the building node's own space.
    pub from_local: Affine3A,
    pub from_global: Affine3A,
}

impl Frame {
    pub fn of(root: &Gd<Node3D>, meters_per_unit: f32) -> Frame {
        let global = global_transform(root);
        let shape = shape_of(global.matrix3.into());
        let from_local = Affine3A::from_mat3(shape * meters_per_unit);
        Frame { from_local, from_global: from_local * global.inverse() }
    }

    /// False if the building is scaled to nothing.
    pub fn is_usable(&self) -> bool {
        self.from_global.is_finite()
    }

    /// Where a node is that need not be below the building.
    pub fn place_of(&self, node: &Gd<Node3D>) -> Affine3A {
        snapped(self.from_global * global_transform(node))
    }
}

/// Where `node` is in the space of `root`. Below it, that has the same bits wherever `root` stands.
pub fn place_below(root: &Gd<Node3D>, node: &Gd<Node3D>) -> Affine3A {
    let (mut place, mut at) = (Affine3A::IDENTITY, node.clone());
    while at != *root {
        place = to_affine(at.get_transform()) * place;
        match at.get_parent().and_then(|parent| parent.try_cast().ok()) {
            Some(parent) if !at.is_set_as_top_level() => at = parent,
            _ => {
                let place = global_transform(root).inverse() * global_transform(node);
                return rounded_place(place);
            }
        }
    }
    place
}

/// Works outside the tree too.
pub fn global_transform(node: &Gd<Node3D>) -> Affine3A {
    if node.is_inside_tree() {
        return to_affine(node.get_global_transform());
    }
    let parent = node.get_parent().and_then(|parent| parent.try_cast().ok());
    parent.map_or(Affine3A::IDENTITY, |parent| global_transform(&parent))
        * to_affine(node.get_transform())
}
