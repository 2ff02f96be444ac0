//! Reads the user's nodes, meshes and materials. Nothing here changes them.

mod footprint;
mod frame;
mod material_facts;
mod source_mesh;
mod survey;
mod thumbnails;
mod to_model;
mod walk;

pub use footprint::footprint;
pub use frame::{global_transform, place_below, shape_of};
pub use source_mesh::{SourceMesh, SourceSurface};
pub use survey::{
    GroundSetting, PieceMesh, SceneSettings, Survey, SurveyedMaterial, SurveyedPiece,
};
pub use thumbnails::shut_down;
