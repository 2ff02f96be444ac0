//! Reads the user's nodes, meshes and materials into plain data. Nothing here changes them.

mod cameras;
mod directives;
mod footprint;
mod frame;
mod material_facts;
mod material_spec;
mod piece;
mod read_material;
mod rules;
mod settings;
mod source_mesh;
mod standard_material;
mod survey;
mod textures;
mod to_model;
mod walk;

pub use cameras::cameras_on;
pub use directives::{PartMarkerNode, RuinVolumeNode};
pub use footprint::footprint;
pub use frame::{Frame, global_transform, place_below};
pub use material_spec::{MaterialSpec, ShaderSource};
pub use piece::{SurveyedMaterial, SurveyedPiece};
pub use read_material::uniform_names;
pub use rules::RuleSettings;
pub use settings::{GroundSetting, SceneSettings};
pub use source_mesh::SourceMesh;
pub use survey::Survey;
pub use textures::{Detail, plain_image, shut_down};
pub use walk::{IGNORE_GROUP, material_of, mesh_of};
