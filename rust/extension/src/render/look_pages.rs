//! A town's looks as a texture array, so that an edit sends one layer however large the town is.

use godot::classes::{Image, Texture2DArray};
use godot::prelude::*;
use timeworn_core::town::{Looks, PAGE, PAGE_SIDE};

use crate::assets::shared_textures::float_image;

pub struct LookPages {
    pub texture: Gd<Texture2DArray>,
    layers: usize,
}

impl Default for LookPages {
    fn default() -> LookPages {
        LookPages { texture: Texture2DArray::new_gd(), layers: 0 }
    }
}

impl LookPages {
    /// Says whether any look had changed.
    pub fn send(&mut self, looks: &mut Looks) -> bool {
        let stale = looks.take_stale_pages();
        let image = |page: usize| match looks.page(page) {
            [] => float_image(PAGE_SIDE, &vec![0.0; 4 * PAGE]),
            floats => float_image(PAGE_SIDE, floats),
        };
        if looks.page_count() > self.layers {
            self.layers = looks.page_count().next_power_of_two();
            let images: Array<Gd<Image>> = (0..self.layers).filter_map(image).collect();
            self.texture.create_from_images(&images);
        } else {
            for (page, image) in stale.iter().filter_map(|&page| Some((page, image(page)?))) {
                self.texture.update_layer(&image, page as i32);
            }
        }
        !stale.is_empty()
    }
}
