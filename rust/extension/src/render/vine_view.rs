//! Draws one grower's vines. It talks only to the rendering server, so the scene gets no node of ours.

use godot::classes::geometry_instance_3d;
use godot::classes::rendering_server::{ShadowCastingSetting, VisibilityRangeFadeMode};
use godot::classes::{MeshInstance3D, RenderingServer, Texture2D};
use godot::prelude::*;
use timeworn_core::glam::Affine3A;
use timeworn_core::look::Look;
use timeworn_core::vine::{Stage, VARIANTS};

use super::vine_material::VineMaterial;
use crate::assets::VineMeshes;
use crate::engine::{self, to_transform};

/// What seldom changes.
#[derive(Clone, PartialEq)]
pub struct VineStyle {
    pub scenario: Rid,
    pub picture: Option<Gd<Texture2D>>,
    /// In meters.
    pub detail_distance: f32,
    pub layers: u32,
    pub casts_shadows: bool,
}

/// What an animation changes.
#[derive(Clone, Copy, PartialEq)]
pub struct VineNumbers {
    pub look: Look,
    pub stage: Stage,
    pub is_tended: bool,
    pub wind: Vector3,
    pub is_visible: bool,
}

pub struct VineView {
    /// Near and far.
    instances: [Rid; 2],
    material: VineMaterial,
    shown: Option<(Rid, VineStyle)>,
    numbers: Option<VineNumbers>,
    place: Option<Affine3A>,
}

impl VineView {
    pub fn new() -> VineView {
        VineView {
            instances: [(); 2].map(|()| RenderingServer::singleton().instance_create()),
            material: VineMaterial::new(""),
            shown: None,
            numbers: None,
            place: None,
        }
    }

    /// Tells the server only what it doesn't know yet. `to_global` is from meters.
    pub fn show(
        &mut self,
        meshes: &VineMeshes,
        style: &VineStyle,
        numbers: VineNumbers,
        to_global: Affine3A,
    ) {
        let last = self.numbers.replace(numbers);
        if last != Some(numbers) {
            self.send_numbers(numbers, last);
        }
        if self
            .shown
            .as_ref()
            .is_none_or(|shown| (shown.0, &shown.1) != (meshes.levels[0].mesh, style))
        {
            self.set_meshes(meshes, style);
            self.place = None;
        }
        if self.place.replace(to_global) != Some(to_global) {
            self.send_place(meshes, style, to_global);
        }
    }

    /// What it draws, as new nodes whose transforms are global.
    pub fn to_nodes(&self, meshes: &VineMeshes) -> Vec<Gd<MeshInstance3D>> {
        let place = self.place.filter(|_| self.numbers.is_some_and(|it| it.is_visible));
        let Some(((_, style), place)) = self.shown.as_ref().zip(place) else { return Vec::new() };
        let levels = meshes.levels.iter().zip(["Near", "Far"]).zip(ranges(meshes, style, place));
        let nodes = levels.filter_map(|((level, name), (from, to))| {
            let (mesh, mut node) = (level.to_resource()?, MeshInstance3D::new_alloc());
            node.set_name(name);
            node.set_mesh(&mesh);
            node.set_material_override(self.material.resource());
            node.set_transform(to_transform(place));
            node.set_layer_mask(style.layers);
            node.set_visibility_range_begin(from);
            node.set_visibility_range_end(to);
            if !style.casts_shadows {
                node.set_cast_shadows_setting(geometry_instance_3d::ShadowCastingSetting::OFF);
            }
            Some(node)
        });
        nodes.collect()
    }

    fn send_numbers(&mut self, numbers: VineNumbers, last: Option<VineNumbers>) {
        self.material.set_wind(numbers.wind);
        // As a Color it would be converted from sRGB.
        self.material.set("timeworn_material_look", Vector4::from_array(numbers.look.pack()));
        self.material.set("timeworn_grown", numbers.stage.grown);
        self.material.set("timeworn_missing", numbers.stage.missing);
        self.material.set("timeworn_life_slot", numbers.stage.order as i64 / i64::from(VARIANTS));
        self.material.set("timeworn_tended", numbers.is_tended);
        if last.map(|last| last.is_visible) != Some(numbers.is_visible) {
            for instance in self.instances {
                RenderingServer::singleton().instance_set_visible(instance, numbers.is_visible);
            }
        }
    }

    fn set_meshes(&mut self, meshes: &VineMeshes, style: &VineStyle) {
        self.material.set_leaves(style.picture.as_ref(), style.detail_distance);
        let mut server = RenderingServer::singleton();
        let shadows =
            if style.casts_shadows { ShadowCastingSetting::ON } else { ShadowCastingSetting::OFF };
        for (instance, level) in self.instances.into_iter().zip(&meshes.levels) {
            server.instance_set_base(instance, level.mesh);
            server.instance_geometry_set_material_override(instance, self.material.rid());
            server.instance_set_scenario(instance, style.scenario);
            server.instance_set_layer_mask(instance, style.layers);
            server.instance_geometry_set_cast_shadows_setting(instance, shadows);
        }
        self.shown = Some((meshes.levels[0].mesh, style.clone()));
    }

    fn send_place(&mut self, meshes: &VineMeshes, style: &VineStyle, to_global: Affine3A) {
        self.material.set("timeworn_meters_per_unit", 1.0 / units_per_meter(to_global));
        let mut server = RenderingServer::singleton();
        for (instance, (from, to)) in
            self.instances.into_iter().zip(ranges(meshes, style, to_global))
        {
            server.instance_set_transform(instance, to_transform(to_global));
            server.instance_geometry_set_visibility_range(
                instance,
                from,
                to,
                0.0,
                0.0,
                VisibilityRangeFadeMode::DISABLED,
            );
        }
    }
}

impl Drop for VineView {
    fn drop(&mut self) {
        self.instances.into_iter().for_each(engine::free_drawn);
    }
}

fn units_per_meter(to_global: Affine3A) -> f32 {
    to_global.matrix3.y_axis.length().max(1e-9)
}

/// The distances between which the near mesh and the far one are drawn; 0 is no limit.
fn ranges(meshes: &VineMeshes, style: &VineStyle, to_global: Affine3A) -> [(f32, f32); 2] {
    // The server measures to the middle. From here on even the nearest leaf has thinned.
    let handover =
        (style.detail_distance + meshes.bounds.size.length() / 2.0) * units_per_meter(to_global);
    [(0.0, handover), (handover, 0.0)]
}
