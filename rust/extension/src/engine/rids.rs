//! Things in the rendering and physics servers that are freed with their holder.

use godot::classes::physics_server_3d::BodyMode;
use godot::classes::rendering_server::InstanceFlags;
use godot::classes::rendering_server::ShadowCastingSetting;
use godot::classes::{PhysicsServer3D, RenderingServer};
use godot::prelude::*;
use timeworn_core::glam::Affine3A;

use super::convert::to_transform;

pub struct DrawnRid(pub Rid);

pub struct PhysicsRid(pub Rid);

/// Where and how an instance is drawn.
#[derive(Clone, Copy, PartialEq)]
pub struct InstanceSettings {
    /// Invalid while it is not in a world, or hidden.
    pub scenario: Rid,
    pub to_global: Affine3A,
    pub layers: u32,
    pub casts_shadows: bool,
    pub light: IndirectLight,
}

#[derive(Clone, Copy, PartialEq)]
pub struct IndirectLight {
    /// Whether SDFGI takes it for a wall. Leaves and blades would darken all round them.
    pub blocks: bool,
    /// Whether it takes a lightmap's probes. That also has a VoxelGI draw it again in every frame.
    pub takes_probes: bool,
}

impl DrawnRid {
    /// `material` is for all surfaces, or invalid.
    pub fn instance(base: Rid, material: Rid) -> DrawnRid {
        let mut server = RenderingServer::singleton();
        let instance = server.instance_create();
        server.instance_set_base(instance, base);
        server.instance_geometry_set_material_override(instance, material);
        DrawnRid(instance)
    }

    pub fn place(&self, settings: InstanceSettings) {
        let mut server = RenderingServer::singleton();
        let shadows = [ShadowCastingSetting::OFF, ShadowCastingSetting::ON];
        let shadows = shadows[usize::from(settings.casts_shadows)];
        server.instance_set_transform(self.0, to_transform(settings.to_global));
        server.instance_set_layer_mask(self.0, settings.layers);
        server.instance_geometry_set_cast_shadows_setting(self.0, shadows);
        let IndirectLight { blocks, takes_probes } = settings.light;
        server.instance_geometry_set_flag(self.0, InstanceFlags::USE_BAKED_LIGHT, blocks);
        server.instance_geometry_set_flag(self.0, InstanceFlags::USE_DYNAMIC_GI, takes_probes);
        server.instance_set_scenario(self.0, settings.scenario);
    }
}

impl PhysicsRid {
    /// Rays and contacts report `owner` as the collider.
    pub fn static_body(owner: InstanceId) -> PhysicsRid {
        let mut server = PhysicsServer3D::singleton();
        let body = server.body_create();
        server.body_set_mode(body, BodyMode::STATIC);
        server.body_attach_object_instance_id(body, owner.to_i64() as u64);
        PhysicsRid(body)
    }
}

impl Drop for DrawnRid {
    fn drop(&mut self) {
        RenderingServer::singleton().free_rid(self.0);
    }
}

impl Drop for PhysicsRid {
    fn drop(&mut self) {
        PhysicsServer3D::singleton().free_rid(self.0);
    }
}
