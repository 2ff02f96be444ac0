//! The textures that all buildings share: the noise, the leaves, and the table of `shaders/look.gdshaderinc`.

use std::cell::RefCell;
use std::sync::{Mutex, OnceLock};

use godot::classes::image::Format;
use godot::classes::{Image, ImageTexture, Shader};
use godot::prelude::*;
use timeworn_core::look::LookTable;
use timeworn_core::noise::{PATTERN_SIZE, patterns};
use timeworn_core::vine::picture;

use crate::engine::{self, lock};
use crate::jobs::Pool;

#[derive(Default)]
struct Textures {
    noise: Option<Gd<ImageTexture>>,
    leaves: Option<Gd<ImageTexture>>,
    table: Option<Gd<ImageTexture>>,
}

thread_local! {
    static TEXTURES: RefCell<Textures> = RefCell::default();
}
static NOISE: Drawing = Drawing::new(PATTERN_SIZE, patterns);
static LEAVES: Drawing = Drawing::new(picture::WIDTH, picture::draw);
/// The table, and whether an upload of it is on its way.
static TABLE: Mutex<(LookTable, bool)> = Mutex::new((LookTable::new(), false));

/// An RGBA image that the core draws, once.
struct Drawing {
    width: usize,
    draw: fn() -> Vec<u8>,
    pixels: OnceLock<Vec<u8>>,
}

impl Drawing {
    const fn new(width: usize, draw: fn() -> Vec<u8>) -> Drawing {
        Drawing { width, draw, pixels: OnceLock::new() }
    }

    fn prepare(&self) {
        // Not `get_or_init`: a worker that waits inside it may take up another job, which calls it again.
        if self.pixels.get().is_none() {
            let _ = self.pixels.set((self.draw)());
        }
    }

    fn image(&self) -> Option<Gd<Image>> {
        if self.pixels.get().is_none() {
            Pool::Long.run(|| self.prepare());
        }
        let pixels = self.pixels.get()?.as_slice();
        let (width, height) = (self.width as i32, (pixels.len() / 4 / self.width) as i32);
        Image::create_from_data(width, height, false, Format::RGBA8, &pixels.into())
    }

    fn texture(&self, kept: &mut Option<Gd<ImageTexture>>) -> Option<Gd<ImageTexture>> {
        if kept.is_none() {
            let mut image = self.image()?;
            image.generate_mipmaps();
            *kept = ImageTexture::create_from_image(&image);
        }
        kept.clone()
    }
}

/// Makes the noise's pixels, so that the main thread needn't. For a worker to call.
pub fn prepare_noise() {
    NOISE.prepare();
}

/// The same for the leaves.
pub fn prepare_leaf_picture() {
    LEAVES.prepare();
}

pub fn noise() -> Option<Gd<ImageTexture>> {
    TEXTURES.with_borrow_mut(|textures| NOISE.texture(&mut textures.noise))
}

pub fn leaf_picture() -> Option<Gd<ImageTexture>> {
    TEXTURES.with_borrow_mut(|textures| LEAVES.texture(&mut textures.leaves))
}

pub fn leaf_image() -> Option<Gd<Image>> {
    LEAVES.image()
}

/// Changes the table; the GPU has it before this frame is drawn. Any thread may call.
pub fn edit_table<T>(edit: impl FnOnce(&mut LookTable) -> T) -> T {
    let mut guard = lock(&TABLE);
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
    let bytes = PackedByteArray::from(bytemuck::cast_slice::<f32, u8>(floats));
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
        let mut guard = lock(&TABLE);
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
