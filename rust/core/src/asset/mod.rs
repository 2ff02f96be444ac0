//! A bake as the GPU takes it: meshes in the engine's own buffer format, and one volume texture.
//!
//! Workers make these, so that the main thread has only to copy them.

mod arrays;
mod buffers;
mod far;
mod mesh;
mod outlines;
#[cfg(test)]
mod tests;
mod vertices;
mod volume;

pub use arrays::{Arrays, CustomChannel};
pub use buffers::{Primitive, SurfaceBuffers, VertexFormat};
pub(crate) use buffers::{index_bytes, packed_normal};
pub use mesh::{AgedSurface, MeshBuffers, MeshMember, MeshPlan, MeshUse, SKIN_ONLY_BIAS};
pub use volume::BakeVolume;
