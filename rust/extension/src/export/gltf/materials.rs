//! The ordinary materials and textures that an export ends in.

use godot::classes::base_material_3d::{CullMode, TextureParam, Transparency};
use godot::classes::image::Format;
use godot::classes::{Image, ImageTexture, StandardMaterial3D, Texture2D};
use godot::prelude::*;
use timeworn_core::export::Coat;

pub fn material(coat: Coat, color: Option<Gd<Texture2D>>) -> Gd<StandardMaterial3D> {
    let mut material = StandardMaterial3D::new_gd();
    material.set_texture(TextureParam::ALBEDO, color.as_ref());
    material.set_cull_mode(if coat.is_double_sided { CullMode::DISABLED } else { CullMode::BACK });
    material.set_transparency(
        [Transparency::DISABLED, Transparency::ALPHA_SCISSOR, Transparency::ALPHA]
            [coat.opacity as usize],
    );
    material
}

/// Its sides are divided by `shrink`.
pub fn texture(pixels: &[[u8; 4]], width: usize, shrink: i32) -> Option<Gd<Texture2D>> {
    let (width, height) = (width as i32, (pixels.len() / width) as i32);
    let mut image = Image::create_from_data(
        width,
        height,
        false,
        Format::RGBA8,
        &pixels.as_flattened().into(),
    )?;
    image.resize(width / shrink, height / shrink);
    ImageTexture::create_from_image(&image).map(Gd::upcast)
}
