//! The user's images and textures as plain pictures, read once and again when they change.

use std::sync::Arc;

use godot::classes::image::Format;
use godot::classes::{Image, Texture2D};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use timeworn_core::grass::{Colors, GroundPicture, Relief};

use super::error::GroundError;
use crate::engine::Edits;
use crate::jobs::Pace;
use crate::scene::plain_image;

/// Colors are scaled down to this many pixels a side; heights that have more are refused.
const COLOR_SIDE: i32 = 2048;
const HEIGHT_SIDE: i32 = 8193;

#[derive(Default)]
pub struct Pictures {
    colors: ReadCache<Option<Arc<Colors>>>,
    heights: ReadCache<Result<Arc<Relief>, GroundError>>,
}

struct ReadCache<T>(FxHashMap<InstanceId, ReadPicture<T>>);

struct ReadPicture<T> {
    value: T,
    edits: Edits,
    is_used: bool,
}

impl<T> Default for ReadCache<T> {
    fn default() -> Self {
        ReadCache(FxHashMap::default())
    }
}

impl<T: Clone> ReadCache<T> {
    fn get(&mut self, source: &Gd<Resource>, read: impl FnOnce() -> T) -> T {
        let id = source.instance_id();
        let known = self.0.remove(&id).filter(|entry| entry.edits.count() == 0);
        let entry = known.unwrap_or_else(|| ReadPicture {
            edits: Edits::of(source),
            value: read(),
            is_used: true,
        });
        self.0.entry(id).or_insert(ReadPicture { is_used: true, ..entry }).value.clone()
    }

    fn sweep(&mut self) {
        self.0.retain(|_, entry| std::mem::take(&mut entry.is_used));
    }
}

impl Pictures {
    /// An `Image` never says that it has changed, so `rebuild_now()` reads them all again.
    pub fn begin(&mut self, pace: Pace) {
        if pace == Pace::Block {
            *self = Pictures::default();
        }
    }

    /// Forgets those that weren't asked for since the last call.
    pub fn end(&mut self) {
        self.colors.sweep();
        self.heights.sweep();
    }

    /// `None` while it has no image, as a `NoiseTexture2D` at first.
    pub fn colors(&mut self, texture: &Gd<Texture2D>) -> Option<Arc<Colors>> {
        self.colors.get(&texture.clone().upcast(), || {
            let mut image = plain_image(&texture.get_image()?)?;
            let [width, height] =
                [image.get_width(), image.get_height()].map(|side| side.min(COLOR_SIDE));
            image.convert(Format::RGB8);
            image.resize(width, height);
            GroundPicture::new(width as usize, image.get_data().as_slice()).map(Arc::new)
        })
    }

    pub fn heights(&mut self, source: &Gd<Resource>) -> Result<Arc<Relief>, GroundError> {
        self.heights.get(source, || {
            let image =
                source.clone().try_cast::<Image>().map(Some).or_else(|other| {
                    other.try_cast::<Texture2D>().map(|texture| texture.get_image())
                });
            let image =
                image.map_err(|other| GroundError::NotAnImage(other.get_class().to_string()))?;
            if image
                .as_ref()
                .is_some_and(|image| image.get_width().max(image.get_height()) > HEIGHT_SIDE)
            {
                return Err(GroundError::TooLarge(HEIGHT_SIDE));
            }
            let picture = image.as_ref().and_then(plain_image).and_then(|mut image| {
                image.convert(Format::RF);
                GroundPicture::new(image.get_width() as usize, image.get_data().as_slice())
            });
            let picture = picture.ok_or(GroundError::NoPixels)?;
            Ok(Relief::new(picture).ok_or(GroundError::NoNumbers)?.into())
        })
    }
}
