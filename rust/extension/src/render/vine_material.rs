//! The material of `shaders/vine.gdshader`.

use godot::classes::{Shader, ShaderMaterial, Texture2D};
use godot::prelude::*;

use crate::assets::{shaders, shared_textures};

const SHADER: &str = "vine";
/// Leaves start to thin at this share of the distance at which the far mesh may take over.
const THINNING: f32 = 0.66;

pub struct VineMaterial {
    material: Gd<ShaderMaterial>,
    defines: &'static str,
    is_still: Option<bool>,
}

pub fn vine_shader() -> Result<Gd<Shader>, String> {
    shaders::source(SHADER)
}

impl VineMaterial {
    /// It has no shader until it has a wind.
    pub(super) fn new(defines: &'static str) -> VineMaterial {
        VineMaterial { material: ShaderMaterial::new_gd(), defines, is_still: None }
    }

    pub fn batched() -> VineMaterial {
        VineMaterial::new(shaders::BATCHED)
    }

    pub fn rid(&self) -> Rid {
        self.material.get_rid()
    }

    pub(super) fn resource(&self) -> &Gd<ShaderMaterial> {
        &self.material
    }

    pub fn set_wind(&mut self, wind: Vector3) {
        let is_still = wind == Vector3::ZERO;
        if self.is_still.replace(is_still) != Some(is_still) {
            let still = if is_still { shaders::STILL } else { "" };
            let shader = shaders::variant(SHADER, &format!("{}{still}", self.defines));
            self.material.set_shader(shader.ok().as_ref());
        }
        self.set("timeworn_wind", wind);
    }

    /// `detail_distance` is in meters.
    pub fn set_leaves(&mut self, picture: Option<&Gd<Texture2D>>, detail_distance: f32) {
        let picture = picture.cloned().or_else(|| shared_textures::leaf_picture().map(Gd::upcast));
        self.set("timeworn_leaf_picture", picture);
        self.set("timeworn_noise", shared_textures::noise());
        self.set("timeworn_thinning", Vector2::new(THINNING, 1.0) * detail_distance);
    }

    pub fn set(&mut self, uniform: &str, value: impl ToGodot) {
        self.material.set_shader_parameter(uniform, &value.to_variant());
    }
}
