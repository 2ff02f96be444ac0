//! Everything that is made for the GPU.

mod aged_material;
mod baked_model;
mod crowd;
mod derived_mesh;
mod grass_material;
pub mod instance_looks;
mod joined_mesh;
mod look_pages;
mod mold;
mod outfit;
mod outline;
mod recipe;
pub mod saved_looks;
pub mod shared_textures;
mod stand_in;
mod standard_material;
mod tailor;
mod variants;
mod vine_material;
mod vine_meshes;
mod vine_view;

pub use aged_material::{DOORS_VIEW, Features, MaterialSettings, SURFACES_VIEW};
pub use baked_model::BakedModel;
pub use crowd::{Crowd, Instances, Stance};
pub use grass_material::{GrassMaterial, GrassStyle, grass_shader};
pub use joined_mesh::JoinedMesh;
pub use look_pages::LookPages;
pub use mold::Mold;
pub use outfit::{Numbers, Outfit};
pub use outline::{Outline, box_loops, line_material};
pub use recipe::{Recipe, uniform_names};
pub use shared_textures::prepare_noise;
pub use tailor::{Garment, Materials, Tailor};
pub use variants::{addon_folder, building_shader, veil};
pub use vine_material::{VineMaterial, vine_shader};
pub use vine_meshes::VineMeshes;
pub use vine_view::{VineNumbers, VineStyle, VineView};

pub fn shut_down() {
    saved_looks::shut_down();
    variants::shut_down();
    shared_textures::shut_down();
}
