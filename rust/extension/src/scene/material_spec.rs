//! How to make the aged copy of one of the user's materials.

use std::hash::{Hash, Hasher};

use godot::classes::{Material, Shader};
use godot::prelude::*;
use rustc_hash::FxHasher;

use crate::engine;

/// Why a material can't be aged.
#[derive(Clone, Copy, Debug, Hash, thiserror::Error)]
pub enum MaterialFault {
    #[error(
        "it has a custom ShaderMaterial. Include aging.gdshaderinc in its shader, or use a StandardMaterial3D, or exclude the node"
    )]
    CustomShader,
    #[error(
        "its material uses billboard, grow, fixed size or a fade. Turn that off, or exclude the node"
    )]
    MovesOrFades,
}

#[derive(Hash)]
pub enum ShaderSource {
    /// `building.gdshader` behind these `#define` lines.
    Variant(String),
    /// The user's own, which includes the aging.
    Own(Gd<Shader>),
}

pub struct MaterialSpec {
    pub shader: ShaderSource,
    pub uniforms: Vec<(std::borrow::Cow<'static, str>, Variant)>,
    pub render_priority: i32,
    pub next_pass: Option<Gd<Material>>,
    /// What the copy lacks, for a warning.
    pub shortfall: Option<String>,
    /// The same for specs that give the same material.
    pub key: u64,
}

impl MaterialSpec {
    pub(super) fn new(shader: ShaderSource) -> MaterialSpec {
        MaterialSpec {
            shader,
            uniforms: Vec::new(),
            render_priority: 0,
            next_pass: None,
            shortfall: None,
            key: 0,
        }
    }

    /// Whether its shader turns vertex colors from sRGB to linear before it spreads them over a triangle.
    pub fn blends_colors_as_linear(&self) -> bool {
        matches!(&self.shader, ShaderSource::Variant(defines) if defines.contains("SRGB_VERTEX_COLOR"))
            && !engine::is_compatibility()
    }

    pub(super) fn keyed(self) -> MaterialSpec {
        let mut hasher = FxHasher::default();
        (&self.shader, self.render_priority, &self.next_pass).hash(&mut hasher);
        for (name, value) in &self.uniforms {
            (name, value.hash_u32()).hash(&mut hasher);
        }
        MaterialSpec { key: hasher.finish(), ..self }
    }
}
