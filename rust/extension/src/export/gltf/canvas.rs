//! A viewport of its own, in which surfaces are drawn flat and read back at once.

use godot::classes::RenderingServer;
use godot::classes::image::Format;
use godot::classes::rendering_server::{EnvironmentBg, ViewportUpdateMode};
use godot::prelude::*;
use timeworn_core::export::Pass;
use timeworn_core::glam::{UVec2, Vec2, Vec3};

use super::sources::Source;
use crate::assets::{PackedMesh, looks};
use crate::engine::{DrawnRid, to_transform, to_vector3};
use crate::export::ExportError;

pub struct Canvas {
    /// Each instance, and its mesh.
    shown: Vec<(DrawnRid, Gd<godot::classes::ArrayMesh>, Gd<godot::classes::ShaderMaterial>)>,
    size: UVec2,
    viewport: DrawnRid,
    _camera: DrawnRid,
    scenario: DrawnRid,
    _environment: DrawnRid,
}

impl Canvas {
    /// The camera is at `middle`, and isn't turned.
    pub fn new(middle: Vec3) -> Canvas {
        let mut server = RenderingServer::singleton();
        let [viewport, camera, scenario, environment] = [
            server.viewport_create(),
            server.camera_create(),
            server.scenario_create(),
            server.environment_create(),
        ]
        .map(DrawnRid);
        server.environment_set_background(environment.0, EnvironmentBg::COLOR);
        server.environment_set_bg_color(environment.0, Color::BLACK);
        server.camera_set_environment(camera.0, environment.0);
        server.camera_set_orthogonal(camera.0, 2.0, 0.1, 10.0);
        server
            .camera_set_transform(camera.0, Transform3D::new(Basis::IDENTITY, to_vector3(middle)));
        server.viewport_attach_camera(viewport.0, camera.0);
        server.viewport_set_scenario(viewport.0, scenario.0);
        server.viewport_set_update_mode(viewport.0, ViewportUpdateMode::DISABLED);
        server.viewport_set_active(viewport.0, true);
        Canvas {
            shown: Vec::new(),
            size: UVec2::ZERO,
            viewport,
            _camera: camera,
            scenario,
            _environment: environment,
        }
    }

    /// Takes all off it.
    pub fn clear(&mut self, size: UVec2) {
        (self.shown, self.size) = (Vec::new(), size);
        RenderingServer::singleton().viewport_set_size(
            self.viewport.0,
            size.x as i32,
            size.y as i32,
        );
    }

    /// Each corner is a vertex, and its place on the canvas.
    pub fn add(&mut self, source: &Source, corners: &[(u32, Vec2)]) {
        if corners.is_empty() {
            return;
        }
        let mesh = PackedMesh::of([source.buffers.spread(corners)].iter()).upload().mesh;
        let (instance, mut server) = (
            DrawnRid::instance(mesh.get_rid(), source.material.get_rid()),
            RenderingServer::singleton(),
        );
        server.instance_set_transform(instance.0, to_transform(source.to_global));
        server.instance_set_ignore_culling(instance.0, true);
        server.instance_set_scenario(instance.0, self.scenario.0);
        self.shown.push((instance, mesh, source.material.clone()));
    }

    pub fn draw(&mut self, pass: Pass) -> Result<Vec<[u8; 4]>, ExportError> {
        let mut server = RenderingServer::singleton();
        self.shown.iter_mut().for_each(|own| {
            own.2.set_shader_parameter("timeworn_pass", &(pass as i64).to_variant())
        });
        looks::send();
        server.viewport_set_update_mode(self.viewport.0, ViewportUpdateMode::ONCE);
        server.force_draw_ex().swap_buffers(false).done();
        let mut image = server
            .texture_2d_get(server.viewport_get_texture(self.viewport.0))
            .ok_or(ExportError::Undrawn)?;
        image.convert(Format::RGBA8);
        let pixels = image.get_data().as_slice().as_chunks().0.to_vec();
        (pixels.len() == self.size.element_product() as usize)
            .then_some(pixels)
            .ok_or(ExportError::Undrawn)
    }
}
