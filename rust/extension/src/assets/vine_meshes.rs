//! A growth as meshes in the rendering server, which every copy shares.

use godot::classes::rendering_server::{ArrayFormat, PrimitiveType};
use godot::classes::{ArrayMesh, RenderingServer};
use godot::obj::{EngineBitfield, EngineEnum};
use godot::prelude::*;
use timeworn_core::vine::mesh::{Level, Levels};

use super::derived_mesh::float_channels;
use crate::engine::{self, to_vector3};

/// Room for the wind and for the larger leaves of the far mesh, in meters.
const MARGIN: f32 = 0.3;

pub struct VineMeshes {
    /// Near and far.
    pub levels: [LevelMesh; 2],
    /// Of both, so that they hand over at one distance.
    pub bounds: Aabb,
}

pub struct LevelMesh {
    /// It has no surface if nothing is drawn at that distance.
    pub mesh: Rid,
    pub triangles: usize,
    pub bytes: usize,
}

impl VineMeshes {
    pub fn upload(levels: &Levels) -> VineMeshes {
        let grown = levels.bounds.grown(MARGIN);
        let bounds = Aabb::new(to_vector3(grown.min), to_vector3(grown.size()));
        let bounds = if bounds.is_finite() { bounds } else { Aabb::default() };
        VineMeshes {
            levels: [&levels.near, &levels.far].map(|level| LevelMesh::new(level, bounds)),
            bounds,
        }
    }
}

impl LevelMesh {
    /// A copy that can be saved.
    pub fn to_resource(&self) -> Option<Gd<ArrayMesh>> {
        (self.triangles > 0).then(|| {
            let surface = RenderingServer::singleton().mesh_get_surface(self.mesh, 0);
            let mut mesh = ArrayMesh::new_gd();
            mesh.set("_surfaces", &varray![&surface].to_variant());
            mesh
        })
    }

    fn new(level: &Level, bounds: Aabb) -> LevelMesh {
        let arrays = ArrayFormat::VERTEX
            | ArrayFormat::NORMAL
            | ArrayFormat::COLOR
            | ArrayFormat::TEX_UV
            | ArrayFormat::TEX_UV2
            | ArrayFormat::CUSTOM0
            | ArrayFormat::CUSTOM1
            | ArrayFormat::CUSTOM2
            | ArrayFormat::INDEX;
        let format =
            (arrays | ArrayFormat::FLAG_FORMAT_VERSION_2).ord() | float_channels([4, 4, 2, 0]);
        let [vertices, attributes, indices] =
            [level.vertex_bytes(), level.attribute_bytes(), vec![&level.index_bytes()]]
                .map(|parts| joined(&parts));
        let mut server = RenderingServer::singleton();
        let (mesh, triangles) = (server.mesh_create(), level.triangle_count());
        let surface: VarDictionary = vdict! {
            "primitive" => PrimitiveType::TRIANGLES.ord(),
            "format" => format as i64,
            "vertex_count" => level.vertex_count() as i64,
            "vertex_data" => &vertices,
            "attribute_data" => &attributes,
            "index_count" => 3 * triangles as i64,
            "index_data" => &indices,
            "aabb" => bounds,
        };
        if triangles > 0 {
            server.mesh_add_surface(mesh, &surface);
        }
        LevelMesh { mesh, triangles, bytes: vertices.len() + attributes.len() + indices.len() }
    }
}

impl Drop for LevelMesh {
    fn drop(&mut self) {
        engine::free_drawn(self.mesh);
    }
}

fn joined(parts: &[&[u8]]) -> PackedByteArray {
    let mut bytes = PackedByteArray::new();
    bytes.resize(parts.iter().map(|part| part.len()).sum());
    let mut rest = bytes.as_mut_slice();
    for part in parts {
        let (own, after) = rest.split_at_mut(part.len());
        own.copy_from_slice(part);
        rest = after;
    }
    bytes
}
