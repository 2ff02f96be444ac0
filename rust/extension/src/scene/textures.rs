//! Bounded copies of a material's textures, read back from the GPU.
//!
//! Only a running bake needs their pixels. Each texture's key is kept, so that a copy of a baked
//! model is recognized without reading anything again. An exported game takes the key that the
//! export recorded, and a server the pixels too.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::sync::{Arc, Weak};

use godot::classes::image::{Format, Interpolation};
use godot::classes::{Image, Texture2D};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use timeworn_core::model::Texture;
use timeworn_core::store::{Files, Stored, TextureRecord};

use crate::engine::{Edits, addon};
use crate::jobs::{Handed, Job, Pace, Pool, Work};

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
    record: Option<TextureRecord>,
    /// The count of edits when it was read, and what was read; `None` if it has no picture.
    read: Option<(u32, Option<TextureCopy>)>,
    /// The same for a reading that a worker is making.
    job: Option<(u32, Job<Option<Arc<Texture>>>)>,
}

struct TextureCopy {
    key: Arc<Texture>,
    pixels: Weak<Texture>,
}

#[derive(Default)]
struct ReadTextures {
    /// By the texture, and the side that it is read at.
    watched: FxHashMap<(InstanceId, usize), ReadTexture>,
    recent: VecDeque<Arc<Texture>>,
}

thread_local! {
    static TEXTURES: RefCell<ReadTextures> = RefCell::default();
}

/// At most `side` pixels each way. `None` if it has no picture.
pub fn copy_of(texture: &Gd<Texture2D>, side: usize, detail: Detail) -> Option<Arc<Texture>> {
    read_in_steps(texture, side, detail, Pace::Block).flatten()
}

/// The same, but `None` until a worker has scaled it down, if the work is spread.
pub fn read_in_steps(
    texture: &Gd<Texture2D>,
    side: usize,
    detail: Detail,
    pace: Pace,
) -> Option<Option<Arc<Texture>>> {
    TEXTURES.with_borrow_mut(|ReadTextures { watched: all, recent }| {
        if all.len() == all.capacity() {
            all.retain(|(id, _), _| id.lookup_validity());
        }
        let new = || ReadTexture::new(texture, side);
        let watched = all.entry((texture.instance_id(), side)).or_insert_with(new);
        let edits = watched.edits.count();
        watched.record.take_if(|_| edits > 0);
        match watched.read.as_ref().filter(|(then, _)| *then == edits) {
            Some((_, None)) => return Some(None),
            Some((_, Some(copy))) if detail == Detail::Keys => return Some(Some(copy.key.clone())),
            Some((_, Some(copy))) if copy.pixels.strong_count() > 0 => {
                return Some(copy.pixels.upgrade());
            }
            _ => {}
        }
        let pixels = watched.pixels(texture, side as i32, pace)?;
        let copy = pixels.as_ref().map(|pixels| TextureCopy {
            key: Arc::new(
                watched
                    .record
                    .as_ref()
                    .map_or(Texture::blank(pixels.key()), TextureRecord::stand_in),
            ),
            pixels: Arc::downgrade(pixels),
        });
        watched.read = Some((edits, copy));
        recent.extend(pixels.clone());
        while recent.iter().map(|kept| kept.size().element_product()).sum::<u32>() > KEPT_PIXELS {
            recent.pop_front();
        }
        match (detail, &watched.read) {
            (Detail::Keys, Some((_, Some(copy)))) => Some(Some(copy.key.clone())),
            _ => Some(pixels),
        }
    })
}

impl ReadTexture {
    fn new(texture: &Gd<Texture2D>, side: usize) -> ReadTexture {
        let record = record_name(texture, side)
            .and_then(|name| TextureRecord::decode(&name, &addon::packed_file(&name)?));
        let copy = |record: &TextureRecord| {
            (0, Some(TextureCopy { key: record.stand_in().into(), pixels: Weak::new() }))
        };
        ReadTexture {
            edits: Edits::of(texture),
            read: record.as_ref().map(copy),
            record,
            job: None,
        }
    }

    fn pixels(
        &mut self,
        texture: &Gd<Texture2D>,
        side: i32,
        pace: Pace,
    ) -> Option<Option<Arc<Texture>>> {
        if let Some(pixels) = self.record.as_ref().and_then(TextureRecord::pixels) {
            return Some(Some(pixels.into()));
        }
        let edits = self.edits.count();
        self.job.take_if(|(then, job)| *then != edits || pace != Pace::Spread && job.is_running());
        if self.job.is_none() {
            let image = pace
                .may_step()
                .then(|| (!is_late(texture)).then(|| texture.get_image()).flatten())?;
            let Some(image) = image.filter(|image| !image.is_empty()) else { return Some(None) };
            if pace != Pace::Spread {
                return Some(scaled_down(&image, side));
            }
            // SAFETY: a texture hands out a copy of its image, or one that it never changes.
            let image = unsafe { Handed::new(image) };
            self.job =
                Some((edits, Job::start(Pool::Engine, move || Ok(scaled_down(image.get(), side)))));
        }
        let (_, job) = self.job.take_if(|(_, job)| !job.is_running())?;
        Some(job.get()?.ok().cloned().flatten())
    }
}

/// These have no picture until some frames later, so reading them would make the bake a race.
pub fn is_late(texture: &Gd<Texture2D>) -> bool {
    texture.is_class("NoiseTexture2D") || texture.is_class("ViewportTexture")
}

/// How often it has changed since it was first read.
pub fn edits_to(texture: &Gd<Texture2D>, side: usize) -> u32 {
    TEXTURES.with_borrow(|all| {
        all.watched.get(&(texture.instance_id(), side)).map_or(0, |watched| watched.edits.count())
    })
}

/// Whether a server's export has left out its picture, and recorded none.
pub fn is_stripped(texture: &Gd<Texture2D>, side: usize) -> bool {
    texture.is_class("PlaceholderTexture2D") && copy_of(texture, side, Detail::Keys).is_none()
}

/// For an export: the files that describe each texture that has been read.
pub fn records(with_pixels: bool) -> Files {
    let read = TEXTURES.with_borrow(|all| Vec::from_iter(all.watched.keys().copied()));
    let record = |(id, side)| {
        let texture = Gd::try_from_instance_id(id).ok()?;
        let detail = if with_pixels { Detail::Pixels } else { Detail::Keys };
        let (name, copy) = (record_name(&texture, side)?, copy_of(&texture, side, detail)?);
        Some((name.clone(), TextureRecord::of(&copy, with_pixels).encode(&name)?))
    };
    read.into_iter().filter_map(record).collect()
}

/// `None` for one that a script may have changed, or that has no file. Those are the same everywhere.
fn record_name(texture: &Gd<Texture2D>, side: usize) -> Option<String> {
    let path = texture.get_path().to_string();
    let is_fixed = !path.contains("::") || texture.is_class("PortableCompressedTexture2D");
    (!path.is_empty() && is_fixed).then(|| TextureRecord::file_name((path, side)))
}

pub fn forget_all() {
    TEXTURES.take();
}

/// An uncompressed copy without mipmaps, since some textures hand out the image that they keep.
pub fn plain_image(image: &Gd<Image>) -> Option<Gd<Image>> {
    let mut image = (!image.is_empty()).then(|| image.duplicate_resource())?;
    image.clear_mipmaps();
    (!image.is_compressed() || image.decompress() == godot::global::Error::OK).then_some(image)
}

fn scaled_down(given: &Gd<Image>, side: i32) -> Option<Arc<Texture>> {
    let smaller = mipmap(given, side).or_else(|| thinned(given));
    let mut image = plain_image(smaller.as_ref().unwrap_or(given))?;
    let shrink = |image: &mut Gd<Image>, most: i32, way: Interpolation| {
        let [width, height] = [image.get_width(), image.get_height()].map(|own| own.min(most));
        if Vector2i::new(width, height) != image.get_size() {
            image.resize_ex(width, height).interpolation(way).done();
        }
    };
    // Nearest first, since averaging would read every pixel.
    shrink(&mut image, 2 * side, Interpolation::NEAREST);
    // The engine takes several times as long to halve an image, or to give it an alpha.
    let is_double = image.get_size() == Vector2i::splat(2 * side);
    shrink(&mut image, if is_double { 2 * side } else { side }, Interpolation::BILINEAR);
    let is_opaque = image.get_format() == Format::RGB8;
    image.convert(if is_opaque { Format::RGB8 } else { Format::RGBA8 });
    let read = if is_opaque { Texture::opaque } else { Texture::new };
    let texture = read(image.get_width() as usize, image.get_data().as_slice())?;
    if is_double { texture.halved() } else { Some(texture) }.map(Arc::new)
}

/// Its first mipmap that is no larger than `side`; `None` if that is the image itself, or it has none.
fn mipmap(image: &Gd<Image>, side: i32) -> Option<Gd<Image>> {
    let size =
        |level: i32| [image.get_width(), image.get_height()].map(|own| (own >> level).max(1));
    let level =
        (0..image.get_mipmap_count()).find(|&level| size(level).iter().all(|&own| own <= side));
    let level = level.filter(|&level| level > 0)?;
    let ([from, to], [width, height]) =
        ([level, level + 1].map(|own| image.get_mipmap_offset(own) as usize), size(level));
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
