//! One surface of a user's mesh, with every attribute that it is drawn with.

use std::hash::{Hash, Hasher};

use bytemuck::cast_slice;
use glam::{Vec2, Vec3, Vec4};

use super::{Primitive, VertexFormat};
use crate::model::Surface;

/// Each attribute is empty, or has one value for each position.
#[derive(Default)]
pub struct Arrays {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    pub tangents: Vec<Vec4>,
    pub colors: Vec<Vec4>,
    pub uvs: Vec<Vec2>,
    pub uv2s: Vec<Vec2>,
    pub customs: [Option<CustomChannel>; 4],
    /// With faces, three for each triangle, clockwise seen from the front.
    pub indices: Vec<u32>,
    pub primitive: Primitive,
}

#[derive(Hash)]
pub struct CustomChannel {
    /// The number of the engine's `ArrayCustomFormat`.
    pub format: u8,
    pub bytes: Vec<u8>,
}

impl Arrays {
    /// The triangles of a strip, as a list.
    pub fn unstripped(strip: &[u32]) -> Vec<u32> {
        let runs = strip.windows(3).enumerate();
        runs.flat_map(|(at, run)| [run[at % 2], run[1 - at % 2], run[2]]).collect()
    }

    pub fn has_faces(&self) -> bool {
        self.primitive == Primitive::Triangles
    }

    pub fn format(&self) -> VertexFormat {
        VertexFormat {
            normals: !self.normals.is_empty(),
            tangents: !self.tangents.is_empty(),
            colors: !self.colors.is_empty(),
            uvs: !self.uvs.is_empty(),
            uv2s: !self.uv2s.is_empty(),
            customs: self.customs.each_ref().map(|custom| Some(custom.as_ref()?.format)),
        }
    }

    /// What the bake reads of it.
    pub fn to_surface(&self) -> Surface {
        if !self.has_faces() {
            return Surface::default();
        }
        Surface {
            positions: self.positions.clone(),
            normals: self.normals.clone(),
            uvs: self.uvs.clone(),
            colors: self.colors.iter().map(|color| color.truncate()).collect(),
            triangles: self.indices.as_chunks().0.to_vec(),
        }
    }
}

impl Hash for Arrays {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let attributes: [&[u8]; 6] = [
            cast_slice(&self.positions),
            cast_slice(&self.normals),
            cast_slice(&self.tangents),
            cast_slice(&self.colors),
            cast_slice(&self.uvs),
            cast_slice(&self.uv2s),
        ];
        (attributes, &self.customs, &self.indices, self.primitive).hash(state);
    }
}
