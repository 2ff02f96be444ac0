//! The material of `shaders/vine.gdshader`, for a grower or a batch.

use godot::classes::{ShaderMaterial, Texture2D};
use godot::prelude::*;

use super::Weather;
use super::material_set::MaterialSet;
use crate::assets::{pictures, shaders, shared_texture};
use crate::jobs::Pace;

/// Leaves start to thin at this share of the distance at which the far mesh may take over.
const THINNING: f32 = 0.66;

#[derive(Clone, PartialEq)]
pub struct VineStyle {
    pub picture: Option<Gd<Texture2D>>,
    /// In meters.
    pub detail_distance: f32,
    pub weather: Weather,
}

pub struct VineMaterial {
    pub material: Gd<ShaderMaterial>,
    pub uniforms: MaterialSet,
    is_batched: bool,
    is_still: Option<bool>,
}

impl VineStyle {
    /// As `shaders::prepare`.
    pub fn prepare(&self, is_batched: bool, pace: Pace) -> bool {
        shaders::prepare(shaders::VINE, &self.defines(is_batched), pace)
    }

    fn defines(&self, is_batched: bool) -> String {
        let still = if self.weather.wind == Vector3::ZERO { shaders::STILL } else { "" };
        [if is_batched { shaders::BATCHED } else { "" }, still].concat()
    }
}

impl VineMaterial {
    /// It has no shader until it has a style.
    pub fn new(is_batched: bool) -> VineMaterial {
        let (material, mut uniforms) = (ShaderMaterial::new_gd(), MaterialSet::default());
        uniforms.add(0, material.clone());
        VineMaterial { material, uniforms, is_batched, is_still: None }
    }

    pub fn set_style(&mut self, style: &VineStyle, meters_per_unit: f32) {
        let is_still = style.weather.wind == Vector3::ZERO;
        if self.is_still.replace(is_still) != Some(is_still) {
            let shader = shaders::variant(shaders::VINE, &style.defines(self.is_batched));
            self.material.set_shader(shader.as_ref());
            self.uniforms.set(shared_texture::UNIFORM, shared_texture::texture());
        }
        let picture = style.picture.clone().or_else(|| pictures::leaf_texture().map(Gd::upcast));
        self.uniforms.set("timeworn_leaf_picture", picture);
        self.uniforms.set("timeworn_thinning", Vector2::new(THINNING, 1.0) * style.detail_distance);
        self.uniforms.set("timeworn_wind", style.weather.wind);
        self.uniforms.set("timeworn_weather_address", style.weather.address);
        self.uniforms.set("timeworn_meters_per_unit", meters_per_unit);
    }
}
