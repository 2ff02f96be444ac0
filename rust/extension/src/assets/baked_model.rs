//! A bake as meshes and textures, which every copy of the model shares.

use std::cell::OnceCell;
use std::sync::Arc;

use godot::classes::image::Format;
use godot::classes::{ArrayMesh, Image, ImageTexture, ImageTexture3D, RenderingServer};
use godot::prelude::*;
use timeworn_core::bake::{Bake, Grid, LOOKUP_LIFT, Site};
use timeworn_core::math::Bounds;
use timeworn_core::model::Model;
use timeworn_core::parts::ORDERS;
use timeworn_core::surface::Kind;
use timeworn_core::vine::{Door, find_doors};

use super::derived_mesh::DerivedMesh;
use super::shared_textures::float_image;
use crate::engine::to_vector3;
use crate::scene::PieceMesh;

/// As in `shaders/debug_view.gdshaderinc`.
const MOST_DOORS_SHOWN: usize = 32;

pub struct BakedModel {
    pub bake: Arc<Bake>,
    model: Arc<Model>,
    /// Only a debug view asks for these.
    doors: OnceCell<PackedVector4Array>,
    pieces: Vec<PieceMesh>,
    /// A batch never asks for these.
    meshes: OnceCell<Vec<Option<DerivedMesh>>>,
    /// For each piece, for each of its surfaces.
    pub is_glass: Vec<Vec<bool>>,
    /// For each order, the value of `missing` past which its first part is gone.
    pub openings: [f32; ORDERS],
    pub site: Arc<Site>,
    /// Of all parts, in the building's meters.
    pub bounds: Bounds,
    /// The farthest that any part drops in flight, and reaches from its pivot.
    pub fall: f32,
    pub swing_radius: f32,
    pub fields: Gd<ImageTexture3D>,
    parts: Gd<ImageTexture>,
    texture_bytes: usize,
}

impl BakedModel {
    pub fn upload(
        bake: &Arc<Bake>,
        model: Arc<Model>,
        pieces: Vec<PieceMesh>,
    ) -> Result<BakedModel, String> {
        let no_texture = || "the engine refused the bake's textures. Free some memory".to_string();
        let parts = float_image(bake.parts.width, &bake.parts.floats);
        let flights = || bake.site.ruin.flights.iter();
        Ok(BakedModel {
            bake: bake.clone(),
            model,
            doors: OnceCell::new(),
            pieces,
            meshes: OnceCell::new(),
            is_glass: bake
                .surfaces
                .iter()
                .map(|all| all.iter().map(|it| it.kinds() == 1 << Kind::Glass as u8).collect())
                .collect(),
            openings: bake.site.ruin.openings(),
            site: bake.site.clone(),
            bounds: Bounds::of(
                bake.site.ruin.parts.iter().flat_map(|part| [part.bounds.min, part.bounds.max]),
            ),
            fall: flights().map(|it| it.pivot.y - it.ground + it.radius).fold(0.0, f32::max),
            swing_radius: flights().map(|it| it.radius).fold(0.0, f32::max),
            fields: fields_texture(bake).ok_or_else(no_texture)?,
            parts: parts
                .and_then(|image| ImageTexture::create_from_image(&image))
                .ok_or_else(no_texture)?,
            texture_bytes: size_of_val(&*bake.site.fields.voxels)
                + size_of_val(&*bake.parts.floats),
        })
    }

    /// One for each piece; `None` where nothing of it ages.
    pub fn meshes(&self) -> &[Option<DerivedMesh>] {
        let pieces = self.pieces.iter().zip(&self.bake.surfaces);
        self.meshes
            .get_or_init(|| pieces.map(|(piece, all)| DerivedMesh::new(piece, all)).collect())
    }

    /// The uniforms of `shaders/baked.gdshaderinc`.
    pub fn uniforms(&self) -> [(&'static str, Variant); 8] {
        let Grid { origin, voxel, size } = self.site.fields.grid;
        let scale = 1.0 / (size.as_vec3() * voxel);
        [
            ("timeworn_baked", true.to_variant()),
            ("timeworn_fields", self.fields.to_variant()),
            ("timeworn_fields_scale", to_vector3(scale).to_variant()),
            ("timeworn_fields_offset", to_vector3((voxel / 2.0 - origin) * scale).to_variant()),
            ("timeworn_fields_lift", (voxel * LOOKUP_LIFT).to_variant()),
            ("timeworn_parts", self.parts.to_variant()),
            ("timeworn_stone_scale", self.site.ruin.stone_scale.to_variant()),
            ("timeworn_middle", to_vector3(self.bounds.center()).to_variant()),
        ]
    }

    /// Two rows a door: its sill and its width, and its normal and its height.
    pub fn doors(&self) -> &PackedVector4Array {
        let rows = |door: Door| [door.sill.extend(door.width), door.normal.extend(door.height)];
        self.doors.get_or_init(|| {
            let doors = find_doors(&self.model, &self.site).into_iter().take(MOST_DOORS_SHOWN);
            doors.flat_map(rows).map(|row| Vector4::from_array(row.into())).collect()
        })
    }

    /// The textures and the meshes.
    pub fn gpu_bytes(&self) -> usize {
        let meshes = self.meshes().iter().flatten().map(|derived| mesh_bytes(&derived.mesh));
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
