//! Small copies of albedo textures, read back from the GPU once and again when they change.

use std::cell::RefCell;
use std::sync::Arc;

use godot::classes::base_material_3d::TextureParam;
use godot::classes::image::{Format, Interpolation};
use godot::classes::{BaseMaterial3D, Image, Material, Texture2D};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use timeworn_core::model::Thumbnail;

use crate::engine::Edits;

struct Watched {
    edits: Edits,
    /// The count of edits when it was read, and what was read.
    read: Option<(u32, Option<Arc<Thumbnail>>)>,
}

thread_local! {
    static WATCHED: RefCell<FxHashMap<InstanceId, Watched>> = RefCell::default();
}

pub fn thumbnail(texture: &Gd<Texture2D>) -> Option<Arc<Thumbnail>> {
    WATCHED.with_borrow_mut(|all| {
        if all.len() == all.capacity() {
            all.retain(|id, _| id.lookup_validity());
        }
        let watched = all
            .entry(texture.instance_id())
            .or_insert_with(|| Watched { edits: Edits::of(texture), read: None });
        let edits = watched.edits.count();
        watched.read.take_if(|(then, _)| *then != edits);
        watched.read.get_or_insert_with(|| (edits, read_thumbnail(texture).map(Arc::new))).1.clone()
    })
}

/// How often the material's albedo texture has changed since it was first read.
pub fn edits_to_albedo(material: Option<&Gd<Material>>) -> u32 {
    let edits = || {
        let texture = material?
            .clone()
            .try_cast::<BaseMaterial3D>()
            .ok()?
            .get_texture(TextureParam::ALBEDO)?;
        WATCHED.with_borrow(|all| Some(all.get(&texture.instance_id())?.edits.count()))
    };
    edits().unwrap_or(0)
}

pub fn shut_down() {
    WATCHED.take();
}

/// An uncompressed copy without mipmaps, since some textures hand out the image that they keep.
pub fn plain_image(image: &Gd<Image>) -> Option<Gd<Image>> {
    let mut image = (!image.is_empty()).then(|| image.duplicate_resource())?;
    image.clear_mipmaps();
    (!image.is_compressed() || image.decompress() == godot::global::Error::OK).then_some(image)
}

fn read_thumbnail(texture: &Gd<Texture2D>) -> Option<Thumbnail> {
    // These have no picture until some frames later, so reading them would make the bake a race.
    if texture.is_class("NoiseTexture2D") || texture.is_class("ViewportTexture") {
        return None;
    }
    let mut image = plain_image(&texture.get_image()?)?;
    let [width, height] =
        [image.get_width(), image.get_height()].map(|side| side.min(Thumbnail::SIDE as i32));
    image.resize_ex(width, height).interpolation(Interpolation::NEAREST).done();
    image.convert(Format::RGB8);
    Thumbnail::new(width as usize, image.get_data().as_slice())
}
