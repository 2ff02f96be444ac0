//! A growth as triangles, laid out for `shaders/vine.gdshader` and in the engine's own buffer format,
//! so that the main thread has only to copy them.
//!
//! Positions are those of the full growth. The shader folds each vertex back toward its pivot until
//! its birth has passed.

mod cards;
mod wood;

use bytemuck::{NoUninit, cast_slice};
use glam::Vec3;
use rayon::prelude::*;

use super::{Growth, Plants};
use crate::asset::{Primitive, SurfaceBuffers, VertexFormat, index_bytes, packed_normal};
use crate::math::Bounds;

/// A vertex's code is its column of the picture times this, plus its row. Wood has codes of its own.
pub const COLUMN_STEP: u8 = 32;
pub const STEM_CODE: u8 = 254;
pub const TIMBER_CODE: u8 = 255;

/// Room for the wind and for the larger leaves of the far mesh, in meters.
const MARGIN: f32 = 0.3;
const FORMAT: VertexFormat = VertexFormat {
    normals: true,
    tangents: false,
    colors: true,
    uvs: true,
    uv2s: true,
    customs: VertexFormat::OWN_CUSTOMS,
};
/// A chunk is one task, and small enough for the allocator to reuse its memory.
const LEAVES_PER_CHUNK: usize = 512;
const STEMS_PER_CHUNK: usize = 128;

/// The engine's `COLOR`, `UV`, `UV2`, and `CUSTOM0` to `CUSTOM2`, in that order.
#[derive(Clone, Copy, NoUninit)]
#[repr(C)]
struct VineAttributes {
    /// A leaf's youth, shade and sun, a stem's thickness, or whether timber is end grain.
    tints: [u8; 3],
    code: u8,
    uv: [f32; 2],
    /// How far the wind carries it.
    sway: f32,
    /// As [`super::Life::owner`].
    owner: f32,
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
    attributes: Vec<VineAttributes>,
    /// Counterclockwise seen from the front.
    quads: Vec<[u32; 4]>,
}

pub struct VineBuffers {
    /// Near and far. `None` where nothing is drawn at that distance.
    pub levels: [Option<SurfaceBuffers>; 2],
    /// Of both, so that they hand over at one distance.
    pub bounds: Bounds,
}

impl VineBuffers {
    pub fn of(growth: &Growth) -> VineBuffers {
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
        let bounds = if bounds.size().is_finite() { bounds } else { Bounds::of([Vec3::ZERO]) };
        let bounds = bounds.grown(MARGIN);
        let levels = rayon::join(|| joined(&near, bounds), || joined(&far, bounds));
        VineBuffers { levels: levels.into(), bounds }
    }
}

fn joined(chunks: &[Chunk], bounds: Bounds) -> Option<SurfaceBuffers> {
    let (mut indices, mut vertex_count) = (Vec::new(), 0);
    for chunk in chunks {
        // The engine's triangles run clockwise.
        let corners = chunk.quads.iter().flat_map(|&[a, b, c, d]| [a, c, b, a, d, c]);
        indices.extend(corners.map(|index| vertex_count as u32 + index));
        vertex_count += chunk.positions.len();
    }
    let bytes = |of: fn(&Chunk) -> &[u8]| chunks.iter().map(of).collect::<Vec<_>>();
    let vertices = [bytes(|own| cast_slice(&own.positions)), bytes(|own| cast_slice(&own.normals))];
    (!indices.is_empty()).then(|| SurfaceBuffers {
        primitive: Primitive::Triangles,
        format: FORMAT,
        vertex_count,
        vertices: vertices.concat().concat(),
        attributes: bytes(|own| cast_slice(&own.attributes)).concat(),
        index_count: indices.len(),
        indices: index_bytes(&indices, vertex_count),
        lods: Vec::new(),
        bounds,
    })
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
    fn push(&mut self, position: Vec3, normal: Vec3, attributes: VineAttributes) {
        self.positions.push(position.into());
        self.normals.push(packed_normal(normal));
        self.attributes.push(attributes);
    }
}
