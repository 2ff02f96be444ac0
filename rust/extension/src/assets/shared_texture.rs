//! The texture array of `shaders/shared.gdshaderinc`: the noise, and then the table of looks.

use std::cell::RefCell;
use std::collections::BTreeSet;

use godot::classes::image::Format;
use godot::classes::{Image, Shader, ShaderMaterial, Texture2DArray};
use godot::prelude::*;
use timeworn_core::noise::PATTERN_SIZE;

use super::pictures::NOISE;

pub const UNIFORM: &str = "timeworn_shared";
const LAYER_LOOKS: usize = PATTERN_SIZE * PATTERN_SIZE / 4;
/// With the mipmaps, which only the noise uses.
const LAYER_BYTES: usize = (16 * PATTERN_SIZE * PATTERN_SIZE - 4) / 3;

#[derive(Default)]
struct SharedTexture {
    /// `None` until a material needs it. With the noise, and how many layers of looks it has.
    texture: Option<(Gd<Texture2DArray>, Gd<Image>, usize)>,
    /// An image shares these bytes, so sending a layer copies nothing here.
    layers: Vec<PackedByteArray>,
    stale: BTreeSet<usize>,
}

thread_local! {
    static SHARED: RefCell<SharedTexture> = RefCell::default();
}

pub fn texture() -> Option<Gd<Texture2DArray>> {
    if SHARED.with_borrow(|shared| shared.texture.is_none()) {
        let made = Some((Texture2DArray::new_gd(), NOISE.with_mipmaps()?, 0));
        SHARED.with_borrow_mut(|shared| shared.texture = made);
        write(0, &[]);
        send();
    }
    SHARED.with_borrow(|shared| Some(shared.texture.as_ref()?.0.clone()))
}

/// Makes it the shader's default, which reaches all of its materials and is never saved.
pub fn bind_to(shader: &mut Gd<Shader>) {
    if let Some(texture) = texture()
        && shader.get_default_texture_parameter(UNIFORM) != Some(texture.clone().upcast())
    {
        shader.set_default_texture_parameter(UNIFORM, &texture);
    }
}

/// The looks lie within one page.
pub(super) fn write(address: u32, looks: &[[f32; 4]]) {
    let (layer, first) = (address as usize / LAYER_LOOKS, address as usize % LAYER_LOOKS);
    SHARED.with_borrow_mut(|SharedTexture { layers, stale, .. }| {
        while layers.len() <= layer {
            layers.push(vec![0; LAYER_BYTES].into());
        }
        let bytes: &[u8] = bytemuck::cast_slice(looks);
        layers[layer].as_mut_slice()[16 * first..][..bytes.len()].copy_from_slice(bytes);
        stale.insert(layer);
    });
}

/// Gives the GPU what has been written.
pub(super) fn send() {
    SHARED.with_borrow_mut(|SharedTexture { texture, layers, stale }| {
        let Some((texture, noise, sent)) = texture else { return };
        let side = PATTERN_SIZE as i32;
        let image = |bytes| Image::create_from_data(side, side, true, Format::RGBA8, bytes);
        let stale = std::mem::take(stale);
        if std::mem::replace(sent, layers.len()) != layers.len() {
            let all = [noise.clone()].into_iter().chain(layers.iter().filter_map(image));
            texture.create_from_images(&all.collect::<Array<_>>());
            return;
        }
        for layer in stale {
            image(&layers[layer]).inspect(|image| texture.update_layer(image, layer as i32 + 1));
        }
    });
}

/// Whether it is one of Timeworn's materials, or one of the user's that includes the aging.
pub fn is_read_by(material: &Gd<ShaderMaterial>) -> bool {
    !material.get_shader_parameter(UNIFORM).is_nil()
}

pub fn shut_down() {
    SHARED.take();
}
