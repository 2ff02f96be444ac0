//! Has workers write meshes, and uploads them one at a time.

use std::cell::RefCell;
use std::sync::Arc;

use godot::classes::{ArrayMesh, Mesh, RenderingServer};
use godot::prelude::*;
use rayon::prelude::*;
use timeworn_core::asset::{MeshBuffers, MeshPlan, Primitive, SurfaceBuffers, VertexFormat};
use timeworn_core::bake::Bake;
use timeworn_core::math::Bounds;

use crate::engine::{to_aabb, to_bounds};
use crate::jobs::{Job, Pace, Pool, Staged, Work, WorkError};

/// A mesh of more bytes is copied on another thread, if the work is spread.
const QUICK_BYTES: usize = 2 << 20;

#[derive(Clone)]
pub struct ModelMesh {
    pub mesh: Gd<ArrayMesh>,
    /// For each surface, its group in the plan and a bit for each kind that it has.
    pub surfaces: Vec<(usize, u16)>,
    pub bounds: Bounds,
    /// The whole mesh's, and then each far level's.
    pub triangles: Vec<usize>,
    pub bytes: usize,
}

pub struct MeshJob {
    job: Job<Arc<Vec<MeshBuffers>>>,
    packed: Staged<PackedMesh>,
    uploaded: RefCell<Vec<ModelMesh>>,
}

impl MeshJob {
    pub fn start(bake: Arc<Bake>, plans: Vec<Arc<MeshPlan>>) -> MeshJob {
        let build = move || Ok(Arc::new(plans.par_iter().map(|plan| plan.build(&bake)).collect()));
        MeshJob {
            job: Job::start(Pool::Quick, build),
            packed: Staged::default(),
            uploaded: RefCell::default(),
        }
    }

    /// One for each plan, once it is finished.
    pub fn into_meshes(self) -> Result<Vec<ModelMesh>, WorkError> {
        self.job.get().transpose().map(|_| self.uploaded.take())
    }
}

impl Work for MeshJob {
    fn is_running(&self) -> bool {
        self.job.is_running() || self.packed.is_running()
    }

    fn finish(&self, pace: Pace) -> bool {
        let (has_ended, mut uploaded) = (self.job.finish(pace), self.uploaded.borrow_mut());
        let Some(Ok(all)) = self.job.get() else { return has_ended };
        while let Some(MeshBuffers { surfaces, triangles }) = all.get(uploaded.len()) {
            let (all, next) = (all.clone(), uploaded.len());
            let pack = move || PackedMesh::of(all[next].surfaces.iter().map(|own| &own.2));
            let packed = match surfaces.iter().map(|own| own.2.byte_count()).sum::<usize>() {
                ..=QUICK_BYTES => pace.may_step().then(pack),
                _ => self.packed.take(pace, pack.clone()).map(|own| own.unwrap_or_else(|_| pack())),
            };
            let Some(packed) = packed else { break };
            uploaded.push(ModelMesh {
                surfaces: surfaces.iter().map(|&(group, kinds, _)| (group, kinds)).collect(),
                triangles: triangles.clone(),
                ..packed.upload()
            });
        }
        uploaded.len() == all.len()
    }
}

/// A mesh's buffers in the engine's arrays.
#[derive(Clone)]
pub struct PackedMesh {
    surfaces: VarArray,
    bounds: Bounds,
    triangles: usize,
    bytes: usize,
}

impl PackedMesh {
    pub fn of<'a>(surfaces: impl Iterator<Item = &'a SurfaceBuffers> + Clone) -> PackedMesh {
        PackedMesh {
            surfaces: surfaces.clone().map(to_variant).collect(),
            bounds: Bounds::of(surfaces.clone().flat_map(|own| [own.bounds.min, own.bounds.max])),
            triangles: surfaces.clone().map(|own| own.index_count / 3).sum(),
            bytes: surfaces.map(SurfaceBuffers::byte_count).sum(),
        }
    }

    pub fn upload(self) -> ModelMesh {
        let (PackedMesh { surfaces, bounds, triangles, bytes }, mut mesh) =
            (self, ArrayMesh::new_gd());
        // As a saved mesh is loaded. `add_surface_from_arrays` would convert every vertex again.
        mesh.set("_surfaces", &surfaces.to_variant());
        ModelMesh { mesh, surfaces: Vec::new(), bounds, triangles: vec![triangles], bytes }
    }
}

/// Of a mesh that was made here.
pub fn buffers_of(mesh: &Gd<Mesh>, surface: i32) -> Option<SurfaceBuffers> {
    let own = RenderingServer::singleton().mesh_get_surface(mesh.get_rid(), surface);
    let number = |name: &str| own.get(name)?.try_to::<i64>().ok();
    let bytes = |name: &str| Some(own.get(name)?.try_to::<PackedByteArray>().ok()?.to_vec());
    Some(SurfaceBuffers {
        primitive: Primitive::Triangles,
        format: VertexFormat::from_bits(number("format")? as u64),
        vertex_count: number("vertex_count")? as usize,
        vertices: bytes("vertex_data")?,
        attributes: bytes("attribute_data")?,
        index_count: number("index_count")? as usize,
        indices: bytes("index_data")?,
        lods: Vec::new(),
        bounds: to_bounds(own.get("aabb")?.try_to().ok()?),
    })
}

fn to_variant(buffers: &SurfaceBuffers) -> Variant {
    let bytes = |bytes: &[u8]| PackedByteArray::from(bytes).to_variant();
    let lods =
        buffers.lods.iter().flat_map(|(error, indices)| [error.to_variant(), bytes(indices)]);
    let surface: VarDictionary = vdict! {
        "primitive" => buffers.primitive as i64,
        "format" => buffers.format.bits() as i64,
        "vertex_count" => buffers.vertex_count as i64,
        "vertex_data" => &bytes(&buffers.vertices),
        "attribute_data" => &bytes(&buffers.attributes),
        "index_count" => buffers.index_count as i64,
        "index_data" => &bytes(&buffers.indices),
        "lods" => &lods.collect::<VarArray>(),
        "aabb" => to_aabb(buffers.bounds),
    };
    surface.to_variant()
}
