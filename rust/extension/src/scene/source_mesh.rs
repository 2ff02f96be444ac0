//! A user's mesh, read from the engine once and again only when it changes.

use std::cell::RefCell;
use std::hash::{Hash, Hasher};
use std::rc::{Rc, Weak};
use std::sync::Arc;

use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::{ArrayMesh, Mesh, RenderingServer};
use godot::meta::PackedElement;
use godot::obj::{EngineBitfield, EngineEnum};
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHasher};
use timeworn_core::glam::Vec2;
use timeworn_core::model::{self, Surface};

use crate::engine::{Edits, to_rgb, to_vec3};

pub struct SourceMesh {
    pub surfaces: Vec<SourceSurface>,
    /// The triangles, or why the mesh can't be aged.
    pub checked: Result<Arc<model::Mesh>, String>,
    /// Of all of its arrays.
    pub key: u64,
    edits: Edits,
}

pub struct SourceSurface {
    pub arrays: VarArray,
    pub primitive: PrimitiveType,
    pub format: u64,
}

thread_local! {
    static READ: RefCell<FxHashMap<InstanceId, Weak<SourceMesh>>> = RefCell::default();
}

impl SourceMesh {
    pub fn of(mesh: &Gd<Mesh>) -> Rc<SourceMesh> {
        // Asking a primitive mesh for this makes it apply pending edits, and say that it changed.
        let count = mesh.get_surface_count();
        let known = READ.with_borrow(|read| read.get(&mesh.instance_id())?.upgrade());
        let is_current = |known: &Rc<SourceMesh>| {
            known.edits.count() == 0 && known.surfaces.len() == count as usize
        };
        known.filter(is_current).unwrap_or_else(|| {
            let source = Rc::new(SourceMesh::read(mesh, count));
            READ.with_borrow_mut(|read| {
                if read.len() == read.capacity() {
                    read.retain(|_, source| source.strong_count() > 0);
                }
                read.insert(mesh.instance_id(), Rc::downgrade(&source));
            });
            source
        })
    }

    fn read(mesh: &Gd<Mesh>, count: i32) -> SourceMesh {
        let surfaces: Vec<_> = (0..count).map(|index| SourceSurface::read(mesh, index)).collect();
        let checked = check(mesh, &surfaces);
        let mut hasher = FxHasher::default();
        checked.as_ref().map(|mesh| mesh.content_key()).hash(&mut hasher);
        for surface in &surfaces {
            (surface.arrays.hash_u32(), surface.format).hash(&mut hasher);
        }
        SourceMesh { surfaces, checked, key: hasher.finish(), edits: Edits::of(mesh) }
    }
}

impl SourceSurface {
    fn read(mesh: &Gd<Mesh>, index: i32) -> SourceSurface {
        let arrays = mesh.surface_get_arrays(index);
        if let Ok(mesh) = mesh.clone().try_cast::<ArrayMesh>() {
            let primitive = mesh.surface_get_primitive_type(index);
            return SourceSurface {
                arrays,
                primitive,
                format: mesh.surface_get_format(index).ord(),
            };
        }
        let stored = RenderingServer::singleton().mesh_get_surface(mesh.get_rid(), index);
        let number = |key: &str| stored.get(key).and_then(|value| value.try_to::<i64>().ok());
        let primitive = number("primitive").and_then(|ord| PrimitiveType::try_from_ord(ord as i32));
        let format = number("format").unwrap_or(0) as u64;
        SourceSurface { arrays, primitive: primitive.unwrap_or(PrimitiveType::TRIANGLES), format }
    }

    pub fn has_faces(&self) -> bool {
        [PrimitiveType::TRIANGLES, PrimitiveType::TRIANGLE_STRIP].contains(&self.primitive)
    }

    pub fn has(&self, array: ArrayType) -> bool {
        self.format >> array.ord() & 1 == 1
    }

    /// Empty if the surface lacks it.
    pub fn array<T: PackedElement>(&self, array: ArrayType) -> PackedArray<T> {
        let value = self.arrays.get(array.ord() as usize);
        value.and_then(|value| value.try_to().ok()).unwrap_or_default()
    }

    pub fn to_plain(&self) -> Surface {
        if !self.has_faces() {
            return Surface::default();
        }
        let vectors = |array| self.array(array).as_slice().iter().copied().map(to_vec3).collect();
        let positions: Vec<_> = vectors(ArrayType::VERTEX);
        let given = self.array::<i32>(ArrayType::INDEX);
        let indices: Vec<u32> = match given.as_slice() {
            [] => (0..positions.len() as u32).collect(),
            given => given.iter().map(|&index| index as u32).collect(),
        };
        let triangles = if self.primitive == PrimitiveType::TRIANGLES {
            indices.as_chunks().0.to_vec()
        } else {
            let strip = indices.windows(3).enumerate();
            strip.map(|(at, run)| [run[at % 2], run[1 - at % 2], run[2]]).collect()
        };
        let uvs = self.array::<Vector2>(ArrayType::TEX_UV);
        Surface {
            normals: vectors(ArrayType::NORMAL),
            uvs: uvs.as_slice().iter().map(|uv| Vec2::new(uv.x, uv.y)).collect(),
            colors: self.array(ArrayType::COLOR).as_slice().iter().copied().map(to_rgb).collect(),
            positions,
            triangles,
        }
    }
}

fn check(mesh: &Gd<Mesh>, surfaces: &[SourceSurface]) -> Result<Arc<model::Mesh>, String> {
    let array_mesh = mesh.clone().try_cast::<ArrayMesh>();
    if surfaces.iter().any(|surface| surface.has(ArrayType::BONES)) {
        Err("its mesh is skinned, and only rigid meshes age. Export it without bones, or exclude the node".into())
    } else if array_mesh.is_ok_and(|mesh| mesh.get_blend_shape_count() > 0) {
        Err("its mesh has blend shapes, and only rigid meshes age. Export it without them, or exclude the node".into())
    } else if !surfaces.is_empty() && !surfaces.iter().any(SourceSurface::has_faces) {
        Err("its mesh is lines or points, and only triangles age. Give it faces, or exclude the node".into())
    } else {
        let plain = surfaces.iter().map(SourceSurface::to_plain).collect();
        model::Mesh::new(plain).map(Arc::new).map_err(|error| error.to_string())
    }
}
