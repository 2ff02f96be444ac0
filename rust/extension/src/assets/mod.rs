//! What is made once from a model and shared by all of its copies, in memory and on disk.

mod baked_model;
pub mod bakes;
pub mod cache;
mod derived_mesh;
pub mod disk;
pub mod growths;
pub mod shaders;
pub mod shared_textures;
mod tracker;
mod vine_meshes;

pub use baked_model::BakedModel;
pub use derived_mesh::{
    AGED_CHANNELS, SKIN_ONLY, SurfaceOrigin, aged_arrays, custom_format_bits, float_channels,
    packed, turned_tangent,
};
pub use tracker::{NodeBake, Tracker};
pub use vine_meshes::VineMeshes;
