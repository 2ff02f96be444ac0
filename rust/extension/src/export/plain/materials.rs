//! Copies of Timeworn's materials, with shaders that include no file.

use godot::classes::image::Format;
use godot::classes::{Image, ImageTexture, Material, Shader, ShaderMaterial};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use timeworn_core::asset::BakeVolume;
use timeworn_core::damage::Table;
use timeworn_core::noise::PATTERN_SIZE;

use crate::assets::pictures::NOISE;
use crate::assets::{BakedModel, shaders, shared_texture};
use crate::export::ExportError;
use crate::render::Uniforms;
use crate::runtime::building::BuildingNode;
use crate::scene::uniform_names;

const DAMAGE_WORDS: &str = "timeworn_damage_words";

#[derive(Default)]
pub struct Copies {
    /// The originals are kept, so that a key is never used twice.
    shaders: FxHashMap<(Gd<Shader>, bool), Gd<Shader>>,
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
    ) -> Result<Gd<Material>, ExportError> {
        let is_ours = |own: &Gd<ShaderMaterial>| {
            shared_texture::is_read_by(own) || shaders::veil() == Some(own.clone().upcast())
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
    ) -> Result<Gd<Material>, ExportError> {
        if let Some(known) = self.materials.get(material) {
            return Ok(known.clone());
        }
        let shader = material.get_shader().ok_or(ExportError::NoShader)?;
        let mut copy = ShaderMaterial::new_gd();
        let shader = self.shader(shader, uniforms.iter().any(|own| own.0 == DAMAGE_WORDS))?;
        copy.set_shader(&shader);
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
        for name in uniform_names(&shader) {
            let given = plain.iter().chain(uniforms).find(|(known, _)| *known == name);
            let own = || material.get_shader_parameter(&name);
            copy.set_shader_parameter(&name, &given.map_or_else(own, |(_, value)| value.clone()));
        }
        Ok(self.materials.entry(material.clone()).or_insert(copy.upcast()).clone())
    }

    fn shader(&mut self, shader: Gd<Shader>, is_damaged: bool) -> Result<Gd<Shader>, ExportError> {
        let (key, damage) =
            ((shader, is_damaged), if is_damaged { "#define TIMEWORN_PLAIN_DAMAGE\n" } else { "" });
        if !self.shaders.contains_key(&key) {
            let code =
                format!("#define TIMEWORN_PLAIN\n{damage}{}", crate::scene::inlined(&key.0)?);
            self.shaders.insert(key.clone(), shaders::new_shader(&code));
        }
        Ok(self.shaders[&key].clone())
    }
}

/// A building's damage once all has come to rest, as `shaders/damage.gdshaderinc` reads it.
pub fn damage_table(building: &dyn BuildingNode) -> Uniforms {
    let piece = building.state().piece(building.condition());
    let table = piece.and_then(|piece| building.shown_damage().damage.table_at_rest(0, &piece));
    let Some(Table { counts, words }) = table else { return Vec::new() };
    let mut words = [vec![0, 0, 0, 0, 0, 2, counts[0], counts[1]], words].concat();
    words.resize(words.len().next_multiple_of(PATTERN_SIZE), 0);
    let texture = texture_of(PATTERN_SIZE as i32, bytemuck::cast_slice(&words));
    vec![(DAMAGE_WORDS, texture), ("timeworn_damage_address", 1.to_variant())]
}

fn texture_of(width: i32, pixels: &[[u8; 4]]) -> Variant {
    let (height, bytes) = (pixels.len() as i32 / width, pixels.as_flattened().into());
    let image = Image::create_from_data(width, height, false, Format::RGBA8, &bytes);
    image.and_then(|image| ImageTexture::create_from_image(&image)).to_variant()
}

/// The bake's volume with its slices side by side, as `shaders/baked.gdshaderinc` reads it.
pub fn flat_volume(baked: &BakedModel) -> Uniforms {
    let volume = BakeVolume::new(&baked.bake);
    let (across, pixels) = volume.flattened();
    let texture = texture_of((across * volume.size.x) as i32, &pixels);
    vec![("timeworn_fields", texture), ("timeworn_slices_across", across.to_variant())]
}
