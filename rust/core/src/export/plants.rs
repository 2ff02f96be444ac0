//! Plants have too many leaves to give each its own texels, so leaves of one shape and about one color share a tile.
//!
//! The readout is drawn with one color for each cell of the leaf picture, and gives what the shader makes of that:
//! young, dry, dead or snowed on. Vertex colors won't do, since Godot's Compatibility renderer draws glTF's too dark.

use std::collections::BTreeMap;

use glam::{IVec3, UVec2, Vec2, Vec3, Vec4};
use rustc_hash::FxHashMap;

use super::{Face, PlainMesh};
use crate::math::{to_byte, to_linear, to_srgb};
use crate::vine::picture::COLUMNS;

/// The exported picture has this many tiles each way, of this many pixels.
const TILES: u32 = 16;
const TILE: u32 = 64;
/// The alpha of the cells' colors, by which a leaf is told from wood.
const LEAF_ALPHA: f32 = 0.6;
/// Colors within this much sRGB are one at first. That grows by the second until the tiles are enough.
const COLOR_STEP: [f32; 2] = [0.02, 1.15];

/// glTF has no light that shines through a leaf, so leaves are this much lighter.
const TRANSLUCENCE: Vec3 = Vec3::new(1.13, 1.16, 1.06);

/// The leaf picture, with a tile's pixels to each cell.
pub struct LeafPicture {
    /// Linear, with the alpha.
    pixels: Vec<Vec4>,
    /// In cells.
    size: UVec2,
}

/// A card or a stretch of stem: its cell, if it is no wood, and the sums of the colors at its tip and at its base.
#[derive(Clone, Copy, Default)]
struct Sample {
    cell: Option<[u32; 2]>,
    ends: [Vec4; 2],
}

impl LeafPicture {
    pub const WIDTH: usize = COLUMNS * TILE as usize;
    pub const EXPORTED_WIDTH: usize = (TILES * TILE) as usize;

    /// Its sides are whole tiles, and it is [`Self::WIDTH`] wide.
    pub fn new(pixels: &[[u8; 4]]) -> LeafPicture {
        let linear = |&own: &[u8; 4]| {
            let own = Vec4::from(own.map(f32::from)) / 255.0;
            own.truncate().map(to_linear).extend(own.w)
        };
        let rows = pixels.len() / Self::WIDTH / TILE as usize;
        LeafPicture {
            pixels: pixels.iter().map(linear).collect(),
            size: UVec2::new(COLUMNS as u32, rows as u32),
        }
    }

    /// What to draw the readout with: each cell in its mean color.
    pub fn flat(&self) -> Vec<[u8; 4]> {
        let means = Vec::from_iter(
            (0..self.size.element_product())
                .map(|at| self.mean([at % self.size.x, at / self.size.x])),
        );
        let cell = |at: usize| {
            at / Self::WIDTH / TILE as usize * COLUMNS + at % Self::WIDTH / TILE as usize
        };
        (0..self.pixels.len()).map(|at| bytes(means[cell(at)], LEAF_ALPHA)).collect()
    }

    /// The plants' mesh, and its picture.
    pub fn export(&self, faces: &[Face]) -> (PlainMesh, Vec<[u8; 4]>) {
        // Both triangles of a quad have its first vertex.
        let quad = |face: &Face| face.vertices.into_iter().min();
        let mut quads = BTreeMap::<_, Sample>::new();
        for face in faces {
            let middle = face.corners.iter().map(|own| own.uv).sum::<Vec2>() / 3.0;
            let cell = (middle * self.size.as_vec2()).as_uvec2().min(self.size - 1);
            let sample = quads.entry(quad(face)).or_default();
            sample.cell = (face.corners[0].alpha < LEAF_ALPHA.midpoint(1.0)).then_some(cell.into());
            for own in face.corners {
                sample.ends[usize::from(own.uv.y > middle.y)] += own.color.extend(1.0);
            }
        }
        let (mut step, mut tiles) = (COLOR_STEP[0] / COLOR_STEP[1], BTreeMap::<_, Sample>::new());
        while tiles.is_empty() && !quads.is_empty() || tiles.len() > (TILES * TILES) as usize {
            (step, tiles) = (step * COLOR_STEP[1], BTreeMap::new());
            for own in quads.values() {
                let tile = tiles.entry(own.key(step)).or_default();
                *tile = Sample {
                    cell: own.cell,
                    ends: [0, 1].map(|end| tile.ends[end] + own.ends[end]),
                };
            }
        }
        let numbers = BTreeMap::from_iter(tiles.keys().copied().zip(0..));
        let (mut mesh, mut known) = (PlainMesh::default(), FxHashMap::default());
        for face in faces {
            let own = quads[&quad(face)];
            let number = numbers[&own.key(step)];
            // Each side has its own face, since a double-sided material would turn the normals of one round.
            for at in [0, 1, 2, 0, 2, 1] {
                let corner = face.corners[at];
                let inside = own.cell.map_or(Vec2::splat(0.5), |cell| {
                    corner.uv * self.size.as_vec2() - UVec2::from(cell).as_vec2()
                });
                mesh.indices.push(*known.entry((number, face.vertices[at])).or_insert_with(|| {
                    mesh.positions.push(corner.position);
                    mesh.normals.push(corner.normal);
                    mesh.uvs.push(
                        (UVec2::new(number % TILES, number / TILES).as_vec2() + inside)
                            / TILES as f32,
                    );
                    mesh.positions.len() as u32 - 1
                }));
            }
        }
        let mut picture = vec![[0; 4]; Self::EXPORTED_WIDTH * Self::EXPORTED_WIDTH];
        (0..).zip(tiles.values()).for_each(|(number, tile)| {
            self.paint(tile, UVec2::new(number % TILES, number / TILES), &mut picture)
        });
        (mesh, picture)
    }

    fn paint(&self, tile: &Sample, place: UVec2, picture: &mut [[u8; 4]]) {
        let mean = tile.cell.map_or(Vec3::ONE, |cell| self.mean(cell) / TRANSLUCENCE);
        for at in texels() {
            let own = tile.cell.map_or(Vec4::ONE, |cell| self.pixel(cell, at));
            let sum = tile.ends[0].lerp(tile.ends[1], (at.y as f32 + 0.5) / TILE as f32);
            let pixel = place * TILE + at;
            picture[pixel.y as usize * Self::EXPORTED_WIDTH + pixel.x as usize] =
                bytes(own.truncate() / mean * sum.truncate() / sum.w, own.w);
        }
    }

    fn pixel(&self, cell: [u32; 2], at: UVec2) -> Vec4 {
        let pixel = UVec2::from(cell) * TILE + at;
        self.pixels[pixel.y as usize * Self::WIDTH + pixel.x as usize]
    }

    fn mean(&self, cell: [u32; 2]) -> Vec3 {
        let sum: Vec4 = texels()
            .map(|at| self.pixel(cell, at))
            .map(|own| own.with_w(1.0) * (own.w + 1e-4))
            .sum();
        (sum.truncate() / sum.w).max(Vec3::splat(1e-3))
    }
}

impl Sample {
    fn key(&self, step: f32) -> (Option<[u32; 2]>, [i32; 3]) {
        let sum = self.ends[0] + self.ends[1];
        (self.cell, IVec3::to_array(&((sum.truncate() / sum.w).map(to_srgb) / step).as_ivec3()))
    }
}

fn texels() -> impl Iterator<Item = UVec2> {
    (0..TILE * TILE).map(|at| UVec2::new(at % TILE, at / TILE))
}

fn bytes(linear: Vec3, alpha: f32) -> [u8; 4] {
    linear.map(to_srgb).extend(alpha).to_array().map(to_byte)
}
