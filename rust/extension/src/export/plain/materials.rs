//! Copies of Timeworn's materials, with shaders that include no file.

use godot::classes::image::Format;
use godot::classes::{Image, ImageTexture, Material, Shader, ShaderMaterial};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use timeworn_core::asset::BakeVolume;

use super::error::PlainError;
use crate::assets::pictures::NOISE;
use crate::assets::{BakedModel, shaders, shared_texture};
use crate::render::Uniforms;
use crate::scene::uniform_names;

#[derive(Default)]
pub struct Copies {
    /// The originals are kept, so that a key is never used twice.
    shaders: FxHashMap<Gd<Shader>, Gd<Shader>>,
    materials: FxHashMap<Gd<ShaderMaterial>, Gd<Material>>,
    noise: Option<Gd<ImageTexture>>,
}

impl Copies {
    /// The user's own materials stay as they are.
    pub fn of_any(
        &mut self,
        material: Gd<Material>,
        look: [f32; 4],
        uniforms: &Uniforms,
    ) -> Result<Gd<Material>, PlainError> {
        let is_ours = |own: &Gd<ShaderMaterial>| {
            !own.get_shader_parameter(shared_texture::UNIFORM).is_nil()
                || shaders::veil() == Some(own.clone().upcast())
        };
        let ours = material.clone().try_cast().ok().filter(is_ours);
        ours.map_or(Ok(material), |ours| self.of(&ours, look, uniforms))
    }

    /// `uniforms` take the place of the material's own.
    fn of(
        &mut self,
        material: &Gd<ShaderMaterial>,
        look: [f32; 4],
        uniforms: &Uniforms,
    ) -> Result<Gd<Material>, PlainError> {
        if let Some(known) = self.materials.get(material) {
            return Ok(known.clone());
        }
        let shader = material.get_shader().ok_or(PlainError::NoShader)?;
        let mut copy = ShaderMaterial::new_gd();
        copy.set_shader(&self.shader(&shader)?);
        copy.set_render_priority(material.get_render_priority());
        let next_pass = material.get_next_pass().map(|next| self.of_any(next, look, uniforms));
        copy.set_next_pass(next_pass.transpose()?.as_ref());
        self.noise =
            self.noise.take().or_else(|| ImageTexture::create_from_image(&NOISE.with_mipmaps()?));
        let look = Vector4i::from_array(look.map(|float| float.to_bits() as i32));
        let plain = [
            ("timeworn_plain_look", look.to_variant()),
            (shared_texture::UNIFORM, self.noise.to_variant()),
        ];
        for name in uniform_names(&self.shader(&shader)?) {
            let given = plain.iter().chain(uniforms).find(|(known, _)| *known == name);
            let own = || material.get_shader_parameter(&name);
            copy.set_shader_parameter(&name, &given.map_or_else(own, |(_, value)| value.clone()));
        }
        Ok(self.materials.entry(material.clone()).or_insert(copy.upcast()).clone())
    }

    fn shader(&mut self, shader: &Gd<Shader>) -> Result<Gd<Shader>, PlainError> {
        if !self.shaders.contains_key(shader) {
            let code = format!("#define TIMEWORN_PLAIN\n{}", crate::scene::inlined(shader)?);
            self.shaders.insert(shader.clone(), shaders::new_shader(&code));
        }
        Ok(self.shaders[shader].clone())
    }
}

/// The bake's volume with its slices side by side, as `shaders/baked.gdshaderinc` reads it.
pub fn flat_volume(baked: &BakedModel) -> Uniforms {
    let volume = BakeVolume::new(&baked.bake);
    let (across, pixels) = volume.flattened();
    let width = (across * volume.size.x) as i32;
    let image = Image::create_from_data(
        width,
        pixels.len() as i32 / width,
        false,
        Format::RGBA8,
        &pixels.as_flattened().into(),
    );
    let texture = image.and_then(|image| ImageTexture::create_from_image(&image));
    vec![("timeworn_fields", texture.to_variant()), ("timeworn_slices_across", across.to_variant())]
}
