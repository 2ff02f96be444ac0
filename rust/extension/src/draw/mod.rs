//! Everything that is made for the GPU.

mod baked_model;
mod derived_mesh;
pub mod instance_looks;
mod outfit;
mod recipe;
pub mod shared_textures;
mod stand_in;
mod standard_material;
mod variants;
mod vine_meshes;
mod vine_view;

pub use baked_model::BakedModel;
pub use outfit::{Features, MaterialSettings, Numbers, Outfit};
pub use recipe::Recipe;
pub use shared_textures::prepare_noise;
pub use variants::{addon_folder, building_shader};
pub use vine_meshes::VineMeshes;
pub use vine_view::{VineNumbers, VineStyle, VineView, vine_shader};

pub fn shut_down() {
    variants::shut_down();
    shared_textures::shut_down();
}
