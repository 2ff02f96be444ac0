//! A growth as meshes, which every copy shares.

use godot::classes::ArrayMesh;
use godot::classes::mesh::{ArrayFormat, ArrayType, PrimitiveType};
use godot::meta::PackedElement;
use godot::obj::{EngineBitfield, EngineEnum};
use godot::prelude::*;
use timeworn_core::vine::mesh::{Buffers, Level, Levels};

use super::baked_model::{float_channels, mesh_bytes};
use crate::engine::to_vector3;

/// Room for the wind and for the larger leaves of the far mesh, in meters.
const MARGIN: f32 = 0.3;

#[derive(Clone, PartialEq)]
pub struct VineMeshes {
    /// Near and far.
    pub levels: [LevelMesh; 2],
    /// Of both, so that they hand over at one distance.
    pub bounds: Aabb,
}

#[derive(Clone, PartialEq)]
pub struct LevelMesh {
    pub mesh: Gd<ArrayMesh>,
    /// For each surface, whether it is leaves and not wood.
    pub are_leaves: Vec<bool>,
    pub triangles: usize,
}

impl VineMeshes {
    pub fn upload(levels: &Levels) -> VineMeshes {
        let levels = [&levels.near, &levels.far].map(level_mesh);
        let aabb = levels[0].mesh.get_aabb().grow(MARGIN);
        VineMeshes { levels, bounds: aabb }
    }

    pub fn gpu_bytes(&self) -> usize {
        self.levels.iter().map(|level| mesh_bytes(&level.mesh)).sum()
    }
}

fn level_mesh(level: &Level) -> LevelMesh {
    let (mut mesh, mut are_leaves) = (ArrayMesh::new_gd(), Vec::new());
    for (buffers, is_leaves) in [(&level.leaves, true), (&level.wood, false)] {
        if !buffers.indices.is_empty() {
            mesh.add_surface_from_arrays_ex(PrimitiveType::TRIANGLES, &arrays(buffers))
                .flags(ArrayFormat::from_ord(float_channels()))
                .done();
            are_leaves.push(is_leaves);
        }
    }
    LevelMesh { mesh, are_leaves, triangles: level.triangle_count() }
}

fn arrays(buffers: &Buffers) -> VarArray {
    let mut arrays = VarArray::new();
    arrays.resize(ArrayType::MAX.ord() as usize, &Variant::nil());
    let to_vector2 = |uv: timeworn_core::glam::Vec2| Vector2::new(uv.x, uv.y);
    for (array, values) in [
        (ArrayType::VERTEX, packed(&buffers.positions, to_vector3)),
        (ArrayType::NORMAL, packed(&buffers.normals, to_vector3)),
        (ArrayType::COLOR, packed(&buffers.colors, |[r, g, b, a]| Color { r, g, b, a })),
        (ArrayType::TEX_UV, packed(&buffers.uvs, to_vector2)),
        (ArrayType::TEX_UV2, packed(&buffers.uv2s, to_vector2)),
        (ArrayType::CUSTOM0, PackedFloat32Array::from(buffers.folds.as_flattened()).to_variant()),
        (ArrayType::CUSTOM1, PackedFloat32Array::from(buffers.links.as_flattened()).to_variant()),
        (ArrayType::INDEX, PackedInt32Array::from(buffers.indices.as_slice()).to_variant()),
    ] {
        arrays.set(array.ord() as usize, &values);
    }
    arrays
}

fn packed<T: Copy, P: PackedElement>(values: &[T], convert: impl Fn(T) -> P) -> Variant {
    let mut array = PackedArray::<P>::new();
    array.resize(values.len());
    array.as_mut_slice().iter_mut().zip(values).for_each(|(slot, &value)| *slot = convert(value));
    array.to_variant()
}
