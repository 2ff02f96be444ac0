//! The facts about a material that hint at what it is.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use glam::{Vec2, Vec3};

use super::hash_floats;
use crate::surface::Kind;

/// Colors are sRGB, 0 to 1.
#[derive(Clone, Debug)]
pub struct Material {
    pub name: String,
    /// What the names of the material and of its texture say that it is.
    pub named_kind: Option<Kind>,
    pub color: Vec3,
    pub texture: Option<Arc<Thumbnail>>,
    pub uv_scale: Vec2,
    pub uv_offset: Vec2,
    pub shows_vertex_colors: bool,
    pub metallic: f32,
    pub see_through: bool,
    pub double_sided: bool,
    /// The user's corrections; the first that matches wins.
    pub rules: Vec<Rule>,
}

/// Says what a material is, or what one of its colors is.
#[derive(Clone, Copy, Debug)]
pub struct Rule {
    pub kind: Kind,
    pub color: Option<Vec3>,
    /// The most that any channel may differ from `color`.
    pub tolerance: f32,
}

/// A small copy of a texture, sampled without filtering so that a palette keeps its colors.
#[derive(Debug)]
pub struct Thumbnail {
    width: usize,
    pixels: Vec<[u8; 3]>,
    key: u64,
}

impl Default for Material {
    fn default() -> Self {
        Material {
            name: String::new(),
            named_kind: None,
            color: Vec3::ONE,
            texture: None,
            uv_scale: Vec2::ONE,
            uv_offset: Vec2::ZERO,
            shows_vertex_colors: false,
            metallic: 0.0,
            see_through: false,
            double_sided: false,
            rules: Vec::new(),
        }
    }
}

impl Hash for Material {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (&self.name, self.named_kind, self.texture.as_ref().map(|texture| texture.key))
            .hash(hasher);
        (self.shows_vertex_colors, self.see_through, self.double_sided).hash(hasher);
        hash_floats(self.color.extend(self.metallic).to_array(), hasher);
        hash_floats([self.uv_scale, self.uv_offset].iter().flat_map(Vec2::to_array), hasher);
        self.rules.hash(hasher);
    }
}

impl Hash for Rule {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.kind, self.color.is_some()).hash(hasher);
        hash_floats(self.color.unwrap_or_default().extend(self.tolerance).to_array(), hasher);
    }
}

impl Thumbnail {
    /// The longest side worth keeping, in pixels.
    pub const SIDE: usize = 128;

    /// From rows of RGB bytes; `None` if they don't make whole rows.
    pub fn new(width: usize, rgb: &[u8]) -> Option<Thumbnail> {
        let whole = width > 0 && !rgb.is_empty() && rgb.len().is_multiple_of(width * 3);
        whole.then(|| Thumbnail {
            width,
            pixels: rgb.as_chunks().0.to_vec(),
            key: xxhash_rust::xxh3::xxh3_64_with_seed(rgb, width as u64),
        })
    }

    pub(crate) fn width(&self) -> usize {
        self.width
    }

    pub(crate) fn pixels(&self) -> &[[u8; 3]] {
        &self.pixels
    }

    /// The index of the pixel at `uv`, repeating.
    pub(crate) fn index_at(&self, uv: Vec2) -> usize {
        let step =
            |at: f32, count: usize| (((at - at.floor()) * count as f32) as usize).min(count - 1);
        step(uv.y, self.pixels.len() / self.width) * self.width + step(uv.x, self.width)
    }

    pub(crate) fn color(&self, index: usize) -> Vec3 {
        Vec3::from(self.pixels[index].map(f32::from)) / 255.0
    }
}
