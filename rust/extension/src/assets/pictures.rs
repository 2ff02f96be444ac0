//! The two images that the core draws, once each: the noise and the leaves.

use std::cell::RefCell;
use std::sync::OnceLock;

use godot::classes::image::Format;
use godot::classes::{Image, ImageTexture};
use godot::prelude::*;
use timeworn_core::noise::{PATTERN_SIZE, patterns};
use timeworn_core::vine::picture;

use crate::jobs::Pool;

pub static NOISE: Drawing = Drawing::new(PATTERN_SIZE, patterns);
pub static LEAVES: Drawing = Drawing::new(picture::WIDTH, picture::draw);

thread_local! {
    static LEAF_TEXTURE: RefCell<Option<Gd<ImageTexture>>> = RefCell::default();
}

pub struct Drawing {
    width: usize,
    draw: fn() -> Vec<u8>,
    pixels: OnceLock<Vec<u8>>,
}

impl Drawing {
    const fn new(width: usize, draw: fn() -> Vec<u8>) -> Drawing {
        Drawing { width, draw, pixels: OnceLock::new() }
    }

    /// Makes its pixels, so that the main thread needn't. For a worker to call.
    pub fn prepare(&self) {
        // Not `get_or_init`: a worker that waits inside it may take up another job, which calls it again.
        if self.pixels.get().is_none() {
            _ = self.pixels.set((self.draw)());
        }
    }

    pub fn image(&self) -> Option<Gd<Image>> {
        if self.pixels.get().is_none() {
            Pool::Quick.run(|| self.prepare());
        }
        let pixels = self.pixels.get()?.as_slice();
        let (width, height) = (self.width as i32, (pixels.len() / 4 / self.width) as i32);
        Image::create_from_data(width, height, false, Format::RGBA8, &pixels.into())
    }

    pub fn with_mipmaps(&self) -> Option<Gd<Image>> {
        self.image().inspect(|image| _ = image.clone().generate_mipmaps())
    }
}

pub fn leaf_texture() -> Option<Gd<ImageTexture>> {
    LEAF_TEXTURE.with_borrow_mut(|kept| {
        *kept = kept.take().or_else(|| ImageTexture::create_from_image(&LEAVES.with_mipmaps()?));
        kept.clone()
    })
}

pub fn shut_down() {
    LEAF_TEXTURE.take();
}
