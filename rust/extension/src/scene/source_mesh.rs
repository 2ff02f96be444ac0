//! A user's mesh, read from the engine once and again only when it changes.

use std::cell::RefCell;
use std::hash::BuildHasher;
use std::rc::{Rc, Weak};
use std::sync::Arc;

use godot::classes::mesh::{ArrayFormat, ArrayType, PrimitiveType};
use godot::classes::{ArrayMesh, Mesh, MeshInstance3D, RenderingServer};
use godot::meta::PackedElement;
use godot::obj::{EngineBitfield, EngineEnum};
use godot::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};
use timeworn_core::asset::{Arrays, CustomChannel, Primitive};
use timeworn_core::glam::{Vec2, Vec4};
use timeworn_core::model::{self, MeshError};

use crate::engine::{self, Edits, to_vec3};
use crate::jobs::Pace;

pub struct SourceMesh {
    pub surfaces: Vec<Arc<Arrays>>,
    pub checked: Result<Arc<model::Mesh>, MeshFault>,
    /// Of all of its arrays.
    pub key: u64,
    edits: Edits,
}

/// Why a mesh can't be aged.
#[derive(Clone, Debug, thiserror::Error)]
pub enum MeshFault {
    #[error(
        "its mesh is skinned, and only rigid meshes age. Export it without bones, or exclude the node"
    )]
    Skinned,
    #[error(
        "its mesh has blend shapes, and only rigid meshes age. Export it without them, or exclude the node"
    )]
    BlendShapes,
    #[error(
        "its mesh is lines or points, and only triangles age. Give it faces, or exclude the node"
    )]
    NoFaces,
    #[error(
        "its mesh was stripped from this server. In the export preset's Resources tab, set its file to Keep"
    )]
    Stripped,
    #[error(transparent)]
    Invalid(#[from] MeshError),
}

thread_local! {
    static READ: RefCell<FxHashMap<InstanceId, Weak<SourceMesh>>> = RefCell::default();
}

impl SourceMesh {
    pub fn of(mesh: &Gd<Mesh>) -> Rc<SourceMesh> {
        SourceMesh::known(mesh).unwrap_or_else(|| {
            let source = Rc::new(SourceMesh::read(mesh));
            READ.with_borrow_mut(|read| {
                if read.len() == read.capacity() {
                    read.retain(|_, source| source.strong_count() > 0);
                }
                read.insert(mesh.instance_id(), Rc::downgrade(&source));
            });
            source
        })
    }

    /// Reads as many of the meshes below `root` as `pace` allows, and says whether that was all. They
    /// stay read while `kept` holds them.
    pub fn read_ahead(root: &Gd<Node3D>, kept: &mut Vec<Rc<SourceMesh>>, pace: Pace) -> bool {
        let nodes = engine::at_and_below::<MeshInstance3D>(&root.clone().upcast());
        let _before = std::mem::take(kept);
        nodes.iter().filter_map(|node| node.get_mesh()).all(|mesh| {
            let read =
                SourceMesh::known(&mesh).or_else(|| pace.may_step().then(|| SourceMesh::of(&mesh)));
            read.map(|source| kept.push(source)).is_some()
        })
    }

    /// The files that the meshes in use come from.
    pub fn files_in_use() -> Vec<GString> {
        let ids = READ.with_borrow(|read| {
            Vec::from_iter(read.iter().filter(|own| own.1.strong_count() > 0).map(|own| *own.0))
        });
        let meshes = ids.into_iter().filter_map(|id| Gd::<Mesh>::try_from_instance_id(id).ok());
        meshes.filter_map(|mesh| mesh.get_path().get_slice("::", 0)).collect()
    }

    fn known(mesh: &Gd<Mesh>) -> Option<Rc<SourceMesh>> {
        // Asking a primitive mesh for this makes it apply pending edits, and say that it changed.
        let count = mesh.get_surface_count() as usize;
        let known = READ.with_borrow(|read| read.get(&mesh.instance_id())?.upgrade());
        known.filter(|known| known.edits.count() == 0 && known.surfaces.len() == count)
    }

    fn read(mesh: &Gd<Mesh>) -> SourceMesh {
        let (surfaces, has_bones): (Vec<_>, Vec<_>) =
            (0..mesh.get_surface_count()).map(|index| read_surface(mesh, index)).unzip();
        let array_mesh = mesh.clone().try_cast::<ArrayMesh>();
        let checked = if mesh.is_class("PlaceholderMesh") {
            Err(MeshFault::Stripped)
        } else if has_bones.contains(&true) {
            Err(MeshFault::Skinned)
        } else if array_mesh.is_ok_and(|mesh| mesh.get_blend_shape_count() > 0) {
            Err(MeshFault::BlendShapes)
        } else if !surfaces.is_empty() && !surfaces.iter().any(|surface| surface.has_faces()) {
            Err(MeshFault::NoFaces)
        } else {
            let plain = surfaces.iter().map(|surface| surface.to_surface()).collect();
            model::Mesh::new(plain).map(Arc::new).map_err(MeshFault::from)
        };
        let key = FxBuildHasher.hash_one((&surfaces, checked.is_ok()));
        SourceMesh { surfaces, checked, key, edits: Edits::of(mesh) }
    }
}

/// And whether it has bones.
fn read_surface(mesh: &Gd<Mesh>, index: i32) -> (Arc<Arrays>, bool) {
    let (given, (primitive, format)) = (mesh.surface_get_arrays(index), layout_of(mesh, index));
    let positions = values(&given, ArrayType::VERTEX, |&point| to_vec3(point));
    let mut indices = values(&given, ArrayType::INDEX, |&index: &i32| index as u32);
    if indices.is_empty() {
        indices.extend(0..positions.len() as u32);
    }
    let custom = |channel: usize| {
        let array = given.get(ArrayType::CUSTOM0.ord() as usize + channel)?;
        let floats = |floats: PackedFloat32Array| bytemuck::cast_slice(floats.as_slice()).to_vec();
        let bytes = array
            .try_to()
            .map(floats)
            .or(array.try_to::<PackedByteArray>().map(|own| own.to_vec()));
        let shift =
            ArrayFormat::CUSTOM_BASE.ord() + channel as u64 * ArrayFormat::CUSTOM_BITS.ord();
        Some(CustomChannel {
            format: (format >> shift & 7) as u8,
            bytes: bytes.ok().filter(|own: &Vec<u8>| !own.is_empty())?,
        })
    };
    let tangents = values(&given, ArrayType::TANGENT, |&float: &f32| float);
    let arrays = Arrays {
        positions,
        normals: values(&given, ArrayType::NORMAL, |&normal| to_vec3(normal)),
        tangents: tangents.chunks_exact(4).map(Vec4::from_slice).collect(),
        colors: values(&given, ArrayType::COLOR, |&Color { r, g, b, a }| Vec4::new(r, g, b, a)),
        uvs: values(&given, ArrayType::TEX_UV, |&Vector2 { x, y }| Vec2::new(x, y)),
        uv2s: values(&given, ArrayType::TEX_UV2, |&Vector2 { x, y }| Vec2::new(x, y)),
        customs: std::array::from_fn(custom),
        indices: match primitive {
            PrimitiveType::TRIANGLE_STRIP => Arrays::unstripped(&indices),
            _ => indices,
        },
        primitive: match primitive {
            PrimitiveType::POINTS => Primitive::Points,
            PrimitiveType::LINES => Primitive::Lines,
            PrimitiveType::LINE_STRIP => Primitive::LineStrip,
            _ => Primitive::Triangles,
        },
    };
    (Arc::new(arrays), format & ArrayFormat::BONES.ord() != 0)
}

/// A surface's primitive and its format.
fn layout_of(mesh: &Gd<Mesh>, index: i32) -> (PrimitiveType, u64) {
    if let Ok(mesh) = mesh.clone().try_cast::<ArrayMesh>() {
        return (mesh.surface_get_primitive_type(index), mesh.surface_get_format(index).ord());
    }
    let stored = RenderingServer::singleton().mesh_get_surface(mesh.get_rid(), index);
    let number = |key: &str| stored.get(key).and_then(|value| value.try_to::<i64>().ok());
    let primitive = number("primitive").and_then(|ord| PrimitiveType::try_from_ord(ord as i32));
    (primitive.unwrap_or(PrimitiveType::TRIANGLES), number("format").unwrap_or(0) as u64)
}

/// Empty if the surface lacks that array.
fn values<T: PackedElement, U>(arrays: &VarArray, array: ArrayType, read: fn(&T) -> U) -> Vec<U> {
    let given = arrays.get(array.ord() as usize).and_then(|value| value.try_to().ok());
    given.map_or(Vec::new(), |given: PackedArray<T>| given.as_slice().iter().map(read).collect())
}
