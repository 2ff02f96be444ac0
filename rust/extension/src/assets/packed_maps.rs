//! A material's textures as the layers of one array, for a renderer that has too few samplers.

use std::hash::BuildHasher;

use godot::classes::image::{Format, Interpolation};
use godot::classes::object::ConnectFlags;
use godot::classes::{Image, Texture2D, Texture2DArray};
use godot::prelude::*;
use rustc_hash::FxBuildHasher;
use rustc_hash::FxHashSet;

use super::cache::{self, Asset};
use crate::scene::plain_image;

/// The layers have one size, and are not compressed.
const MAX_SIDE: i32 = 2048;

struct PackedMaps(Gd<Texture2DArray>);

impl Asset for PackedMaps {
    fn kept() -> usize {
        16
    }
}

/// `None` if a texture has no picture. `is_smooth` is false if they are drawn with sharp pixels.
pub fn packed_maps(textures: &[Gd<Texture2D>], is_smooth: bool) -> Option<Gd<Texture2DArray>> {
    let key = (u128::from(is_smooth), FxBuildHasher.hash_one(textures));
    if let Some(known) = cache::get::<PackedMaps>(key) {
        return Some(known.0.clone());
    }
    let (mut array, own) = (Texture2DArray::new_gd(), textures.to_vec());
    fill(&mut array, textures, is_smooth)?;
    let id = array.instance_id();
    // It ends with the array.
    let again = array.linked_callable("timeworn_repack", move |_| {
        _ = Gd::try_from_instance_id(id).map(|mut array| fill(&mut array, &own, is_smooth));
    });
    for texture in textures.iter().collect::<FxHashSet<_>>() {
        texture.clone().call("connect", vslice!["changed", again, ConnectFlags::DEFERRED]);
    }
    Some(cache::add(key, PackedMaps(array)).0.clone())
}

fn fill(array: &mut Gd<Texture2DArray>, textures: &[Gd<Texture2D>], is_smooth: bool) -> Option<()> {
    let given: Vec<_> =
        textures.iter().map(|texture| texture.get_image()).collect::<Option<_>>()?;
    let size = given.iter().map(|image| image.get_size()).reduce(Vector2i::coord_max)?;
    let has_mipmaps = given.iter().any(|image| image.has_mipmaps());
    let layer = |image: &Gd<Image>| {
        let mut image = plain_image(image)?;
        let way = if is_smooth { Interpolation::BILINEAR } else { Interpolation::NEAREST };
        image.convert(Format::RGBA8);
        image.resize_ex(size.x.min(MAX_SIDE), size.y.min(MAX_SIDE)).interpolation(way).done();
        has_mipmaps.then(|| image.generate_mipmaps());
        Some(image)
    };
    array.create_from_images(&given.iter().map(layer).collect::<Option<Array<_>>>()?);
    Some(())
}
