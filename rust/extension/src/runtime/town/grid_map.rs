//! Reads a `GridMap` as buildings of pieces.

use std::hash::BuildHasher;

use godot::classes::GridMap;
use godot::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};
use timeworn_core::glam::{Affine3A, Vec3};
use timeworn_core::kit::buildings;
use timeworn_core::math::Bounds;
use timeworn_core::town::check_place;

use super::error::EditError;
use super::forms::Forms;
use super::layout::{BuildingLayout, Content, Scale};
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
        let item = move |item| {
            let place = library.get_item_mesh_transform(item).to_variant();
            (
                library.get_item_mesh(item).map(|mesh| mesh.instance_id()),
                library.get_item_name(item),
                place.hash_u32(),
            )
        };
        grid.get_mesh_library()
            .map(|library| library.get_item_list().to_vec())
            .unwrap_or_default()
            .into_iter()
            .map(item)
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
) -> Result<Vec<BuildingLayout>, EditError> {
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
    let laid: Vec<_> = pieces.iter().map(|(source, own)| scale.laid(place, source, *own)).collect();
    let layout = |members: Vec<usize>| {
        let members = || members.iter().map(|&member| &pieces[member]);
        let bounds =
            Bounds::of(members().flat_map(|(source, own)| source.bounds.moved(*own).corners()));
        let foot: Vec3 = bounds.center().with_y(bounds.min.y);
        let to_own = Affine3A::from_translation(-foot);
        let content =
            Content::Pieces(members().map(|piece| (piece.0.clone(), to_own * piece.1)).collect());
        BuildingLayout { content, origin: place * to_own.inverse() }
    };
    Ok(buildings(&laid).into_iter().map(layout).collect())
}
