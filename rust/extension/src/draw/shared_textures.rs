//! The two textures that all buildings share: the noise, and the table of `shaders/look.gdshaderinc`.

use std::cell::RefCell;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use godot::classes::image::Format;
use godot::classes::{Image, ImageTexture, Shader};
use godot::prelude::*;
use timeworn_core::look::LookTable;
use timeworn_core::noise::{PATTERN_SIZE, patterns};

use crate::{engine, workers};

#[derive(Default)]
struct Textures {
    noise: Option<Gd<ImageTexture>>,
    table: Option<Gd<ImageTexture>>,
}

thread_local! {
    static TEXTURES: RefCell<Textures> = RefCell::default();
}
static PATTERNS: OnceLock<Vec<u8>> = OnceLock::new();
/// The table, and whether an upload of it is on its way.
static TABLE: Mutex<(LookTable, bool)> = Mutex::new((LookTable::new(), false));

/// Makes the noise's pixels, so that the main thread needn't. For a worker to call.
pub fn prepare_noise() {
    // Not `get_or_init`: a worker that waits inside it may take up another bake, which calls it again.
    if PATTERNS.get().is_none() {
        let _ = PATTERNS.set(patterns());
    }
}

pub fn noise() -> Option<Gd<ImageTexture>> {
    TEXTURES.with_borrow_mut(|textures| {
        if textures.noise.is_none() {
            if PATTERNS.get().is_none() {
                workers::run(prepare_noise);
            }
            let (side, pixels) = (PATTERN_SIZE as i32, PATTERNS.get()?.as_slice());
            let mut image =
                Image::create_from_data(side, side, false, Format::RGBA8, &pixels.into())?;
            image.generate_mipmaps();
            textures.noise = ImageTexture::create_from_image(&image);
        }
        textures.noise.clone()
    })
}

/// Changes the table; the GPU has it before this frame is drawn. Any thread may call.
pub fn edit_table<T>(edit: impl FnOnce(&mut LookTable) -> T) -> T {
    let mut guard = table();
    if !std::mem::replace(&mut guard.1, true) {
        engine::defer(|| drop(upload_table()));
    }
    edit(&mut guard.0)
}

pub fn set_night(night: bool) {
    edit_table(|table| table.set_night(night));
}

/// Makes both textures the shader's defaults, which reach all of its materials and are never saved.
pub fn bind_to(shader: &mut Gd<Shader>) {
    let table = TEXTURES.with_borrow(|textures| textures.table.clone()).or_else(upload_table);
    for (name, texture) in [("timeworn_noise", noise()), ("timeworn_shared", table)] {
        if let Some(texture) = texture
            && shader.get_default_texture_parameter(name) != Some(texture.clone().upcast())
        {
            shader.set_default_texture_parameter(name, &texture);
        }
    }
}

/// Whole rows of RGBA floats as an image.
pub fn float_image(width: usize, floats: &[f32]) -> Option<Gd<Image>> {
    let bytes = PackedFloat32Array::from(floats).to_byte_array();
    Image::create_from_data(
        width as i32,
        (floats.len() / 4 / width) as i32,
        false,
        Format::RGBAF,
        &bytes,
    )
}

pub fn shut_down() {
    TEXTURES.take();
}

fn upload_table() -> Option<Gd<ImageTexture>> {
    let image = {
        let mut guard = table();
        guard.1 = false;
        float_image(LookTable::WIDTH, guard.0.floats())?
    };
    let mut texture = TEXTURES.with_borrow_mut(|textures| {
        textures.table.get_or_insert_with(ImageTexture::new_gd).clone()
    });
    if texture.get_height() == image.get_height() {
        texture.update(&image);
    } else {
        texture.set_image(&image);
    }
    Some(texture)
}

fn table() -> MutexGuard<'static, (LookTable, bool)> {
    TABLE.lock().unwrap_or_else(PoisonError::into_inner)
}
