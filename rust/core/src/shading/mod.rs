//! Works out the shader that draws one of the user's materials, with the aging in it.
//!
//! | Module | Job |
//! |---|---|
//! | `standard`, `maps` | The defines with which `building.gdshader` draws a `BaseMaterial3D` |
//! | `facts` | What such a material tells the bake |
//! | `splice`, `tokens` | Puts the aging into the text of the user's own shader |
//! | `flatten` | A copy of a shader that draws textures for an export |
//! | `uniforms` | What that text declares |
//! | `includes` | Writes a shader's includes into its text |

mod facts;
mod flatten;
mod includes;
mod maps;
mod splice;
mod standard;
#[cfg(test)]
mod tests;
mod tokens;
mod uniforms;

pub use facts::{FACT_MAPS, facts};
pub use flatten::flatten;
use glam::Vec4;
pub use includes::{MissingInclude, inline};
pub use maps::PACKED_MAPS;
pub use splice::{AGING_MARK, splice, spliced_name};
pub use standard::StandardShader;
pub use uniforms::{albedo_uniforms, sampler_uniforms};

/// Why a material can't be aged.
#[derive(Clone, Debug, Hash, PartialEq, thiserror::Error)]
pub enum MaterialFault {
    #[error("its material has no spatial shader. Give it one, or exclude the node")]
    NotSpatial,
    #[error(
        "its material has {0}, so it is no part of a building. Turn that off, or exclude the node"
    )]
    NotRigid(&'static str),
    #[error(
        "its material has {0} textures that change as the game runs, and the Compatibility renderer has no room for them. Save some as images"
    )]
    TooManyMaps(usize),
    #[error(
        "its shader reads {0}, where Timeworn keeps its own data. Use CUSTOM3, or exclude the node"
    )]
    ReadsCustom(String),
    #[error(
        "its shader has {0} in a macro or behind an #if. Write it out, or include aging.gdshaderinc yourself"
    )]
    Preprocessed(&'static str),
    #[error(transparent)]
    Include(#[from] MissingInclude),
}

/// A `BaseMaterial3D`, by the engine's names for its properties.
pub trait Properties {
    /// A color or a vector, or in x a switch, a choice or a number. Zero if this engine lacks it.
    fn value(&self, name: &'static str) -> Vec4;

    fn map(&self, name: &'static str) -> Option<MapId>;

    /// Whether occlusion, roughness and metallic all come from `orm_texture`, without factors.
    fn is_orm(&self) -> bool;

    fn is_on(&self, name: &'static str) -> bool {
        self.value(name).x != 0.0
    }

    fn choice(&self, name: &'static str) -> usize {
        self.value(name).x as usize
    }
}

/// What tells one texture from another.
#[derive(Clone, Copy, PartialEq)]
pub struct MapId {
    pub id: i64,
    /// Whether a copy of it stays right: it is not drawn or generated as the game runs.
    pub is_fixed: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Renderer {
    pub is_compatibility: bool,
    pub has_physical_light: bool,
}
