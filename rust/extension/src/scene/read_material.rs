//! Reads any of the user's materials into a `MaterialSpec`.

use godot::classes::{BaseMaterial3D, Material, Shader, ShaderMaterial};
use godot::prelude::*;

use super::material_spec::{MaterialFault, MaterialSpec, ShaderSource};
use super::standard_material;
use crate::engine::addon;

/// A shader with this uniform includes `aging.gdshaderinc`.
const AGING_UNIFORM: &str = "timeworn_fields";
const PAINTED_DEFINES: &str = "#define TIMEWORN_RENDER_MODE cull_back\n#define TIMEWORN_PAINTED\n";
const TEXTURED_DEFINES: &str =
    "#define TIMEWORN_ALBEDO_MAP\n#define TIMEWORN_FILTER filter_linear_mipmap, repeat_enable\n";

pub fn spec_of(material: Option<&Gd<Material>>) -> Result<MaterialSpec, MaterialFault> {
    let Some(material) = material else {
        return Ok(standard_material::engine_default().keyed());
    };
    let spec = match material.clone().try_cast::<BaseMaterial3D>() {
        Ok(standard) => standard_material::spec(&standard)?,
        Err(other) => from_shader_material(other)?,
    };
    let (render_priority, next_pass) = (material.get_render_priority(), material.get_next_pass());
    Ok(MaterialSpec { render_priority, next_pass, ..spec }.keyed())
}

pub fn uniform_names(shader: &Gd<Shader>) -> Vec<String> {
    let uniforms = shader.clone().get_shader_uniform_list();
    let name =
        |uniform: Variant| Some(uniform.try_to::<VarDictionary>().ok()?.get("name")?.to_string());
    uniforms.iter_shared().filter_map(name).collect()
}

fn from_shader_material(material: Gd<Material>) -> Result<MaterialSpec, MaterialFault> {
    let material =
        material.try_cast::<ShaderMaterial>().map_err(|_| MaterialFault::CustomShader)?;
    let shader = material.get_shader().ok_or(MaterialFault::CustomShader)?;
    let (path, names) = (shader.get_path().to_string(), uniform_names(&shader));
    let source = if path == addon::shader_path("painted_surface") {
        ShaderSource::Variant(PAINTED_DEFINES.into())
    } else if path == addon::shader_path("building") {
        ShaderSource::Variant(format!("{PAINTED_DEFINES}{TEXTURED_DEFINES}"))
    } else if names.iter().any(|name| name == AGING_UNIFORM) {
        ShaderSource::Own(shader)
    } else {
        return Err(MaterialFault::CustomShader);
    };
    let uniforms = names.into_iter().map(|name| {
        let value = material.get_shader_parameter(&name);
        (name.into(), value)
    });
    Ok(MaterialSpec {
        uniforms: uniforms.filter(|(_, value)| !value.is_nil()).collect(),
        ..MaterialSpec::new(source)
    })
}
