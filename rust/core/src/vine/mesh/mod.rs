//! A growth as triangles, laid out for `shaders/vine.gdshader` and in the engine's own buffer format,
//! so that the main thread has only to copy them.
//!
//! Positions are those of the full growth. The shader folds each vertex back toward its pivot until
//! its birth has passed.

mod cards;
mod wood;

use bytemuck::{NoUninit, cast_slice};
use glam::{Vec2, Vec3};
use rayon::prelude::*;

use super::{Growth, Plants};
use crate::math::Bounds;

/// A vertex's code is its column of the picture times this, plus its row. Wood has codes of its own.
pub const COLUMN_STEP: u8 = 32;
pub const STEM_CODE: u8 = 254;
pub const TIMBER_CODE: u8 = 255;

/// A chunk is one task, and small enough for the allocator to reuse its memory.
const LEAVES_PER_CHUNK: usize = 512;
const STEMS_PER_CHUNK: usize = 128;

/// The engine's `COLOR`, `UV`, `UV2`, and `CUSTOM0` to `CUSTOM2`, in that order.
#[derive(Clone, Copy, NoUninit)]
#[repr(C)]
struct Attributes {
    /// A leaf's youth, shade and sun, a stem's thickness, or whether timber is end grain.
    tints: [u8; 3],
    code: u8,
    uv: [f32; 2],
    /// How far the wind carries it, and its pergola's number plus one.
    sway: f32,
    pergola: f32,
    /// From its pivot to it, and its birth.
    fold: [f32; 4],
    /// On a card: from the card's middle to it, and the card's scale from afar. On a stem: from its
    /// pivot to the node before, and that node's birth.
    link: [f32; 4],
    life: [u32; 2],
}

#[derive(Clone, Default)]
struct Chunk {
    positions: Vec<[f32; 3]>,
    /// Folded onto an octahedron.
    normals: Vec<[u16; 2]>,
    attributes: Vec<Attributes>,
    /// Counterclockwise seen from the front.
    quads: Vec<[u32; 4]>,
}

/// What is drawn at one distance.
pub struct Level(Vec<Chunk>);

pub struct Levels {
    pub near: Level,
    pub far: Level,
    pub bounds: Bounds,
}

impl Levels {
    pub fn of(growth: &Growth) -> Levels {
        let pergolas = (1u16..).map(f32::from).zip(&growth.pergolas);
        let climbers = pergolas.clone().map(|(number, pergola)| (number, &pergola.climber));
        let all: Vec<(f32, &Plants)> =
            [(0.0, &growth.vines), (0.0, &growth.weeds)].into_iter().chain(climbers).collect();
        let mut timbers = Chunk::default();
        for (number, pergola) in pergolas {
            let all = pergola.posts.iter().chain(&pergola.rails);
            all.for_each(|timber| wood::add_timber(&mut timbers, *timber, number));
        }
        let (mut near, mut far) = (vec![timbers.clone()], vec![timbers]);
        for (pergola, plants) in all {
            let cards =
                |leaves| (cards::of(leaves, pergola, false), cards::of(leaves, pergola, true));
            let (all, few): (Vec<_>, Vec<_>) =
                plants.leaves.par_chunks(LEAVES_PER_CHUNK).map(cards).unzip();
            near.extend(all);
            far.extend(few);
            near.par_extend(
                plants
                    .stems
                    .par_chunks(STEMS_PER_CHUNK)
                    .map(|stems| wood::of_stems(stems, pergola)),
            );
        }
        let bounds = near
            .par_iter()
            .map(|chunk| Bounds::of(chunk.positions.iter().map(|&point| point.into())));
        let bounds = bounds.reduce(
            || Bounds::EMPTY,
            |a, b| Bounds { min: a.min.min(b.min), max: a.max.max(b.max) },
        );
        Levels { near: Level(near), far: Level(far), bounds }
    }
}

impl Level {
    pub fn vertex_count(&self) -> usize {
        self.0.iter().map(|chunk| chunk.positions.len()).sum()
    }

    pub fn triangle_count(&self) -> usize {
        self.0.iter().map(|chunk| 2 * chunk.quads.len()).sum()
    }

    /// The parts of the vertex buffer: all positions, then all normals.
    pub fn vertex_bytes(&self) -> Vec<&[u8]> {
        let positions = self.0.iter().map(|chunk| cast_slice(&chunk.positions));
        positions.chain(self.0.iter().map(|chunk| cast_slice(&chunk.normals))).collect()
    }

    /// The parts of the attribute buffer.
    pub fn attribute_bytes(&self) -> Vec<&[u8]> {
        self.0.iter().map(|chunk| cast_slice(&chunk.attributes)).collect()
    }

    /// The engine reads two bytes an index wherever those are enough. Its triangles run clockwise.
    pub fn index_bytes(&self) -> Vec<u8> {
        let is_short = self.vertex_count() <= 1 << 16;
        let (mut bytes, mut first) = (Vec::with_capacity(self.triangle_count() * 12), 0);
        for chunk in &self.0 {
            for &[a, b, c, d] in &chunk.quads {
                let indices = [a, c, b, a, d, c].map(|index| first + index);
                match is_short {
                    true => bytes.extend_from_slice(cast_slice(&indices.map(|index| index as u16))),
                    false => bytes.extend_from_slice(cast_slice(&indices)),
                }
            }
            first += chunk.positions.len() as u32;
        }
        bytes
    }
}

impl Chunk {
    fn with_capacity(vertices: usize) -> Chunk {
        Chunk {
            positions: Vec::with_capacity(vertices),
            normals: Vec::with_capacity(vertices),
            attributes: Vec::with_capacity(vertices),
            quads: Vec::with_capacity(vertices / 2),
        }
    }

    fn next_index(&self) -> u32 {
        self.positions.len() as u32
    }

    /// `normal` may have any length.
    #[inline]
    fn push(&mut self, position: Vec3, normal: Vec3, attributes: Attributes) {
        let on_octahedron = normal / normal.abs().element_sum().max(1e-9);
        let top = on_octahedron.truncate();
        let folded = if normal.z >= 0.0 {
            top
        } else {
            (1.0 - Vec2::new(top.y, top.x).abs()) * top.signum()
        };
        self.positions.push(position.into());
        self.normals.push(((folded + 1.0) * 32767.5).as_u16vec2().into());
        self.attributes.push(attributes);
    }
}
