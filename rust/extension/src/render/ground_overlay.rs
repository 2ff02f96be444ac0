//! Draws the weather over the user's ground, through the server, so that nothing of it is saved.

use godot::classes::{GeometryInstance3D, RenderingServer, ShaderMaterial};
use godot::prelude::*;

use crate::assets::{shaders, shared_texture};
use crate::engine;

pub struct GroundOverlay {
    material: Gd<ShaderMaterial>,
    nodes: Vec<Gd<GeometryInstance3D>>,
}

impl GroundOverlay {
    /// Nodes that have an overlay keep theirs.
    pub fn new(mut nodes: Vec<Gd<GeometryInstance3D>>, weather_address: u32) -> GroundOverlay {
        let mut material = ShaderMaterial::new_gd();
        let clock = if engine::is_editor() { "" } else { shaders::FLICKER };
        material.set_shader(shaders::variant(shaders::GROUND, clock).as_ref());
        material
            .set_shader_parameter(shared_texture::UNIFORM, &shared_texture::texture().to_variant());
        material.set_shader_parameter("timeworn_weather_address", &weather_address.to_variant());
        // Before glass, dust and whatever else stands on it.
        material.set_render_priority(-100);
        nodes.retain(|node| node.get_material_overlay().is_none());
        let overlay = GroundOverlay { material, nodes };
        overlay.send(overlay.material.get_rid());
        overlay
    }

    fn send(&self, material: Rid) {
        let nodes = self.nodes.iter().filter(|node| node.is_instance_valid());
        for node in nodes.filter(|node| node.get_material_overlay().is_none()) {
            RenderingServer::singleton()
                .instance_geometry_set_material_overlay(node.get_instance(), material);
        }
    }
}

impl Drop for GroundOverlay {
    fn drop(&mut self) {
        self.send(Rid::Invalid);
    }
}
