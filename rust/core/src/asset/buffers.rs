//! One surface in the engine's own uncompressed buffer format, version 2.

use bytemuck::{bytes_of, cast_slice};
use glam::{Vec2, Vec3, Vec4};

use crate::math::{Bounds, to_byte};

/// Which attributes a surface has, besides positions and indices.
#[derive(Clone, Copy, Debug, Default, PartialEq, Hash)]
pub struct VertexFormat {
    pub normals: bool,
    pub tangents: bool,
    pub colors: bool,
    pub uvs: bool,
    pub uv2s: bool,
    /// Each is the number of the engine's `ArrayCustomFormat`.
    pub customs: [Option<u8>; 4],
}

/// In the order of the engine's `PrimitiveType`. A strip of triangles is read as a list.
#[derive(Clone, Copy, Default, PartialEq, Hash)]
pub enum Primitive {
    Points,
    Lines,
    LineStrip,
    #[default]
    Triangles,
}

pub struct SurfaceBuffers {
    pub primitive: Primitive,
    pub format: VertexFormat,
    pub vertex_count: usize,
    /// All positions, and then each vertex's normal and tangent.
    pub vertices: Vec<u8>,
    pub attributes: Vec<u8>,
    pub index_count: usize,
    pub indices: Vec<u8>,
    /// Each LOD's error and indices, by rising error.
    pub lods: Vec<(f32, Vec<u8>)>,
    pub bounds: Bounds,
}

/// One vertex. What its format lacks is not written.
pub(super) struct Attributes {
    pub position: Vec3,
    pub normal: Vec3,
    pub tangent: Vec4,
    pub color: Vec4,
    pub uv: Vec2,
    pub uv2: Vec2,
}

#[derive(Default)]
pub(super) struct VertexWriter {
    primitive: Primitive,
    format: VertexFormat,
    positions: Vec<Vec3>,
    directions: Vec<[u16; 2]>,
    attributes: Vec<u8>,
}

impl VertexFormat {
    /// Timeworn's own channels: four floats, four more, and two.
    pub const OWN_CUSTOMS: [Option<u8>; 4] = [Some(7), Some(7), Some(5), None];

    pub fn from_bits(bits: u64) -> VertexFormat {
        let has = |at: u64| bits >> at & 1 == 1;
        let customs = [0, 1, 2, 3]
            .map(|channel| has(6 + channel).then_some((bits >> (13 + 3 * channel) & 7) as u8));
        VertexFormat {
            normals: has(1),
            tangents: has(2),
            colors: has(3),
            uvs: has(4),
            uv2s: has(5),
            customs,
        }
    }

    /// As the engine's `ArrayFormat`.
    pub fn bits(self) -> u64 {
        const INDEXED_VERSION_2: u64 = 1 << 12 | 1 << 35;
        let arrays = [true, self.normals, self.tangents, self.colors, self.uvs, self.uv2s];
        let arrays = (0..).zip(arrays).map(|(at, has)| u64::from(has) << at);
        let customs = (0..).zip(self.customs).filter_map(|(channel, format)| {
            Some(1 << (6 + channel) | u64::from(format?) << (13 + 3 * channel))
        });
        arrays.chain(customs).sum::<u64>() | INDEXED_VERSION_2
    }
}

impl SurfaceBuffers {
    pub fn index_numbers(&self) -> Vec<u32> {
        let number = |bytes: &[u8]| {
            bytes.iter().rev().fold(0, |number, &byte| number << 8 | u32::from(byte))
        };
        self.indices
            .chunks_exact((self.indices.len() / self.index_count.max(1)).max(1))
            .map(number)
            .collect()
    }

    /// A triangle for each three corners. A corner is a copy of a vertex, with two more floats as `CUSTOM3`.
    pub fn spread(&self, corners: &[(u32, Vec2)]) -> SurfaceBuffers {
        let (positions, directions) = self.vertices.split_at(size_of::<Vec3>() * self.vertex_count);
        let of = |bytes: &[u8], vertex: u32, into: &mut Vec<u8>| {
            let stride = bytes.len() / self.vertex_count;
            into.extend_from_slice(&bytes[vertex as usize * stride..][..stride]);
        };
        let (mut vertices, mut attributes, mut format) = (Vec::new(), Vec::new(), self.format);
        for bytes in [positions, directions] {
            corners.iter().for_each(|corner| of(bytes, corner.0, &mut vertices));
        }
        for (vertex, place) in corners {
            of(&self.attributes, *vertex, &mut attributes);
            attributes.extend_from_slice(bytes_of(place));
        }
        format.customs[3] = VertexFormat::OWN_CUSTOMS[2];
        let count = corners.len();
        let indices = index_bytes(&Vec::from_iter(0..count as u32), count);
        SurfaceBuffers {
            format,
            vertex_count: count,
            vertices,
            attributes,
            index_count: count,
            indices,
            lods: Vec::new(),
            ..*self
        }
    }

    pub fn byte_count(&self) -> usize {
        let lods: usize = self.lods.iter().map(|(_, indices)| indices.len()).sum();
        self.vertices.len() + self.attributes.len() + self.indices.len() + lods
    }
}

impl VertexWriter {
    pub fn new(format: VertexFormat, primitive: Primitive) -> VertexWriter {
        VertexWriter { primitive, format, ..VertexWriter::default() }
    }

    pub fn count(&self) -> u32 {
        self.positions.len() as u32
    }

    /// `customs` are the bytes of its custom channels.
    pub fn push<'a>(&mut self, vertex: Attributes, customs: impl IntoIterator<Item = &'a [u8]>) {
        let format = self.format;
        self.positions.push(vertex.position);
        self.directions.extend(format.normals.then(|| packed_normal(vertex.normal)));
        self.directions.extend(format.tangents.then(|| packed_tangent(vertex.tangent)));
        let color = vertex.color.to_array().map(to_byte);
        let own = [
            (format.colors, &color[..]),
            (format.uvs, bytes_of(&vertex.uv)),
            (format.uv2s, bytes_of(&vertex.uv2)),
        ];
        for (_, bytes) in own.into_iter().filter(|(is_written, _)| *is_written) {
            self.attributes.extend_from_slice(bytes);
        }
        customs.into_iter().for_each(|bytes| self.attributes.extend_from_slice(bytes));
    }

    pub fn finish(
        self,
        indices: &[u32],
        lods: Vec<(f32, Vec<u8>)>,
        bounds: Bounds,
    ) -> SurfaceBuffers {
        let vertex_count = self.positions.len();
        SurfaceBuffers {
            primitive: self.primitive,
            format: self.format,
            vertex_count,
            vertices: [cast_slice::<_, u8>(&self.positions), cast_slice(&self.directions)].concat(),
            attributes: self.attributes,
            index_count: indices.len(),
            indices: index_bytes(indices, vertex_count),
            lods,
            bounds,
        }
    }
}

/// The engine reads two bytes an index wherever those are enough.
pub(crate) fn index_bytes(indices: &[u32], vertex_count: usize) -> Vec<u8> {
    match vertex_count <= 1 << 16 {
        true => indices.iter().flat_map(|&index| (index as u16).to_le_bytes()).collect(),
        false => cast_slice(indices).to_vec(),
    }
}

/// `normal` may have any length.
#[inline]
pub(crate) fn packed_normal(normal: Vec3) -> [u16; 2] {
    to_shorts(on_octahedron(normal))
}

/// The sign is in which half the second number lies.
fn packed_tangent(tangent: Vec4) -> [u16; 2] {
    let Vec2 { x, y } = on_octahedron(tangent.truncate());
    let y = y.max(1.0 / 32767.0) / 2.0 + 0.5;
    match to_shorts(Vec2::new(x, if tangent.w >= 0.0 { y } else { 1.0 - y })) {
        // The engine takes this pair to mean a compressed mesh. The other is the same direction.
        [0, u16::MAX] => [u16::MAX; 2],
        pair => pair,
    }
}

/// Octahedral encoding, from 0 to 1.
#[inline]
fn on_octahedron(direction: Vec3) -> Vec2 {
    let top = direction.truncate() / direction.abs().element_sum().max(1e-9);
    let below = (1.0 - Vec2::new(top.y, top.x).abs()) * top.signum();
    (if direction.z >= 0.0 { top } else { below }) / 2.0 + 0.5
}

#[inline]
fn to_shorts(pair: Vec2) -> [u16; 2] {
    (pair * 65535.0 + 0.5).as_u16vec2().into()
}
