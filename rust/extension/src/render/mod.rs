//! Shows assets in the rendering server.
//!
//! A node and a batch draw the same `ModelMesh` with materials from the same `MaterialBuilder`. They differ
//! in what holds the mesh: the user's own instance (`mesh_override`), or a MultiMesh (`instance_batch`).

mod aged_meshes;
mod dust_view;
mod grass_material;
mod ground_overlay;
mod instance_batch;
mod join_plan;
mod lightmap_mesh;
pub mod lightmaps;
mod material_builder;
mod material_set;
mod material_settings;
mod mesh_override;
pub mod occluders;
mod outline;
pub mod own_meshes;
mod saved_looks;
mod vine_material;
mod vine_view;
mod weather;

pub use aged_meshes::{AgedMeshes, Numbers};
pub use dust_view::DustView;
pub use grass_material::{GrassMaterial, GrassStyle};
pub use ground_overlay::GroundOverlay;
pub use instance_batch::InstanceBatch;
pub use join_plan::JoinPlan;
pub use lightmap_mesh::LightmapMesh;
pub use lightmaps::indirect_light;
pub use material_builder::{DrawnPiece, MaterialBuilder};
pub use material_set::{MaterialSet, Uniforms};
pub use material_settings::{DOORS_VIEW, Features, MaterialSettings, SURFACES_VIEW};
pub use outline::{LineDrawing, box_loops, line_material};
pub use saved_looks::{apply_to_multimesh, shut_down};
pub use vine_material::{VineMaterial, VineStyle};
pub use vine_view::{VineNumbers, VineView};
pub use weather::Weather;
