//! Small copies of albedo textures, read back from the GPU once and again when they change.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use godot::classes::base_material_3d::TextureParam;
use godot::classes::image::{Format, Interpolation};
use godot::classes::{BaseMaterial3D, Image, Material, Texture2D};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use timeworn_core::model::Thumbnail;

use crate::engine::Connection;

struct Watched {
    edits: Arc<AtomicU32>,
    /// The count of edits when it was read, and what was read.
    read: Option<(u32, Option<Arc<Thumbnail>>)>,
    _on_changed: Connection,
}

thread_local! {
    static WATCHED: RefCell<FxHashMap<InstanceId, Watched>> = RefCell::default();
}

pub fn thumbnail(texture: &Gd<Texture2D>) -> Option<Arc<Thumbnail>> {
    WATCHED.with_borrow_mut(|all| {
        if all.len() == all.capacity() {
            all.retain(|id, _| id.lookup_validity());
        }
        let watched = all.entry(texture.instance_id()).or_insert_with(|| {
            let edits = Arc::new(AtomicU32::new(0));
            let count = edits.clone();
            let _on_changed = Connection::new(texture, "changed", move || {
                count.fetch_add(1, Ordering::Relaxed);
            });
            Watched { edits, read: None, _on_changed }
        });
        let edits = watched.edits.load(Ordering::Relaxed);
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
        WATCHED
            .with_borrow(|all| Some(all.get(&texture.instance_id())?.edits.load(Ordering::Relaxed)))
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
