//! A bounded copy of a texture, read at any size.

use std::hash::{Hash, Hasher};
use std::sync::OnceLock;

use glam::{UVec2, Vec2, Vec4};

use crate::math::unpacked;

/// RGBA bytes. It repeats.
#[derive(Debug)]
pub struct Texture {
    full: Level,
    /// Each half the size of the one before. Only a bake needs them.
    smaller: OnceLock<Vec<Level>>,
    key: u64,
}

#[derive(Debug)]
struct Level {
    size: UVec2,
    pixels: Vec<[u8; 4]>,
}

impl Texture {
    /// The longest side worth keeping, in pixels: one atlas must still show a house's bricks.
    pub const MAX_SIDE: usize = 1024;

    /// From rows of RGBA bytes; `None` if they don't make whole rows.
    pub fn new(width: usize, rgba: &[u8]) -> Option<Texture> {
        let (pixels, rest) = rgba.as_chunks();
        rest.is_empty().then(|| Texture::of_pixels(width, pixels.to_vec()))?
    }

    /// The same from RGB bytes.
    pub fn opaque(width: usize, rgb: &[u8]) -> Option<Texture> {
        let (pixels, rest) = rgb.as_chunks();
        let pixels = pixels.iter().map(|&[red, green, blue]| [red, green, blue, u8::MAX]);
        rest.is_empty().then(|| Texture::of_pixels(width, pixels.collect()))?
    }

    /// Each pixel is the mean of four.
    pub fn halved(&self) -> Option<Texture> {
        let Level { size, pixels } = self.full.halved()?;
        Texture::of_pixels(size.x as usize, pixels)
    }

    fn of_pixels(width: usize, pixels: Vec<[u8; 4]>) -> Option<Texture> {
        let is_whole = width > 0 && !pixels.is_empty() && pixels.len().is_multiple_of(width);
        is_whole.then(|| Texture {
            key: xxhash_rust::xxh3::xxh3_64_with_seed(pixels.as_flattened(), width as u64),
            full: Level { size: UVec2::new(width as u32, (pixels.len() / width) as u32), pixels },
            smaller: OnceLock::new(),
        })
    }

    /// One white pixel that hashes as a texture with this key does.
    pub fn blank(key: u64) -> Texture {
        let full = Level { size: UVec2::ONE, pixels: vec![[255; 4]] };
        Texture { full, smaller: OnceLock::new(), key }
    }

    pub fn key(&self) -> u64 {
        self.key
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        self.full.pixels.as_flattened()
    }

    pub fn size(&self) -> UVec2 {
        self.full.size
    }

    /// The mean of a square of about `texels` a side round `uv`, from 0 to 1.
    #[inline]
    pub fn read(&self, uv: Vec2, texels: f32) -> Vec4 {
        let Some(halvings) = ((texels * 0.7) as u32).checked_ilog2() else {
            return self.full.read(uv);
        };
        let smaller = self
            .smaller
            .get_or_init(|| std::iter::successors(self.full.halved(), Level::halved).collect());
        smaller.get(halvings as usize).or(smaller.last()).unwrap_or(&self.full).read(uv)
    }

    /// The pixel at `uv`, unmixed with its neighbors, so that a palette keeps its colors.
    pub(crate) fn pixel(&self, uv: Vec2) -> [u8; 4] {
        let at = (repeated(uv) * self.size().as_vec2()).as_uvec2().min(self.size() - 1);
        self.full.pixels[(at.y * self.size().x + at.x) as usize]
    }
}

impl Hash for Texture {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.key.hash(hasher);
    }
}

impl Level {
    #[inline]
    fn at(&self, x: u32, y: u32) -> Vec4 {
        unpacked(self.pixels[(y * self.size.x + x) as usize])
    }

    #[inline]
    fn read(&self, uv: Vec2) -> Vec4 {
        let at = repeated(uv) * self.size.as_vec2() + 0.5;
        let after = at.as_uvec2().min(self.size);
        let share = at - after.as_vec2();
        let before = UVec2::select(after.cmpeq(UVec2::ZERO), self.size, after) - 1;
        let after = UVec2::select(after.cmpeq(self.size), UVec2::ZERO, after);
        let row = |y: u32| self.at(before.x, y).lerp(self.at(after.x, y), share.x);
        row(before.y).lerp(row(after.y), share.y) * (1.0 / 255.0)
    }

    fn halved(&self) -> Option<Level> {
        let size = (self.size / 2).max(UVec2::ONE);
        let mut pixels = Vec::with_capacity(size.element_product() as usize);
        let row = |y: u32| {
            let start = (y.min(self.size.y - 1) * self.size.x) as usize;
            &self.pixels[start..start + self.size.x as usize]
        };
        for y in 0..size.y {
            let (upper, lower) = (row(2 * y), row(2 * y + 1));
            pixels.extend((0..size.x as usize).map(|x| {
                let next = (2 * x + 1).min(upper.len() - 1);
                let four = [upper[2 * x], upper[next], lower[2 * x], lower[next]];
                // Every second byte of a word has room for the sum.
                let mean = |shift: u32| {
                    let bytes = four.map(|pixel| u32::from_le_bytes(pixel) >> shift & 0x00ff_00ff);
                    ((bytes.iter().sum::<u32>() + 0x0002_0002) >> 2 & 0x00ff_00ff) << shift
                };
                (mean(0) | mean(8)).to_le_bytes()
            }));
        }
        (size != self.size).then_some(Level { size, pixels })
    }
}

/// From 0 to 1, whatever `uv` is. `floor` is a library call on plain x86-64.
#[inline]
pub(crate) fn repeated(uv: Vec2) -> Vec2 {
    let rest = uv - uv.as_ivec2().as_vec2();
    let rest = Vec2::select(rest.cmplt(Vec2::ZERO), rest + 1.0, rest);
    Vec2::select(rest.cmpge(Vec2::ZERO) & rest.cmple(Vec2::ONE), rest, Vec2::ZERO)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_repeats_and_averages_at_any_size() {
        let stripes = Texture::new(2, &[0, 0, 0, 255, 255, 255, 255, 255]).unwrap();
        let red = |u: f32, texels: f32| stripes.read(Vec2::new(u, 0.3), texels).x;
        assert_eq!([red(0.25, 1.0), red(-7.25, 1.0), red(0.0, 1.0)], [0.0, 1.0, 0.5]);
        assert!((red(0.25, 1e9) - 0.5).abs() < 0.01);
        for u in [f32::NAN, f32::INFINITY, 1e30, -1e30] {
            assert!(red(u, u).is_finite());
        }
        let dot = Texture::new(1, &[255; 4]).unwrap();
        assert_eq!(dot.read(Vec2::ONE, 50.0), Vec4::ONE);
        assert!(Texture::new(2, &[0; 12]).is_none());
    }
}
