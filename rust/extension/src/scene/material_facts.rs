//! What the bake needs to know of a material to tell what it is.

use godot::classes::{Material, ShaderMaterial, Texture2D};
use godot::prelude::*;
use timeworn_core::glam::Vec3;
use timeworn_core::model;
use timeworn_core::shading::{self, FACT_MAPS};
use timeworn_core::surface::kind_in_name;

use super::own_shader::OwnShader;
use super::properties::Standard;
use super::textures;
use super::textures::{Detail, copy_of};
use crate::engine;
use crate::engine::to_rgb;

/// The material's own name, or else its file's.
pub fn name_of(material: Option<&Gd<Material>>) -> String {
    let Some(material) = material else { return String::new() };
    let name = material.get_name().to_string();
    if name.is_empty() { file_name(&material.clone().upcast()) } else { name }
}

/// Those of its textures that the bake reads, each with its name and side in `FACT_MAPS`.
pub fn maps(material: Option<&Gd<Material>>) -> Vec<(&'static str, Gd<Texture2D>, usize)> {
    let with = |(name, side), texture: Option<_>| Some((name, texture?, side));
    match material.map(|material| material.clone().try_cast().map(Standard::new)) {
        Some(Ok(own)) => {
            FACT_MAPS.into_iter().filter_map(|map| with(map, own.texture(map.0))).collect()
        }
        _ => Vec::from_iter(with(FACT_MAPS[0], material.and_then(|own| own_albedo(own, 1)))),
    }
}

/// Whether a server's export has left out anything that the bake reads of it.
pub fn is_stripped(material: Option<&Gd<Material>>) -> bool {
    engine::is_exported()
        && (material.is_some_and(|own| own.is_class("PlaceholderMaterial"))
            || maps(material).iter().any(|(_, map, side)| textures::is_stripped(map, *side)))
}

pub fn facts(material: Option<&Gd<Material>>, detail: Detail) -> model::Material {
    let (name, maps) = (name_of(material), maps(material));
    let Some(material) = material else { return model::Material::default() };
    let map = |name: &str| maps.iter().find(|map| map.0 == name);
    let copy =
        |name: &str| map(name).and_then(|(_, texture, side)| copy_of(texture, *side, detail));
    let by_texture = || {
        // An import starts each texture's name with the model's, which says nothing of this material.
        let name = file_name(&map(FACT_MAPS[0].0)?.1.clone().upcast());
        let model = material.get_path().get_slice("::", 0).unwrap_or_default();
        let start = format!("{}_", model.get_file().get_basename());
        kind_in_name(name.strip_prefix(&start).unwrap_or(&name))
    };
    let facts = match material.clone().try_cast() {
        Ok(standard) => shading::facts(&Standard::new(standard), &copy),
        Err(_) => model::Material {
            color: own_albedo(material, 0).map_or(Vec3::ONE, to_rgb),
            texture: copy(FACT_MAPS[0].0),
            ..model::Material::default()
        },
    };
    model::Material { named_kind: kind_in_name(&name).or_else(by_texture), name, ..facts }
}

fn own_albedo<T: FromGodot>(material: &Gd<Material>, which: usize) -> Option<T> {
    let material = material.clone().try_cast::<ShaderMaterial>().ok()?;
    OwnShader::of(&material)?.albedo(&material, which)
}

/// Empty for a resource that lives inside another's file.
fn file_name(resource: &Gd<Resource>) -> String {
    let path = resource.get_path();
    if path.contains("::") { String::new() } else { path.get_file().get_basename().to_string() }
}
