//! What is made once from a model and shared by all of its copies, in memory and on disk.

mod baked_model;
pub mod bakes;
pub mod cache;
mod damage_slot;
pub mod disk;
pub mod growths;
pub mod looks;
mod meshes;
mod packed_maps;
pub mod pictures;
pub mod shaders;
pub mod shared_texture;
mod tracker;

pub use baked_model::BakedModel;
pub use damage_slot::DamageSlot;
pub use meshes::{MeshJob, ModelMesh, PackedMesh, buffers_of};
pub use packed_maps::packed_maps;
pub use tracker::{NodeBake, Tracker};
