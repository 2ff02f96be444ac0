//! What the bake needs to know of a material to tell what it is.

use godot::classes::base_material_3d::{CullMode, Flags, TextureParam, Transparency};
use godot::classes::{BaseMaterial3D, Material};
use godot::prelude::*;
use timeworn_core::model;
use timeworn_core::surface::kind_in_name;

use super::thumbnails::thumbnail;
use crate::engine::{to_rgb, to_vec3};

/// A blended material with less alpha than this is taken for glass.
const SEE_THROUGH_ALPHA: f32 = 0.9;

/// The material's own name, or else its file's.
pub fn name_of(material: Option<&Gd<Material>>) -> String {
    let Some(material) = material else { return String::new() };
    let name = material.get_name().to_string();
    if name.is_empty() { file_name(&material.clone().upcast()) } else { name }
}

pub fn facts(material: Option<&Gd<Material>>) -> model::Material {
    let name = name_of(material);
    let plain =
        model::Material { named_kind: kind_in_name(&name), name, ..model::Material::default() };
    let Some(Ok(material)) = material.map(|material| material.clone().try_cast::<BaseMaterial3D>())
    else {
        return plain;
    };
    let texture = material.get_texture(TextureParam::ALBEDO);
    let by_texture = || kind_in_name(&file_name(&texture.clone()?.upcast()));
    // A metallic map says which pixels are metal, and the shader reads that.
    let has_metallic_map = material.is_class("ORMMaterial3D")
        || material.get_texture(TextureParam::METALLIC).is_some();
    let blends = [Transparency::ALPHA, Transparency::ALPHA_DEPTH_PRE_PASS]
        .contains(&material.get_transparency());
    model::Material {
        named_kind: plain.named_kind.or_else(by_texture),
        color: to_rgb(material.get_albedo()),
        texture: texture.as_ref().and_then(thumbnail),
        uv_scale: to_vec3(material.get_uv1_scale()).truncate(),
        uv_offset: to_vec3(material.get_uv1_offset()).truncate(),
        shows_vertex_colors: material.get_flag(Flags::ALBEDO_FROM_VERTEX_COLOR),
        metallic: if has_metallic_map { 0.0 } else { material.get_metallic() },
        see_through: blends && material.get_albedo().a < SEE_THROUGH_ALPHA,
        double_sided: material.get_cull_mode() != CullMode::BACK,
        ..plain
    }
}

/// Empty for a resource that lives inside another's file.
fn file_name(resource: &Gd<Resource>) -> String {
    let path = resource.get_path();
    if path.contains("::") { String::new() } else { path.get_file().get_basename().to_string() }
}
