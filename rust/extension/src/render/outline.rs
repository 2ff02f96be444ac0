//! Lines that only the editor shows. They exist only in the rendering server, so nothing is saved.

use std::f32::consts::{FRAC_1_SQRT_2, TAU};

use godot::classes::base_material_3d::{Flags, ShadingMode};
use godot::classes::mesh::PrimitiveType;
use godot::classes::rendering_server::ShadowCastingSetting;
use godot::classes::{ImmediateMesh, RenderingServer, StandardMaterial3D};
use godot::prelude::*;

use crate::engine::DrawnRid;

pub struct LineDrawing {
    instance: DrawnRid,
    _mesh: Gd<ImmediateMesh>,
}

/// The edges of a box round the origin, or of the upright cylinder in it.
pub fn box_loops(size: Vector3, is_round: bool) -> impl Iterator<Item = Vec<Vector3>> {
    let (corners, radius) = if is_round { (32, 0.5) } else { (4, FRAC_1_SQRT_2) };
    let point = move |corner: u8, y: f32| {
        let angle = TAU * (f32::from(corner) / f32::from(corners) + 0.125);
        Vector3::new(angle.cos() * radius, y, angle.sin() * radius) * size
    };
    let rims = [-0.5, 0.5].map(|y| (0..corners).map(|corner| point(corner, y)).collect());
    let posts = (0..4).map(move |post| [-0.5, 0.5].map(|y| point(post * corners / 4, y)).to_vec());
    rims.into_iter().chain(posts)
}

pub fn line_material(color: Color) -> Gd<StandardMaterial3D> {
    let mut material = StandardMaterial3D::new_gd();
    material.set_shading_mode(ShadingMode::UNSHADED);
    material.set_flag(Flags::DISABLE_FOG, true);
    material.set_albedo(color);
    material
}

impl LineDrawing {
    /// Each loop is closed, and in the node's space. `None` if the node is in no world.
    pub fn new(node: &Gd<Node3D>, loops: &[(Color, Vec<Vector3>)]) -> Option<LineDrawing> {
        let (scenario, mut mesh) = (node.get_world_3d()?.get_scenario(), ImmediateMesh::new_gd());
        for (color, points) in loops {
            mesh.surface_begin_ex(PrimitiveType::LINE_STRIP)
                .material(&line_material(*color))
                .done();
            points.iter().chain(points.first()).for_each(|&point| mesh.surface_add_vertex(point));
            mesh.surface_end();
        }
        let mut server = RenderingServer::singleton();
        let instance = DrawnRid(server.instance_create2(mesh.get_rid(), scenario));
        server.instance_geometry_set_cast_shadows_setting(instance.0, ShadowCastingSetting::OFF);
        let outline = LineDrawing { instance, _mesh: mesh };
        outline.follow(node);
        Some(outline)
    }

    pub fn follow(&self, node: &Gd<Node3D>) {
        let mut server = RenderingServer::singleton();
        server.instance_set_transform(self.instance.0, node.get_global_transform());
        server.instance_set_visible(self.instance.0, node.is_visible_in_tree());
    }
}
