//! Copies of Timeworn's materials, with shaders that include no file.

use godot::classes::image::Format;
use godot::classes::{Image, ImageTexture, Material, Shader, ShaderInclude, ShaderMaterial};
use godot::prelude::*;
use godot::tools::try_load;
use rustc_hash::FxHashMap;
use timeworn_core::includes;

use crate::assets::BakedModel;
use crate::scene::uniform_names;

pub type Uniforms = Vec<(&'static str, Variant)>;

#[derive(Default)]
pub struct Copies {
    /// The originals are kept, so that a key is never used twice.
    shaders: FxHashMap<Gd<Shader>, Gd<Shader>>,
    materials: FxHashMap<Gd<ShaderMaterial>, Gd<Material>>,
}

impl Copies {
    /// `uniforms` take the place of the material's own.
    pub fn of(
        &mut self,
        material: &Gd<ShaderMaterial>,
        uniforms: &Uniforms,
    ) -> Result<Gd<Material>, String> {
        if let Some(known) = self.materials.get(material) {
            return Ok(known.clone());
        }
        let shader = material.get_shader().ok_or("a shader is missing. Unzip the addon again")?;
        let mut copy = ShaderMaterial::new_gd();
        copy.set_shader(&self.shader(&shader)?);
        copy.set_render_priority(material.get_render_priority());
        copy.set_next_pass(material.get_next_pass().as_ref());
        for name in uniform_names(&shader) {
            let given = uniforms.iter().find(|uniform| uniform.0 == name);
            let value =
                given.map_or_else(|| material.get_shader_parameter(&name), |it| it.1.clone());
            if let ("timeworn_material_look", Ok(look)) = (name.as_str(), value.try_to::<Vector4>())
            {
                let bits =
                    Vector4i::from_array(look.to_array().map(|float| float.to_bits() as i32));
                copy.set_shader_parameter("timeworn_plain_look", &bits.to_variant());
            } else {
                copy.set_shader_parameter(&name, &value);
            }
        }
        if let Some((name, layout)) = uniforms.iter().find(|uniform| uniform.0 == LAYOUT) {
            copy.set_shader_parameter(*name, layout);
        }
        Ok(self.materials.entry(material.clone()).or_insert(copy.upcast()).clone())
    }

    fn shader(&mut self, shader: &Gd<Shader>) -> Result<Gd<Shader>, String> {
        if let Some(known) = self.shaders.get(shader) {
            return Ok(known.clone());
        }
        let read = |path: &str| Some(try_load::<ShaderInclude>(path).ok()?.get_code().to_string());
        let (code, folder) = (shader.get_code().to_string(), shader.get_path().get_base_dir());
        let code =
            includes::inline(&code, &folder.to_string(), &read).map_err(|it| it.to_string())?;
        let mut copy = Shader::new_gd();
        copy.set_code(&format!("#define TIMEWORN_PLAIN\n{code}"));
        Ok(self.shaders.entry(shader.clone()).or_insert(copy).clone())
    }
}

const LAYOUT: &str = "timeworn_fields_layout";

/// The bake's volume with its slices side by side, as `shaders/baked.gdshaderinc` reads it.
pub fn flat_fields(baked: &BakedModel) -> Uniforms {
    let fields = &baked.site.fields;
    let [width, height, depth] = fields.grid.size.to_array().map(|side| side as usize);
    let across = (depth * height).div_ceil(width).isqrt().clamp(1, depth);
    let mut pixels = vec![[0; 4]; across * width * depth.div_ceil(across) * height];
    for (row, voxels) in fields.voxels.chunks(width).enumerate() {
        let (slice, y) = (row / height, row % height);
        let start = ((slice / across * height + y) * across + slice % across) * width;
        pixels[start..][..width].copy_from_slice(voxels);
    }
    let size = [across * width, pixels.len() / (across * width)].map(|side| side as i32);
    let image = Image::create_from_data(
        size[0],
        size[1],
        false,
        Format::RGBA8,
        &pixels.as_flattened().into(),
    );
    let texture = image.and_then(|image| ImageTexture::create_from_image(&image));
    let layout = Vector4i::from_array([width, height, depth, across].map(|it| it as i32));
    vec![("timeworn_fields", texture.to_variant()), (LAYOUT, layout.to_variant())]
}
