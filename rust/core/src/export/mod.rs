//! Turns what the live shaders draw into ordinary meshes and textures.
//!
//! | Module | Job |
//! |---|---|
//! | `readout` | Where the shader has put each vertex, read back from a picture |
//! | `charts` | Unwraps the faces that show |
//! | `pages` | Packs the charts into textures, and gives each its mesh |
//! | `margins` | Fills the texels between them |
//! | `plants` | Leaves and stems, which share the tiles of one picture |
//! | `file` | The bytes of a `.glb` or a `.gltf` |

mod charts;
mod file;
mod margins;
mod pages;
mod plants;
mod readout;
#[cfg(test)]
mod tests;

pub use charts::{Chart, unwrap};
pub use file::{as_binary, as_text};
use glam::{Vec2, Vec3};
pub use margins::Margins;
pub use pages::{Page, pack};
pub use plants::LeafPicture;
pub use readout::{Corner, Face, READOUT_ROW, Readout, faces};

/// What a flattened shader shows. `shaders/flatten.gdshaderinc` has the same numbers.
#[derive(Clone, Copy)]
pub enum Pass {
    Readout,
    /// The alpha, whether a face is there, and whether it glows.
    Mask,
    Color,
    Normal,
    /// Occlusion, roughness and metalness.
    Orm,
    Emission,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Opacity {
    #[default]
    Opaque,
    CutOut,
    Blended,
}

/// What the faces of one exported material have in common.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Coat {
    pub opacity: Opacity,
    pub is_double_sided: bool,
}

/// Clockwise triangles.
#[derive(Default)]
pub struct PlainMesh {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    pub uvs: Vec<Vec2>,
    pub indices: Vec<u32>,
}
