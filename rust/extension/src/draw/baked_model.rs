//! A bake as meshes and textures, which every copy of the model shares.

use std::sync::Arc;

use godot::classes::image::Format;
use godot::classes::mesh::{ArrayCustomFormat, ArrayFormat, ArrayType, PrimitiveType};
use godot::classes::{ArrayMesh, Image, ImageTexture, ImageTexture3D, RenderingServer};
use godot::meta::PackedElement;
use godot::obj::{EngineBitfield, EngineEnum};
use godot::prelude::*;
use timeworn_core::bake::{Bake, DerivedSurface, Grid, LOOKUP_LIFT, Site};
use timeworn_core::surface::Finding;

use super::shared_textures::float_image;
use crate::engine::to_vector3;
use crate::scene::{PieceMesh, SourceSurface};

pub struct BakedModel {
    /// One for each piece; `None` where nothing of it ages.
    pub meshes: Vec<Option<DerivedMesh>>,
    pub findings: Vec<Finding>,
    pub site: Arc<Site>,
    pub vertex_count: usize,
    pub part_count: usize,
    pub window_count: usize,
    pub ground_found: bool,
    pub fields: Gd<ImageTexture3D>,
    parts: Gd<ImageTexture>,
    texture_bytes: usize,
}

pub struct DerivedMesh {
    pub mesh: Gd<ArrayMesh>,
    pub surfaces: Vec<SurfaceOrigin>,
}

pub struct SurfaceOrigin {
    /// The user's surface that this one is drawn for.
    pub source: usize,
    pub aged: bool,
    /// A bit for each kind that it has.
    pub kinds: u8,
}

impl BakedModel {
    pub fn upload(bake: &Bake, pieces: &[PieceMesh]) -> Result<BakedModel, String> {
        let no_texture = || "the engine refused the bake's textures. Free some memory".to_string();
        let parts = float_image(bake.parts.width, &bake.parts.floats);
        Ok(BakedModel {
            meshes: pieces
                .iter()
                .zip(&bake.surfaces)
                .map(|(piece, all)| derived_mesh(piece, all))
                .collect(),
            findings: bake.findings.clone(),
            site: bake.site.clone(),
            vertex_count: bake.surfaces.iter().flatten().map(|surface| surface.sources.len()).sum(),
            part_count: bake.parts.count,
            window_count: bake.window_count,
            ground_found: bake.ground_found,
            fields: fields_texture(bake).ok_or_else(no_texture)?,
            parts: parts
                .and_then(|image| ImageTexture::create_from_image(&image))
                .ok_or_else(no_texture)?,
            texture_bytes: size_of_val(&*bake.site.fields.voxels)
                + size_of_val(&*bake.parts.floats),
        })
    }

    /// The uniforms of `shaders/baked.gdshaderinc`.
    pub fn uniforms(&self) -> [(&'static str, Variant); 6] {
        let Grid { origin, voxel, size } = self.site.fields.grid;
        let scale = 1.0 / (size.as_vec3() * voxel);
        [
            ("timeworn_baked", true.to_variant()),
            ("timeworn_fields", self.fields.to_variant()),
            ("timeworn_fields_scale", to_vector3(scale).to_variant()),
            ("timeworn_fields_offset", to_vector3((voxel / 2.0 - origin) * scale).to_variant()),
            ("timeworn_fields_lift", (voxel * LOOKUP_LIFT).to_variant()),
            ("timeworn_parts", self.parts.to_variant()),
        ]
    }

    /// The textures and the meshes.
    pub fn gpu_bytes(&self) -> usize {
        let meshes = self.meshes.iter().flatten().map(|derived| mesh_bytes(&derived.mesh));
        self.texture_bytes + meshes.sum::<usize>()
    }
}

/// As the rendering server holds it.
fn mesh_bytes(mesh: &Gd<ArrayMesh>) -> usize {
    let surface_bytes = |surface| {
        let stored = RenderingServer::singleton().mesh_get_surface(mesh.get_rid(), surface);
        let buffers = stored.iter_shared().filter_map(|(_, v)| v.try_to::<PackedByteArray>().ok());
        buffers.map(|buffer| buffer.len()).sum::<usize>()
    };
    (0..mesh.get_surface_count()).map(surface_bytes).sum()
}

fn fields_texture(bake: &Bake) -> Option<Gd<ImageTexture3D>> {
    let size = bake.site.fields.grid.size.as_ivec3();
    let slices = bake.site.fields.voxels.chunks((size.x * size.y) as usize);
    let images: Option<Array<Gd<Image>>> = slices
        .map(|slice| {
            Image::create_from_data(
                size.x,
                size.y,
                false,
                Format::RGBA8,
                &slice.as_flattened().into(),
            )
        })
        .collect();
    let mut texture = ImageTexture3D::new_gd();
    let outcome = texture.create(Format::RGBA8, size.x, size.y, size.z, false, &images?);
    (outcome == godot::global::Error::OK).then_some(texture)
}

fn derived_mesh(piece: &PieceMesh, derived: &[DerivedSurface]) -> Option<DerivedMesh> {
    let mut mesh = ArrayMesh::new_gd();
    let mut surfaces = Vec::new();
    for (index, (source, derived)) in piece.source.surfaces.iter().zip(derived).enumerate() {
        let aged = piece.aged[index];
        let (primitive, arrays, flags) = match aged {
            true if derived.indices.is_empty() => continue,
            true => (PrimitiveType::TRIANGLES, aged_arrays(source, derived), float_channels()),
            false => (
                source.primitive,
                source.arrays.clone(),
                source.format & custom_format_bits([7; 4]),
            ),
        };
        mesh.add_surface_from_arrays_ex(primitive, &arrays)
            .flags(ArrayFormat::from_ord(flags))
            .done();
        if mesh.get_surface_count() as usize > surfaces.len() {
            surfaces.push(SurfaceOrigin { source: index, aged, kinds: derived.kinds() });
        }
    }
    surfaces.iter().any(|surface| surface.aged).then_some(DerivedMesh { mesh, surfaces })
}

/// The format flags for four floats in `CUSTOM0` and in `CUSTOM1`.
pub fn float_channels() -> u64 {
    let floats = ArrayCustomFormat::RGBA_FLOAT.ord() as u64;
    custom_format_bits([floats, floats, 0, 0])
}

fn custom_format_bits(formats: [u64; 4]) -> u64 {
    let (first, step) = (ArrayFormat::CUSTOM_BASE.ord(), ArrayFormat::CUSTOM_BITS.ord());
    (0..).zip(formats).map(|(channel, format)| format << (first + channel * step)).sum()
}

fn aged_arrays(source: &SourceSurface, derived: &DerivedSurface) -> VarArray {
    let mut arrays = VarArray::new();
    arrays.resize(ArrayType::MAX.ord() as usize, &Variant::nil());
    let mut put = |array: ArrayType, values: Variant| arrays.set(array.ord() as usize, &values);
    put(ArrayType::VERTEX, copied::<Vector3>(source, ArrayType::VERTEX, 1, derived));
    put(ArrayType::NORMAL, copied::<Vector3>(source, ArrayType::NORMAL, 1, derived));
    put(ArrayType::TANGENT, copied::<f32>(source, ArrayType::TANGENT, 4, derived));
    put(ArrayType::COLOR, copied::<Color>(source, ArrayType::COLOR, 1, derived));
    put(ArrayType::TEX_UV, copied::<Vector2>(source, ArrayType::TEX_UV, 1, derived));
    put(ArrayType::TEX_UV2, copied::<Vector2>(source, ArrayType::TEX_UV2, 1, derived));
    if !derived.normals.is_empty() {
        let normals: PackedVector3Array = derived.normals.iter().copied().map(to_vector3).collect();
        put(ArrayType::NORMAL, normals.to_variant());
    }
    for (channel, array) in [ArrayType::CUSTOM0, ArrayType::CUSTOM1].into_iter().enumerate() {
        let floats: Vec<f32> =
            derived.marks.iter().flat_map(|marks| marks.to_floats()[channel]).collect();
        put(array, PackedFloat32Array::from(floats).to_variant());
    }
    let indices: Vec<i32> = derived.indices.iter().map(|&index| index as i32).collect();
    put(ArrayType::INDEX, PackedInt32Array::from(indices).to_variant());
    arrays
}

/// One of the user's arrays, with `stride` values a vertex, in the derived order; nil if they have none.
fn copied<T: PackedElement + Copy>(
    source: &SourceSurface,
    array: ArrayType,
    stride: usize,
    derived: &DerivedSurface,
) -> Variant {
    let given = source.array::<T>(array);
    let given = given.as_slice();
    let mut values = Vec::with_capacity(derived.sources.len() * stride);
    for &vertex in &derived.sources {
        match given.get(vertex as usize * stride..(vertex as usize + 1) * stride) {
            Some(own) => values.extend_from_slice(own),
            None => return Variant::nil(),
        }
    }
    PackedArray::from(values).to_variant()
}
