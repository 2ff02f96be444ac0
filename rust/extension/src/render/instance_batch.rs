//! One MultiMesh with its instance. Both exist only in the rendering server, so nothing is saved.

use godot::classes::RenderingServer;
use godot::classes::rendering_server::MultimeshTransformFormat;
use godot::prelude::*;
use timeworn_core::glam::Affine3A;
use timeworn_core::math::Bounds;
use timeworn_core::town::Instances;

use crate::engine::{DrawnRid, InstanceSettings, to_aabb};

pub struct InstanceBatch {
    instance: DrawnRid,
    multimesh: DrawnRid,
    mesh: Rid,
    count: usize,
    mirror: Affine3A,
}

impl InstanceBatch {
    /// `material` is for all surfaces, or invalid.
    pub fn new(material: Rid) -> InstanceBatch {
        let multimesh = DrawnRid(RenderingServer::singleton().multimesh_create());
        let instance = DrawnRid::instance(multimesh.0, material);
        InstanceBatch {
            multimesh,
            instance,
            mesh: Rid::Invalid,
            count: 0,
            mirror: Affine3A::IDENTITY,
        }
    }

    pub fn len(&self) -> usize {
        self.count
    }

    /// There is at least one instance.
    pub fn fill(&mut self, mesh: Rid, instances: &Instances, placing: InstanceSettings) {
        self.load(mesh, instances.count, &instances.floats, instances.bounds);
        // The server scales a level's error by the node's transform alone.
        RenderingServer::singleton()
            .instance_geometry_set_lod_bias(self.instance.0, instances.scale);
        self.mirror = instances.mirror;
        self.place(placing);
    }

    /// Each of `count` instances has a transform, perhaps a color, and custom data.
    pub fn load(&mut self, mesh: Rid, count: usize, floats: &[f32], bounds: Bounds) {
        let mut server = RenderingServer::singleton();
        let is_other = std::mem::replace(&mut self.mesh, mesh) != mesh;
        // A filled buffer that is given another mesh is read back from the GPU, which stalls that.
        if is_other && self.count > 0 {
            server.multimesh_allocate_data(
                self.multimesh.0,
                0,
                MultimeshTransformFormat::TRANSFORM_3D,
            );
        }
        if std::mem::replace(&mut self.count, count) != count || is_other {
            let format = MultimeshTransformFormat::TRANSFORM_3D;
            server.multimesh_set_mesh(self.multimesh.0, mesh);
            (server.multimesh_allocate_data_ex(self.multimesh.0, count as i32, format))
                .color_format(floats.len() > count * 16)
                .custom_data_format(true)
                .done();
        }
        // First, or the server works the bounds out and keeps a copy of the buffer for that.
        self.set_bounds(bounds);
        server.multimesh_set_buffer(self.multimesh.0, &floats.into());
    }

    pub fn set_bounds(&self, bounds: Bounds) {
        RenderingServer::singleton().multimesh_set_custom_aabb(self.multimesh.0, to_aabb(bounds));
    }

    pub fn show_first(&self, count: usize) {
        RenderingServer::singleton()
            .multimesh_set_visible_instances(self.multimesh.0, count as i32);
    }

    pub fn place(&self, placing: InstanceSettings) {
        let to_global = placing.to_global * self.mirror;
        self.instance.place(InstanceSettings { to_global, ..placing });
    }
}
