//! What the bake needs to know of a material to tell what it is.

use std::sync::Arc;

use godot::classes::base_material_3d::{
    CullMode, EmissionOperator, Feature, Flags, TextureChannel, TextureParam, Transparency,
};
use godot::classes::{BaseMaterial3D, Material};
use godot::obj::EngineEnum;
use godot::prelude::*;
use timeworn_core::model::{self, Amount, Texture};
use timeworn_core::surface::kind_in_name;

use super::textures::{Detail, copy_of, edits_to, read_in_steps};
use crate::engine::{to_rgb, to_vec3};
use crate::jobs::Pace;

const MAPS: [TextureParam; 6] = [
    TextureParam::ALBEDO,
    TextureParam::NORMAL,
    TextureParam::METALLIC,
    TextureParam::ROUGHNESS,
    TextureParam::ORM,
    TextureParam::EMISSION,
];

/// The material's own name, or else its file's.
pub fn name_of(material: Option<&Gd<Material>>) -> String {
    let Some(material) = material else { return String::new() };
    let name = material.get_name().to_string();
    if name.is_empty() { file_name(&material.clone().upcast()) } else { name }
}

pub fn facts(material: Option<&Gd<Material>>, detail: Detail) -> model::Material {
    let name = name_of(material);
    let plain =
        model::Material { named_kind: kind_in_name(&name), name, ..model::Material::default() };
    let Some(material) = standard(material) else { return plain };
    let copy = |map: TextureParam| copy_of(&material.get_texture(map)?, side_of(map), detail);
    let by_texture = || {
        // An import starts each texture's name with the model's, which says nothing of this material.
        let name = file_name(&material.get_texture(TextureParam::ALBEDO)?.upcast());
        let model =
            material.get_path().get_slice("::", 0).unwrap_or_default().get_file().get_basename();
        kind_in_name(name.strip_prefix(&format!("{model}_")).unwrap_or(&name))
    };
    // An ORM material takes both from its one texture, without factors.
    let amount = |factor: f32, map, channel: TextureChannel, in_orm: usize| match material
        .is_class("ORMMaterial3D")
    {
        true => {
            Amount { factor: 1.0, map: copy(TextureParam::ORM).map(|texture| (texture, in_orm)) }
        }
        false => {
            Amount { factor, map: copy(map).map(|texture| (texture, channel.ord() as usize % 4)) }
        }
    };
    let has = |feature: Feature| material.get_feature(feature);
    let emission = || {
        let (color, map) =
            (to_rgb(material.get_emission()).max_element(), copy(TextureParam::EMISSION));
        let is_added = map.is_some() && material.get_emission_operator() == EmissionOperator::ADD;
        let factor = material.get_emission_energy_multiplier() * if is_added { 1.0 } else { color };
        Amount { factor, map: map.map(|texture| (texture, 0)) }
    };
    let blends = [Transparency::ALPHA, Transparency::ALPHA_DEPTH_PRE_PASS]
        .contains(&material.get_transparency());
    model::Material {
        named_kind: plain.named_kind.or_else(by_texture),
        color: to_rgb(material.get_albedo()),
        texture: copy(TextureParam::ALBEDO),
        normal_map: has(Feature::NORMAL_MAPPING).then(|| copy(TextureParam::NORMAL)).flatten(),
        uv_scale: to_vec3(material.get_uv1_scale()).truncate(),
        uv_offset: to_vec3(material.get_uv1_offset()).truncate(),
        is_triplanar: material.get_flag(Flags::UV1_USE_TRIPLANAR),
        shows_vertex_colors: material.get_flag(Flags::ALBEDO_FROM_VERTEX_COLOR),
        metallic: amount(
            material.get_metallic(),
            TextureParam::METALLIC,
            material.get_metallic_texture_channel(),
            2,
        ),
        roughness: amount(
            material.get_roughness(),
            TextureParam::ROUGHNESS,
            material.get_roughness_texture_channel(),
            1,
        ),
        emission: has(Feature::EMISSION).then(emission).unwrap_or_default(),
        see_through: blends && material.get_albedo().a < model::Material::SEE_THROUGH_ALPHA,
        uses_alpha: material.get_transparency() != Transparency::DISABLED,
        double_sided: material.get_cull_mode() != CullMode::BACK,
        ..plain
    }
}

/// How often its textures have changed since they were first read.
pub fn edits_to_textures(material: Option<&Gd<Material>>) -> u32 {
    let Some(material) = standard(material) else { return 0 };
    MAPS.into_iter()
        .filter_map(|map| Some(edits_to(&material.get_texture(map)?, side_of(map))))
        .sum()
}

/// For each of its textures, `read_in_steps`.
pub fn read_textures(
    material: Option<&Gd<Material>>,
    detail: Detail,
    pace: Pace,
) -> impl Iterator<Item = Option<Option<Arc<Texture>>>> + use<> {
    let material = standard(material);
    MAPS.into_iter().filter_map(move |map| {
        Some(read_in_steps(&material.as_ref()?.get_texture(map)?, side_of(map), detail, pace))
    })
}

fn standard(material: Option<&Gd<Material>>) -> Option<Gd<BaseMaterial3D>> {
    material?.clone().try_cast().ok()
}

/// The albedo must show mortar, and the other maps only where it changes.
fn side_of(map: TextureParam) -> usize {
    if map == TextureParam::ALBEDO { Texture::MAX_SIDE } else { Texture::MAX_SIDE / 2 }
}

/// Empty for a resource that lives inside another's file.
fn file_name(resource: &Gd<Resource>) -> String {
    let path = resource.get_path();
    if path.contains("::") { String::new() } else { path.get_file().get_basename().to_string() }
}
