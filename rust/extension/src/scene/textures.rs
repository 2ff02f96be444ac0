//! Bounded copies of a material's textures, read back from the GPU.
//!
//! Only a running bake needs their pixels. Each texture's key is kept, so that a copy of a baked
//! model is recognized without reading anything again.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::sync::{Arc, Weak};

use godot::classes::image::{Format, Interpolation};
use godot::classes::{Image, Texture2D};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use timeworn_core::model::Texture;

use crate::engine::Edits;

/// The pixels of the last textures that were read are kept, up to this many, for the next edit's bake.
const KEPT_PIXELS: u32 = 12 << 20;
/// A compressed image without mipmaps is thinned to this side before it is decompressed.
const MAX_DECOMPRESSED: i32 = 4096;

#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    Pixels,
    /// Enough for the model's content key.
    Keys,
}

struct ReadTexture {
    edits: Edits,
    /// The count of edits when it was read, and what was read: its key alone, and its pixels.
    read: Option<(u32, Option<Reading>)>,
}

struct Reading {
    key: Arc<Texture>,
    pixels: Weak<Texture>,
}

#[derive(Default)]
struct Textures {
    /// By the texture, and the side that it is read at.
    watched: FxHashMap<(InstanceId, usize), ReadTexture>,
    recent: VecDeque<Arc<Texture>>,
}

thread_local! {
    static TEXTURES: RefCell<Textures> = RefCell::default();
}

/// At most `side` pixels each way. `None` if it has no picture.
pub fn copy_of(texture: &Gd<Texture2D>, side: usize, detail: Detail) -> Option<Arc<Texture>> {
    TEXTURES.with_borrow_mut(|Textures { watched: all, recent }| {
        if all.len() == all.capacity() {
            all.retain(|(id, _), _| id.lookup_validity());
        }
        let watched = all
            .entry((texture.instance_id(), side))
            .or_insert_with(|| ReadTexture { edits: Edits::of(texture), read: None });
        let edits = watched.edits.count();
        if let Some((_, known)) = watched.read.as_ref().filter(|(then, _)| *then == edits) {
            let known = known.as_ref()?;
            let at_hand = if detail == Detail::Keys {
                Some(known.key.clone())
            } else {
                known.pixels.upgrade()
            };
            if at_hand.is_some() {
                return at_hand;
            }
        }
        let pixels = read(texture, side as i32).map(Arc::new);
        let copy = pixels
            .as_ref()
            .map(|it| Reading { key: Arc::new(it.without_pixels()), pixels: Arc::downgrade(it) });
        let key = copy.as_ref().map(|copy| copy.key.clone());
        watched.read = Some((edits, copy));
        recent.extend(pixels.clone());
        while recent.iter().map(|it| it.size().element_product()).sum::<u32>() > KEPT_PIXELS {
            recent.pop_front();
        }
        if detail == Detail::Keys { key } else { pixels }
    })
}

/// How often it has changed since it was first read.
pub fn edits_to(texture: &Gd<Texture2D>, side: usize) -> u32 {
    TEXTURES.with_borrow(|all| {
        all.watched.get(&(texture.instance_id(), side)).map_or(0, |it| it.edits.count())
    })
}

pub fn shut_down() {
    TEXTURES.take();
}

/// An uncompressed copy without mipmaps, since some textures hand out the image that they keep.
pub fn plain_image(image: &Gd<Image>) -> Option<Gd<Image>> {
    let mut image = (!image.is_empty()).then(|| image.duplicate_resource())?;
    image.clear_mipmaps();
    (!image.is_compressed() || image.decompress() == godot::global::Error::OK).then_some(image)
}

fn read(texture: &Gd<Texture2D>, side: i32) -> Option<Texture> {
    // These have no picture until some frames later, so reading them would make the bake a race.
    if texture.is_class("NoiseTexture2D") || texture.is_class("ViewportTexture") {
        return None;
    }
    let given = texture.get_image().filter(|image| !image.is_empty())?;
    let mut image =
        plain_image(&mipmap(&given, side).or_else(|| thinned(&given)).unwrap_or(given))?;
    // Nearest first, since averaging would read every pixel.
    for (most, way) in [(2 * side, Interpolation::NEAREST), (side, Interpolation::BILINEAR)] {
        let [width, height] = [image.get_width(), image.get_height()].map(|own| own.min(most));
        if Vector2i::new(width, height) != image.get_size() {
            image.resize_ex(width, height).interpolation(way).done();
        }
    }
    image.convert(Format::RGBA8);
    Texture::new(image.get_width() as usize, image.get_data().as_slice())
}

/// Its first mipmap that is no larger than `side`; `None` if that is the image itself, or it has none.
fn mipmap(image: &Gd<Image>, side: i32) -> Option<Gd<Image>> {
    let size =
        |level: i32| [image.get_width(), image.get_height()].map(|own| (own >> level).max(1));
    let level =
        (0..image.get_mipmap_count()).find(|&level| size(level).iter().all(|&own| own <= side));
    let level = level.filter(|&level| level > 0)?;
    let ([from, to], [width, height]) =
        ([level, level + 1].map(|it| image.get_mipmap_offset(it) as usize), size(level));
    Image::create_from_data(
        width,
        height,
        false,
        image.get_format(),
        &image.get_data().as_slice().get(from..to)?.into(),
    )
}

/// Some of the blocks of a very large compressed image; `None` for any other.
fn thinned(image: &Gd<Image>) -> Option<Gd<Image>> {
    let [columns, rows] =
        [image.get_width(), image.get_height()].map(|side| (side as usize).div_ceil(4));
    let (step, data) =
        (columns.max(rows).div_ceil(MAX_DECOMPRESSED as usize / 4), image.get_data());
    let block = data.len() / (columns * rows);
    if step < 2 || !image.is_compressed() || image.has_mipmaps() || ![8, 16].contains(&block) {
        return None;
    }
    let lines = data.as_slice().chunks(columns * block).step_by(step);
    let kept: Vec<u8> =
        lines.flat_map(|line| line.chunks(block).step_by(step).flatten()).copied().collect();
    let [width, height] = [columns, rows].map(|blocks| 4 * blocks.div_ceil(step) as i32);
    Image::create_from_data(width, height, false, image.get_format(), &kept.into())
}
