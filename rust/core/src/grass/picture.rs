//! An image that is read between its pixels.

use std::hash::Hash;

use glam::{IVec2, Vec2, Vec3};

pub struct GroundPicture<T> {
    size: IVec2,
    pixels: Vec<T>,
    key: u64,
}

pub type Colors = GroundPicture<[u8; 3]>;

impl<T: bytemuck::Pod> GroundPicture<T> {
    /// From rows of bytes; `None` if they don't make whole rows.
    pub fn new(width: usize, bytes: &[u8]) -> Option<GroundPicture<T>> {
        let row = width * size_of::<T>();
        (!bytes.is_empty() && bytes.len().is_multiple_of(row)).then(|| GroundPicture {
            size: IVec2::new(width as i32, (bytes.len() / row) as i32),
            pixels: bytes.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned).collect(),
            key: xxhash_rust::xxh3::xxh3_64_with_seed(bytes, width as u64),
        })
    }

    pub(super) fn size(&self) -> IVec2 {
        self.size
    }

    pub(super) fn pixels(&self) -> &[T] {
        &self.pixels
    }

    /// The four pixels round a place, row by row, and how far it is from the first to the last. Whole
    /// numbers are the pixels' middles.
    pub(super) fn round(&self, at: Vec2, wrap: impl Fn(IVec2) -> IVec2) -> ([T; 4], Vec2) {
        let first = at.floor();
        let pixel = |step: IVec2| {
            let at = wrap(first.as_ivec2().saturating_add(step));
            self.pixels[(at.y * self.size.x + at.x) as usize]
        };
        ([IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(pixel), at - first)
    }

    pub(super) fn inside(&self, pixel: IVec2) -> IVec2 {
        pixel.clamp(IVec2::ZERO, self.size - 1)
    }
}

impl Colors {
    pub(super) fn clamped(&self, uv: Vec2) -> Vec3 {
        self.color(uv, |pixel| self.inside(pixel))
    }

    pub(super) fn repeated(&self, uv: Vec2) -> Vec3 {
        self.color(uv, |pixel| pixel.rem_euclid(self.size))
    }

    fn color(&self, uv: Vec2, wrap: impl Fn(IVec2) -> IVec2) -> Vec3 {
        let (pixels, along) = self.round(uv * self.size.as_vec2() - 0.5, wrap);
        let [a, b, c, d] = pixels.map(|pixel| Vec3::from(pixel.map(f32::from)));
        a.lerp(b, along.x).lerp(c.lerp(d, along.x), along.y) / 255.0
    }
}

impl<T> Hash for GroundPicture<T> {
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        self.key.hash(hasher);
    }
}
