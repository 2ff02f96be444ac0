//! How to make the aged copy of one of the user's materials.

use std::hash::{Hash, Hasher};

use godot::classes::{BaseMaterial3D, Material, Shader, ShaderMaterial};
use godot::prelude::*;
use rustc_hash::FxHasher;

use super::{standard_material, variants};
use crate::engine;

/// A shader with this uniform includes `aging.gdshaderinc`.
const AGING_UNIFORM: &str = "timeworn_fields";
const PAINTED_DEFINES: &str = "#define TIMEWORN_RENDER_MODE cull_back\n#define TIMEWORN_PAINTED\n";
const TEXTURED_DEFINES: &str =
    "#define TIMEWORN_ALBEDO_MAP\n#define TIMEWORN_FILTER filter_linear_mipmap, repeat_enable\n";

#[derive(Hash)]
pub enum ShaderSource {
    /// `building.gdshader` behind these `#define` lines.
    Variant(String),
    /// The user's own, which includes the aging.
    Own(Gd<Shader>),
}

pub struct Recipe {
    pub shader: ShaderSource,
    pub uniforms: Vec<(std::borrow::Cow<'static, str>, Variant)>,
    pub render_priority: i32,
    pub next_pass: Option<Gd<Material>>,
    /// What the copy lacks, for a warning.
    pub shortfall: Option<String>,
    /// The same for recipes that give the same material.
    pub key: u64,
}

impl Recipe {
    pub(super) fn new(shader: ShaderSource) -> Recipe {
        Recipe {
            shader,
            uniforms: Vec::new(),
            render_priority: 0,
            next_pass: None,
            shortfall: None,
            key: 0,
        }
    }

    /// The error says why the material can't be aged, and what to do.
    pub fn of(material: Option<&Gd<Material>>) -> Result<Recipe, String> {
        let Some(material) = material else {
            return Ok(standard_material::engine_default().keyed());
        };
        let recipe = match material.clone().try_cast::<BaseMaterial3D>() {
            Ok(standard) => standard_material::recipe(&standard)?,
            Err(other) => from_shader_material(other)?,
        };
        let (render_priority, next_pass) =
            (material.get_render_priority(), material.get_next_pass());
        Ok(Recipe { render_priority, next_pass, ..recipe }.keyed())
    }

    /// Whether its shader turns vertex colors from sRGB to linear before it spreads them over a triangle.
    pub fn blends_colors_as_linear(&self) -> bool {
        matches!(&self.shader, ShaderSource::Variant(defines) if defines.contains("SRGB_VERTEX_COLOR"))
            && !engine::is_compatibility()
    }

    fn keyed(self) -> Recipe {
        let mut hasher = FxHasher::default();
        (&self.shader, self.render_priority, &self.next_pass).hash(&mut hasher);
        for (name, value) in &self.uniforms {
            (name, value.hash_u32()).hash(&mut hasher);
        }
        Recipe { key: hasher.finish(), ..self }
    }
}

pub fn uniform_names(shader: &Gd<Shader>) -> Vec<String> {
    let uniforms = shader.clone().get_shader_uniform_list();
    let name =
        |uniform: Variant| Some(uniform.try_to::<VarDictionary>().ok()?.get("name")?.to_string());
    uniforms.iter_shared().filter_map(name).collect()
}

fn from_shader_material(material: Gd<Material>) -> Result<Recipe, String> {
    let foreign = || {
        "it has a custom ShaderMaterial. Include aging.gdshaderinc in its shader, or use a \
         StandardMaterial3D, or exclude the node"
            .to_string()
    };
    let material = material.try_cast::<ShaderMaterial>().map_err(|_| foreign())?;
    let shader = material.get_shader().ok_or_else(foreign)?;
    let (path, names) = (shader.get_path().to_string(), uniform_names(&shader));
    let source = if path == variants::shader_path("painted_surface") {
        ShaderSource::Variant(PAINTED_DEFINES.into())
    } else if path == variants::shader_path("building") {
        ShaderSource::Variant(format!("{PAINTED_DEFINES}{TEXTURED_DEFINES}"))
    } else if names.iter().any(|name| name == AGING_UNIFORM) {
        ShaderSource::Own(shader)
    } else {
        return Err(foreign());
    };
    let uniforms = names.into_iter().map(|name| {
        let value = material.get_shader_parameter(&name);
        (name.into(), value)
    });
    Ok(Recipe {
        uniforms: uniforms.filter(|(_, value)| !value.is_nil()).collect(),
        ..Recipe::new(source)
    })
}
