//! Draws the dust of falls, in one call.

use godot::classes::{QuadMesh, ShaderMaterial};
use godot::prelude::*;
use timeworn_core::damage::Dust;
use timeworn_core::math::UNIT_CUBE;
use timeworn_core::town::Instances;

use super::InstanceBatch;
use crate::assets::{shaders, shared_texture};
use crate::engine::{self, IndirectLight, InstanceSettings};

pub struct DustView {
    /// Before what it draws, so that it is freed first.
    batch: InstanceBatch,
    mesh: Gd<QuadMesh>,
    _material: Gd<ShaderMaterial>,
}

impl DustView {
    pub fn new() -> DustView {
        let mut material = ShaderMaterial::new_gd();
        material.set_shader(shaders::variant(shaders::DUST, "").as_ref());
        material
            .set_shader_parameter(shared_texture::UNIFORM, &shared_texture::texture().to_variant());
        DustView {
            batch: InstanceBatch::new(material.get_rid()),
            mesh: QuadMesh::new_gd(),
            _material: material,
        }
    }

    /// There is some dust, in global space.
    pub fn show(&mut self, dust: &Dust, scenario: Rid, layers: u32) {
        let mut instances = Instances::new(engine::is_compatibility());
        dust.clouds()
            .for_each(|(place, custom)| instances.push(place, custom, UNIT_CUBE.grown(1.0)));
        let light = IndirectLight { blocks: false, takes_probes: false };
        let placing = InstanceSettings {
            scenario,
            to_global: Default::default(),
            layers,
            casts_shadows: false,
            light,
        };
        self.batch.fill(self.mesh.get_rid(), &instances, placing);
    }
}
