//! Reads the user's nodes, meshes and materials into plain data. Nothing here changes them.

mod cameras;
mod colliders;
mod directives;
mod footprint;
mod frame;
mod material_facts;
mod material_spec;
mod own_shader;
mod piece;
mod properties;
mod rules;
mod settings;
mod source_mesh;
mod survey;
pub mod textures;
mod to_model;
mod walk;

pub use cameras::cameras_on;
pub use colliders::UserShape;
pub use directives::{PartMarkerNode, RuinVolumeNode};
pub use footprint::footprint;
pub use frame::{Frame, global_transform, place_below};
pub use material_facts::name_of;
pub use material_spec::{MaterialSpec, Pass, ShaderSource};
pub use own_shader::{AGING_UNIFORM, inlined, shader_text, uniform_names};
pub use piece::{SurveyedMaterial, SurveyedPiece};
pub use rules::RuleSettings;
pub use settings::{GroundSetting, SceneSettings};
pub use source_mesh::SourceMesh;
pub use survey::Survey;
pub use textures::{Detail, plain_image};
pub use walk::{IGNORE_GROUP, material_of, mesh_of};

pub fn shut_down() {
    own_shader::shut_down();
    properties::shut_down();
    textures::forget_all();
}
