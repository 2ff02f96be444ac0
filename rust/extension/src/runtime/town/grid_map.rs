//! Reads a `GridMap` as buildings of pieces.

use std::hash::BuildHasher;

use godot::classes::GridMap;
use godot::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};
use timeworn_core::glam::Affine3A;
use timeworn_core::town::{Scale, check_place};

use super::Layout;
use super::error::EditError;
use super::forms::Forms;
use crate::engine::to_affine;

/// Changes with its cells, its library and its spacing.
pub fn fingerprint(grid: &Gd<GridMap>) -> u64 {
    let settings = [
        "data",
        "mesh_library",
        "cell_size",
        "cell_scale",
        "cell_center_x",
        "cell_center_y",
        "cell_center_z",
    ];
    let items = grid.get_mesh_library().into_iter().flat_map(|library| {
        library.get_item_list().to_vec().into_iter().map(move |item| {
            let place = library.get_item_mesh_transform(item).to_variant();
            (library.get_item_mesh(item), library.get_item_name(item), place.hash_u32())
        })
    });
    FxBuildHasher
        .hash_one((settings.map(|name| grid.get(name).hash_u32()), items.collect::<Vec<_>>()))
}

/// Pieces that touch are one building, whose ground is at its lowest point. `place` is the grid's in the batch.
pub fn read(
    grid: &Gd<GridMap>,
    place: Affine3A,
    forms: &mut Forms,
    scale: Scale,
) -> Result<Vec<Layout>, EditError> {
    let library = grid.get_mesh_library().ok_or(EditError::NoLibrary)?;
    let place = check_place(place)?;
    let (known, mut items) = (library.get_item_list(), FxHashMap::default());
    let mut cells: Vec<Vector3i> = grid.get_used_cells().iter_shared().collect();
    cells.sort_by_key(|cell| (cell.y, cell.z, cell.x));
    let mut pieces = Vec::new();
    for cell in cells {
        let item = grid.get_cell_item(cell);
        if !known.contains(item) {
            return Err(EditError::UnknownItem(item).at(format!("cell {cell}")));
        }
        // An item may be only a collision shape or a marker.
        let Some(mesh) = library.get_item_mesh(item) else { continue };
        if let std::collections::hash_map::Entry::Vacant(entry) = items.entry(item) {
            let name =
                Some(library.get_item_name(item).to_string()).filter(|name| !name.is_empty());
            entry.insert(forms.source(mesh.upcast(), name)?);
        }
        let basis = grid.get_cell_item_basis(cell).scaled(Vector3::splat(grid.get_cell_scale()));
        let own = Transform3D::new(basis, grid.map_to_local(cell))
            * library.get_item_mesh_transform(item);
        let own = check_place(to_affine(own))
            .map_err(|error| EditError::from(error).at(format!("cell {cell}")))?;
        pieces.push((items[&item].clone(), own));
    }
    Ok(Layout::of_touching(&pieces, place, scale))
}
