//! Shows assets in the rendering server.

mod aged_material;
mod aged_meshes;
mod assembly;
mod grass_material;
mod instance_batch;
pub mod instance_looks;
mod join_plan;
mod joined_mesh;
mod look_delivery;
mod look_pages;
mod material_builder;
mod mesh_override;
mod outline;
mod saved_looks;
mod vine_material;
mod vine_view;

pub use aged_material::{DOORS_VIEW, Features, MaterialSettings, SURFACES_VIEW};
pub use aged_meshes::{AgedMeshes, Numbers};
pub use assembly::Assembly;
pub use grass_material::{GrassMaterial, GrassStyle, grass_shader};
pub use instance_batch::{InstanceBatch, InstanceSettings, Instances};
pub use join_plan::JoinPlan;
pub use joined_mesh::JoinedMesh;
pub use look_pages::LookPages;
pub use material_builder::{DrawnPiece, MaterialBuilder, Materials};
pub use outline::{Outline, box_loops, line_material};
pub use saved_looks::shut_down;
pub use vine_material::{VineMaterial, vine_shader};
pub use vine_view::{VineNumbers, VineStyle, VineView};
