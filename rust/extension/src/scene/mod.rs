//! Reads the user's nodes, meshes and materials. Nothing here changes them.

mod cameras;
mod footprint;
mod frame;
mod material_facts;
mod source_mesh;
mod survey;
mod textures;
mod to_model;
mod walk;

pub use cameras::cameras_on;
pub use footprint::footprint;
pub use frame::{Frame, global_transform, place_below, shape_of, snapped};
pub use source_mesh::{SourceMesh, SourceSurface};
pub use survey::{
    GroundSetting, PieceMesh, SceneSettings, Survey, SurveyedMaterial, SurveyedPiece,
};
pub use textures::{Detail, plain_image, shut_down};
pub use walk::{IGNORE_GROUP, material_of, mesh_of};
