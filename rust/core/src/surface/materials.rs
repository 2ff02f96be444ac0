//! The model's distinct materials, and which of them are pictures rather than flat colors.

use std::collections::BTreeMap;
use std::hash::BuildHasher;

use glam::{Vec2, Vec3};

use super::paint::{Paint, Sheen};
use crate::mesh::Shape;
use crate::model::{Material, Texture};

/// A material is judged at about this many of its triangles.
const SAMPLED: usize = 400;
/// A texture is a palette if this share of the area lies in triangles of one color or one gradient.
const PALETTE_SHARE: f32 = 0.8;
/// The most that a gradient bends, in levels of 255 over one step.
const GRADIENT_BEND: i32 = 7;
const STEPS: usize = 16;
/// In a model with less than this share of pictures, flat colors are told apart by simple rules.
const TEXTURED_SHARE: f32 = 0.3;
const METALLIC: f32 = 0.7;
/// glTF leaves `metallic` at 1 where nothing set it. That shows as this share of a model being rough metal.
const UNSET_SHARE: f32 = 0.6;
const UNSET_GLOSS: f32 = 0.08;

/// Materials with the same content count as one, since each kit piece brings its own copies.
pub struct Materials<'a> {
    pub all: Vec<UsedMaterial<'a>>,
    pub of_triangle: Vec<u32>,
    trusts_metallic: bool,
}

pub struct UsedMaterial<'a> {
    pub material: &'a Material,
    pub triangles: Vec<usize>,
    /// It has no texture, or one that is only a palette of colors.
    pub is_flat: bool,
    /// Whether the classifier decides it.
    pub is_classified: bool,
}

impl<'a> Materials<'a> {
    pub fn new(shape: &Shape<'a>) -> Materials<'a> {
        let soup = &shape.soup;
        let (mut all, mut numbers) = (Vec::<UsedMaterial>::new(), BTreeMap::new());
        let mut of_triangle = Vec::with_capacity(soup.triangles.len());
        for surface in soup.triangles.chunk_by(|a, b| (a.piece, a.surface) == (b.piece, b.surface))
        {
            let material = soup.material(&surface[0]);
            let key = xxhash_rust::xxh3::Xxh3DefaultBuilder.hash_one(material);
            let number = *numbers.entry(key).or_insert_with(|| {
                let triangles = Vec::new();
                all.push(UsedMaterial { material, triangles, is_flat: true, is_classified: false });
                all.len() - 1
            });
            all[number].triangles.extend(of_triangle.len()..of_triangle.len() + surface.len());
            of_triangle.extend(surface.iter().map(|_| number as u32));
        }
        let (mut total, mut textured, mut rough_metal) = (0.0, 0.0, 0.0);
        for used in &mut all {
            let shown = |&at: &usize| soup.triangles[at].area * (0.02 + shape.openness[at]);
            let area: f32 = used.triangles.iter().map(shown).sum();
            used.is_flat = used.material.normal_map.is_none()
                && used.share(shape, is_one_color) >= PALETTE_SHARE;
            total += area;
            textured += if used.is_flat { 0.0 } else { area };
            rough_metal += area
                * used.share(shape, |paint| {
                    let sheen = paint.sheen(Vec3::splat(1.0 / 3.0), 0.1);
                    sheen.metallic >= METALLIC && sheen.gloss < UNSET_GLOSS
                });
        }
        for used in &mut all {
            used.is_classified = !used.is_flat || textured > TEXTURED_SHARE * total;
        }
        Materials { all, of_triangle, trusts_metallic: rough_metal < UNSET_SHARE * total }
    }

    pub fn of(&self, triangle: usize) -> &UsedMaterial<'a> {
        &self.all[self.of_triangle[triangle] as usize]
    }

    /// Whether a surface with this `metallic` is surely metal.
    pub fn is_metal(&self, metallic: f32) -> bool {
        self.trusts_metallic && metallic >= METALLIC
    }

    /// The same for a picture, whose author would have set its roughness too.
    pub fn is_metal_picture(&self, sheen: Sheen) -> bool {
        self.is_metal(sheen.metallic) && sheen.gloss >= UNSET_GLOSS
    }
}

impl UsedMaterial<'_> {
    /// The share of its area for which `wanted` holds, at triangles picked by their area.
    fn share(&self, shape: &Shape, wanted: impl Fn(&Paint) -> bool) -> f32 {
        let triangles = || self.triangles.iter().map(|&at| &shape.soup.triangles[at]);
        let step =
            triangles().map(|triangle| f64::from(triangle.area)).sum::<f64>() / SAMPLED as f64;
        let (mut passed, mut picked, mut found) = (0.5 * step, 0, 0);
        for triangle in triangles() {
            passed += f64::from(triangle.area);
            let picks = (passed / step) as usize - picked;
            picked += picks;
            found +=
                if picks > 0 && wanted(&Paint::new(&shape.soup, triangle)) { picks } else { 0 };
        }
        found as f32 / picked.max(1) as f32
    }
}

/// Whether the triangle shows one color or one gradient, on three lines across it.
fn is_one_color(paint: &Paint) -> bool {
    let Some(texture) = &paint.material.texture else { return true };
    let near_corners = [[0.8, 0.1, 0.1], [0.1, 0.8, 0.1], [0.1, 0.1, 0.8]].map(Vec3::from);
    near_corners.into_iter().all(|from| {
        let across = (Vec3::ONE - from) / 2.0;
        is_gradient(texture, paint.uv(from), paint.uv(across))
    })
}

fn is_gradient(texture: &Texture, from: Vec2, to: Vec2) -> bool {
    let line: [[u8; 4]; STEPS] =
        std::array::from_fn(|step| texture.pixel(from.lerp(to, step as f32 / (STEPS - 1) as f32)));
    (0..3).all(|channel| {
        let levels = line.map(|pixel| i32::from(pixel[channel]));
        let bends = levels.windows(3).map(|three| (three[0] + three[2] - 2 * three[1]).abs());
        // A gradient only rises or only falls.
        let travel: i32 = levels.windows(2).map(|two| (two[1] - two[0]).abs()).sum();
        bends.max().unwrap_or(0) <= GRADIENT_BEND
            && travel - (levels[STEPS - 1] - levels[0]).abs() <= 2 * GRADIENT_BEND
    })
}
