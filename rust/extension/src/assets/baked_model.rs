//! A bake on the GPU, which every copy of the model shares.

use std::cell::OnceCell;
use std::sync::Arc;

use godot::classes::image::Format;
use godot::classes::{Image, ImageTexture3D};
use godot::prelude::*;
use timeworn_core::asset::BakeVolume;
use timeworn_core::bake::{Bake, LOOKUP_LIFT, Site};
use timeworn_core::condition::{Assembly, Condition};
use timeworn_core::damage::{Damage, Piece, UNDAMAGED};
use timeworn_core::glam::{Affine3A, UVec4, Vec3};
use timeworn_core::math::Bounds;
use timeworn_core::model::Model;

use timeworn_core::placed_ruin::PlacedRuin;
use timeworn_core::vine::{Door, find_doors};

use super::meshes::ModelMesh;
use crate::engine::to_vector3;
use crate::jobs::WorkError;

/// As in `shaders/debug_view.gdshaderinc`.
const MOST_DOORS_SHOWN: usize = 32;

pub struct BakedModel {
    /// That of the model's content.
    pub key: u128,
    pub bake: Arc<Bake>,
    pub site: Arc<Site>,

    /// Of all parts, in the building's meters.
    pub bounds: Bounds,
    /// What `Assembly::reach` takes.
    pub extents: [f32; 2],
    /// Of all parts.
    pub triangles: usize,
    pub volume: Gd<ImageTexture3D>,
    /// Those of `shaders/baked.gdshaderinc`.
    pub uniforms: Vec<(&'static str, Variant)>,
    /// One for each piece, with no surface where nothing of it ages. A batch never asks for these.
    pub(super) meshes: OnceCell<Result<Vec<ModelMesh>, WorkError>>,
    model: Arc<Model>,
    /// Only a debug view asks for these.
    doors: OnceCell<PackedVector4Array>,
}

/// A `BakeVolume` as the engine's images.
#[derive(Clone)]
pub struct VolumeSlices {
    images: Option<Array<Gd<Image>>>,
    /// Its size, and the slice in which the records start.
    layout: UVec4,
    debris_layout: [u32; 4],
    mapping: [Vec3; 3],
}

impl BakedModel {
    pub fn upload(
        key: u128,
        bake: &Arc<Bake>,
        model: Arc<Model>,
        slices: VolumeSlices,
    ) -> Result<BakedModel, WorkError> {
        let (volume, site) = (slices.upload().ok_or(WorkError::NoMemory)?, bake.site.clone());
        let bounds =
            Bounds::of(site.ruin.parts.iter().flat_map(|part| [part.bounds.min, part.bounds.max]));
        let ([scale, offset, end], grid) = (slices.mapping.map(to_vector3), site.fields.grid);
        let layout = slices.layout.as_vec4();
        let uniforms = vec![
            ("timeworn_baked", true.to_variant()),
            ("timeworn_fields", volume.to_variant()),
            ("timeworn_fields_layout", Vector4::from_array(layout.into()).to_variant()),
            ("timeworn_fields_scale", scale.to_variant()),
            ("timeworn_fields_offset", offset.to_variant()),
            ("timeworn_fields_end", end.to_variant()),
            ("timeworn_fields_lift", (grid.voxel * LOOKUP_LIFT).to_variant()),
            ("timeworn_longest_side", (grid.voxel * grid.size.max_element() as f32).to_variant()),
            ("timeworn_stone_scale", site.ruin.stone_scale.to_variant()),
            (
                "timeworn_debris_layout",
                Vector4i::from_array(slices.debris_layout.map(|own| own as i32)).to_variant(),
            ),
            (
                "timeworn_height_step",
                site.ruin.grounds.as_ref().map_or(0.0, |own| own.height_step).to_variant(),
            ),
            ("timeworn_middle", to_vector3(bounds.center()).to_variant()),
            ("timeworn_ground_level", site.ground_under(bounds.center()).to_variant()),
        ];
        Ok(BakedModel {
            key,
            bake: bake.clone(),

            extents: Assembly::extents(&site.ruin),
            triangles: (0..site.ruin.parts.len()).map(|part| site.ruin.faces_of(part).len()).sum(),
            site,
            bounds,
            volume,
            uniforms,
            meshes: OnceCell::new(),
            model,
            doors: OnceCell::new(),
        })
    }

    pub fn placed<'a>(
        &'a self,
        condition: Condition,
        damage: &'a Damage,
        piece: usize,
        to_global: Affine3A,
    ) -> PlacedRuin<'a> {
        let damage = damage.outcome(piece, self.key).map_or(&UNDAMAGED, Arc::as_ref);
        let condition = Condition { damage: damage.stamp, ..condition };
        PlacedRuin { ruin: &self.site.ruin, bounds: self.bounds, condition, damage, to_global }
    }

    /// As a piece of a building that takes damage.
    pub fn piece(&self, condition: Condition, to_own: Affine3A) -> Piece<'_> {
        Piece { key: self.key, ruin: &self.site.ruin, bounds: self.bounds, condition, to_own }
    }

    pub fn meshes(&self) -> &[ModelMesh] {
        self.meshes.get().and_then(|meshes| meshes.as_deref().ok()).unwrap_or_default()
    }

    /// Two rows a door: its sill and its width, and its normal and its height.
    pub fn doors(&self) -> &PackedVector4Array {
        let rows = |door: Door| [door.sill.extend(door.width), door.normal.extend(door.height)];
        self.doors.get_or_init(|| {
            let doors = find_doors(&self.model, &self.site).into_iter().take(MOST_DOORS_SHOWN);
            doors.flat_map(rows).map(|row| Vector4::from_array(row.into())).collect()
        })
    }

    pub fn gpu_bytes(&self) -> usize {
        let texels = self.volume.get_width() * self.volume.get_height() * self.volume.get_depth();
        4 * texels as usize + self.meshes().iter().map(|mesh| mesh.bytes).sum::<usize>()
    }
}

impl VolumeSlices {
    pub fn of(bake: &Bake) -> VolumeSlices {
        let volume = BakeVolume::new(bake);
        let [width, height, _] = volume.size.as_ivec3().to_array();
        let image = |slice: &[[u8; 4]]| {
            Image::create_from_data(
                width,
                height,
                false,
                Format::RGBA8,
                &slice.as_flattened().into(),
            )
        };
        VolumeSlices {
            images: volume.texels.chunks((width * height) as usize).map(image).collect(),
            layout: volume.size.extend(volume.first_record_slice),
            debris_layout: volume.debris_layout,
            mapping: volume.mapping(bake),
        }
    }

    fn upload(&self) -> Option<Gd<ImageTexture3D>> {
        let ([width, height, depth, _], mut texture) =
            (self.layout.as_ivec4().to_array(), ImageTexture3D::new_gd());
        let outcome =
            texture.create(Format::RGBA8, width, height, depth, false, self.images.as_ref()?);
        (outcome == godot::global::Error::OK).then_some(texture)
    }
}
