//! What a `BaseMaterial3D` tells the bake of what it is made of.

use std::sync::Arc;

use glam::Vec4Swizzles;

use super::Properties;
use crate::model::{Amount, Material, Texture};

/// The textures that the bake reads, and at most how many pixels a side. The albedo must show mortar,
/// and the others only where it changes.
pub const FACT_MAPS: [(&str, usize); 6] = [
    ("albedo_texture", Texture::MAX_SIDE),
    ("normal_texture", Texture::MAX_SIDE / 2),
    ("metallic_texture", Texture::MAX_SIDE / 2),
    ("roughness_texture", Texture::MAX_SIDE / 2),
    ("orm_texture", Texture::MAX_SIDE / 2),
    ("emission_texture", Texture::MAX_SIDE / 2),
];

/// Without its names and rules. `copy` gives one of [`FACT_MAPS`].
pub fn facts(material: &dyn Properties, copy: &dyn Fn(&str) -> Option<Arc<Texture>>) -> Material {
    let amount = |factor, map, channel, in_orm: usize| match material.is_orm() {
        true => Amount { factor: 1.0, map: copy("orm_texture").map(|texture| (texture, in_orm)) },
        false => Amount {
            factor: material.value(factor).x,
            map: copy(map).map(|texture| (texture, material.choice(channel) % 4)),
        },
    };
    let emission = || {
        let (color, map) = (material.value("emission").xyz(), copy("emission_texture"));
        let is_added = map.is_some() && !material.is_on("emission_operator");
        let brightest = if is_added { 1.0 } else { color.max_element() };
        let factor = material.value("emission_energy_multiplier").x * brightest;
        Amount { factor, map: map.map(|texture| (texture, 0)) }
    };
    let (color, transparency) = (material.value("albedo_color"), material.choice("transparency"));
    let blends = [1, 4].contains(&transparency) || material.is_on("refraction_enabled");
    Material {
        color: color.xyz(),
        texture: copy("albedo_texture"),
        normal_map: material.is_on("normal_enabled").then(|| copy("normal_texture")).flatten(),
        uv_scale: material.value("uv1_scale").xy(),
        uv_offset: material.value("uv1_offset").xy(),
        is_triplanar: material.is_on("uv1_triplanar"),
        shows_vertex_colors: material.is_on("vertex_color_use_as_albedo"),
        metallic: amount("metallic", "metallic_texture", "metallic_texture_channel", 2),
        roughness: amount("roughness", "roughness_texture", "roughness_texture_channel", 1),
        emission: material.is_on("emission_enabled").then(emission).unwrap_or_default(),
        see_through: blends && color.w < Material::SEE_THROUGH_ALPHA,
        uses_alpha: transparency != 0,
        double_sided: material.is_on("cull_mode"),
        ..Material::default()
    }
}
