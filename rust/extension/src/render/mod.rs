//! Shows assets in the rendering server.
//!
//! A node and a batch draw the same `ModelMesh` with materials from the same `MaterialBuilder`. They differ
//! in what holds the mesh: the user's own instance (`mesh_override`), or a MultiMesh (`instance_batch`).
//!
//! # Method
//!
//! `render/mesh_override.rs` swaps each node's mesh and materials in the rendering server, and never touches the
//! node. So nothing generated can be saved, and layers, overlays and lightmaps keep working. Vines and
//! pergola posts exist only in the rendering and physics servers, for the same reason.
//!
//! A node and a batch draw meshes from one builder, with materials from one builder.
//!
//! | Piece | Method | Why |
//! |---|---|---|
//! | Shaders | Each set of features gets one variant of `building.gdshader`, or of the user's own with the aging spliced in. Its includes are written in, and a worker makes it | A variant declares only what it uses, and the engine reads one text seven times as fast |
//! | Looks | Every look is four texels of one texture array, whose first layer is the noise. A node has its address as a uniform, and an instance in `INSTANCE_CUSTOM` | Instance uniforms run out, global ones need project settings, and Compatibility cuts custom data to halves |
//! | LODs | Vertices merge in a lattice, and each far triangle takes its attributes from the true one that is seen there. Shadows take the same levels | It stays within one part, and a thousand parts can become a hundred triangles. A shader that moves vertices can't use a shadow mesh |
//! | Pattern | It is projected from the place that a building had when it was first drawn | Neighbors line up, and nothing slides |
//! | Arrivals | Reading, uploading and shaders go in steps, and no step starts after 2.5 ms of a frame. What comes with a scene is finished from the cache before its first frame | A level never shows new, and streaming doesn't stall |
//!
//! A point is worn where `wear` passes `base + 0.35 × (noise − 0.5) − 0.15 × edge − 0.1 × crevice`, and
//! `base` falls with exposure, damp and drip, and in the wet zones, which are a sum of three slow waves. Nothing in that changes with age. A pixel reads the volume
//! once and the noise image three times, and once more each for wood and moss.
//!
//! Godot signals few edits to nodes and materials, so `jobs/scheduler.rs` surveys buildings and growers in turn within
//! one time budget, and compares fingerprints.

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
