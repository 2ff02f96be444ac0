//! How to make the aged copy of one of the user's materials.

use std::borrow::Cow;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use godot::classes::{Material, ProjectSettings, Shader, ShaderMaterial, Texture2D};
use godot::prelude::*;
use rustc_hash::FxHasher;
use timeworn_core::shading::{MaterialFault, Renderer, StandardShader, spliced_name};

use super::own_shader::OwnShader;
use super::properties::Standard;
use crate::engine::{self, addon};

#[derive(Hash)]
pub enum ShaderSource {
    /// `building.gdshader` behind these `#define` lines.
    Variant(String),
    /// The text of the user's own, with a mark where the aging goes.
    Spliced(Rc<str>),
    /// The user's own, which includes the aging.
    Own(Gd<Shader>),
}

pub struct MaterialSpec {
    pub shader: ShaderSource,
    pub uniforms: Vec<(Cow<'static, str>, Variant)>,
    /// The layers of `PACKED_MAPS`.
    pub packed: Vec<Gd<Texture2D>>,
    pub render_priority: i32,
    pub next_pass: Option<Box<Pass>>,
    /// The same for specs that give the same material.
    pub key: u64,
}

/// A next pass or an overlay, whose copy goes where the parts go but doesn't age.
pub struct Pass {
    pub material: Gd<Material>,
    pub spec: Result<MaterialSpec, MaterialFault>,
}

impl Pass {
    pub fn of(material: Gd<Material>) -> Pass {
        Pass { spec: MaterialSpec::of(Some(&material)), material }
    }

    /// Why it, or a pass after it, can't follow.
    pub fn fault(&self) -> Option<&MaterialFault> {
        self.spec.as_ref().map_or_else(Some, |spec| spec.next_pass.as_ref()?.fault())
    }
}

impl MaterialSpec {
    pub fn of(material: Option<&Gd<Material>>) -> Result<MaterialSpec, MaterialFault> {
        let Some(material) = material else { return Ok(MaterialSpec::engine_default().keyed()) };
        let spec = match material.clone().try_cast() {
            Ok(standard) => MaterialSpec::standard(Standard::new(standard))?,
            Err(other) => MaterialSpec::own(other.try_cast().or(Err(MaterialFault::NotSpatial))?)?,
        };
        let next_pass = material.get_next_pass().map(|next| Pass::of(next).into());
        Ok(MaterialSpec { render_priority: material.get_render_priority(), next_pass, ..spec }
            .keyed())
    }

    /// Whether its shader turns vertex colors from sRGB to linear before it spreads them over a triangle.
    pub fn blends_colors_as_linear(&self) -> bool {
        matches!(&self.shader, ShaderSource::Variant(defines) if defines.contains("SRGB_COLOR"))
            && !engine::is_compatibility()
    }

    fn new(shader: ShaderSource, uniforms: Vec<(Cow<'static, str>, Variant)>) -> MaterialSpec {
        MaterialSpec {
            shader,
            uniforms,
            packed: Vec::new(),
            render_priority: 0,
            next_pass: None,
            key: 0,
        }
    }

    /// What the engine draws where a surface has no material.
    fn engine_default() -> MaterialSpec {
        // Each renderer puts the same number in ALBEDO, which Compatibility takes for sRGB.
        let gray = Color::from_rgb(0.6, 0.6, 0.6);
        let color = if engine::is_compatibility() { gray } else { gray.linear_to_srgb() };
        let uniforms = vec![
            ("albedo_color".into(), color.to_variant()),
            ("roughness".into(), 0.8.to_variant()),
            ("metallic".into(), 0.2.to_variant()),
        ];
        MaterialSpec::new(ShaderSource::Variant(StandardShader::BARE.into()), uniforms)
    }

    fn standard(material: Standard) -> Result<MaterialSpec, MaterialFault> {
        let physical = "rendering/lights_and_shadows/use_physical_light_units";
        let renderer = Renderer {
            is_compatibility: engine::is_compatibility(),
            has_physical_light: ProjectSettings::singleton().get_setting(physical).booleanize(),
        };
        let StandardShader { defines, copied, packed } = StandardShader::of(&material, renderer)?;
        let uniforms = copied.into_iter().map(|name| (name.into(), material.get(name))).collect();
        let packed = packed.into_iter().filter_map(|name| material.texture(name)).collect();
        Ok(MaterialSpec { packed, ..MaterialSpec::new(ShaderSource::Variant(defines), uniforms) })
    }

    fn own(material: Gd<ShaderMaterial>) -> Result<MaterialSpec, MaterialFault> {
        let own = OwnShader::of(&material).ok_or(MaterialFault::NotSpatial)?;
        let is_named = |name| own.shader.get_path().to_string() == addon::shader_path(name);
        let painted = || format!("{}#define TIMEWORN_PAINTED\n", StandardShader::BARE);
        let source = match own.read.spliced.clone() {
            _ if is_named("painted_surface") => ShaderSource::Variant(painted()),
            _ if is_named("building") => {
                ShaderSource::Variant(painted() + "#define STANDARD_OWN_ALBEDO\n")
            }
            Some(spliced) => ShaderSource::Spliced(spliced?),
            None => ShaderSource::Own(own.shader.clone()),
        };
        let is_spliced = matches!(source, ShaderSource::Spliced(_));
        let uniforms = own.read.uniforms.iter().map(|name| {
            let copied = if is_spliced { spliced_name(name) } else { name.into() };
            (copied.into_owned().into(), own.given(&material, name))
        });
        Ok(MaterialSpec::new(source, uniforms.filter(|(_, value)| !value.is_nil()).collect()))
    }

    fn keyed(self) -> MaterialSpec {
        let mut hasher = FxHasher::default();
        let next = self
            .next_pass
            .as_ref()
            .map(|next| (&next.material, next.spec.as_ref().map(|own| own.key)));
        (&self.shader, &self.packed, self.render_priority, next).hash(&mut hasher);
        for (name, value) in &self.uniforms {
            (name, value.hash_u32()).hash(&mut hasher);
        }
        MaterialSpec { key: hasher.finish(), ..self }
    }
}
