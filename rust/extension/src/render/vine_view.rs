//! Draws one grower's vines. It talks only to the rendering server, so the scene gets no node of ours.

use godot::classes::geometry_instance_3d::GiMode;
use godot::classes::geometry_instance_3d::ShadowCastingSetting;
use godot::classes::rendering_server::VisibilityRangeFadeMode;
use godot::classes::{ArrayMesh, MeshInstance3D, RenderingServer};
use godot::prelude::*;
use timeworn_core::look::Look;
use timeworn_core::vine::{Stage, VARIANTS};

use super::vine_material::{VineMaterial, VineStyle};
use crate::assets::growths::Grown;
use crate::assets::looks::LookSlot;
use crate::engine::to_aabb;
use crate::engine::{DrawnRid, InstanceSettings, to_transform};

/// Vines take the light of the probes this many meters over their host.
const ABOVE_ROOF: f32 = 0.5;

/// What an animation changes.
pub struct VineNumbers {
    pub look: Look,
    pub stage: Stage,
    pub is_tended: bool,
    /// The address of its building's damage, or 0.
    pub damage: u32,
}

pub struct VineView {
    /// Near and far. Before the material, so that the server lets go of that before it is freed.
    levels: Vec<(DrawnRid, Gd<ArrayMesh>)>,
    material: VineMaterial,
    look: LookSlot,
    /// With the distance at which the far mesh takes over.
    placed: Option<(InstanceSettings, f32)>,
}

impl VineView {
    pub fn new() -> VineView {
        let (material, look) = (VineMaterial::new(false), LookSlot::new());
        VineView { levels: Vec::new(), material, look, placed: None }
    }

    /// Tells the server only what it doesn't know yet. `placing` leads from meters.
    pub fn show(
        &mut self,
        grown: &Grown,
        style: &VineStyle,
        numbers: VineNumbers,
        placing: InstanceSettings,
    ) {
        let units_per_meter = placing.to_global.matrix3.y_axis.length().max(1e-9);
        self.material.set_style(style, 1.0 / units_per_meter);
        self.look.set(numbers.look.pack_alone());
        let uniforms = &mut self.material.uniforms;
        uniforms.set("timeworn_look_address", self.look.address);
        uniforms.set("timeworn_damage_address", numbers.damage);
        uniforms.set("timeworn_grown", numbers.stage.grown);
        uniforms.set("timeworn_missing", numbers.stage.missing);
        uniforms.set("timeworn_life_slot", numbers.stage.order as i64 / i64::from(VARIANTS));
        uniforms.set("timeworn_has_rubble", numbers.stage.has_rubble);
        uniforms.set("timeworn_tended", numbers.is_tended);
        if self.levels.first().is_none_or(|(_, near)| *near != grown.meshes[0].mesh) {
            let material = self.material.material.get_rid();
            let meshes = grown.meshes.iter().map(|level| level.mesh.clone());
            self.levels =
                meshes.map(|mesh| (DrawnRid::instance(mesh.get_rid(), material), mesh)).collect();
            self.placed = None;
        }
        let mut bounds = grown.bounds;
        if placing.light.takes_probes {
            // The probes are read at the middle, which would be indoors.
            bounds.max.y = 2.0 * (bounds.max.y.max(grown.host_top) + ABOVE_ROOF) - bounds.min.y;
        }
        // The server measures to the middle. From here on the nearest wall's leaves have thinned.
        let across = bounds.size().with_y(0.0).length().max(bounds.size().y);
        let handover = (style.detail_distance + across / 2.0) * units_per_meter;
        if self.placed.replace((placing, handover)) != Some((placing, handover)) {
            for ((instance, _), (from, to)) in self.levels.iter().zip(ranges(handover)) {
                instance.place(placing);
                RenderingServer::singleton().instance_set_custom_aabb(instance.0, to_aabb(bounds));
                let fade = VisibilityRangeFadeMode::DISABLED;
                RenderingServer::singleton()
                    .instance_geometry_set_visibility_range(instance.0, from, to, 0.0, 0.0, fade);
            }
        }
    }

    /// What it draws, as new nodes whose transforms are global.
    pub fn to_nodes(&self) -> Vec<Gd<MeshInstance3D>> {
        let placed = self.placed.filter(|(placing, _)| placing.scenario.is_valid());
        let Some((placing, handover)) = placed else { return Vec::new() };
        let levels =
            self.levels.iter().map(|(_, mesh)| mesh).zip(["Near", "Far"]).zip(ranges(handover));
        let drawn = levels.filter(|((mesh, _), _)| mesh.get_surface_count() > 0);
        let nodes = drawn.map(|((mesh, name), (from, to))| {
            let mut node = MeshInstance3D::new_alloc();
            node.set_name(name);
            node.set_mesh(mesh);
            node.set_material_override(&self.material.material);
            node.set_transform(to_transform(placing.to_global));
            node.set_layer_mask(placing.layers);
            node.set_gi_mode(if placing.light.takes_probes {
                GiMode::DYNAMIC
            } else {
                GiMode::DISABLED
            });
            node.set_visibility_range_begin(from);
            node.set_visibility_range_end(to);
            if !placing.casts_shadows {
                node.set_cast_shadows_setting(ShadowCastingSetting::OFF);
            }
            node
        });
        nodes.collect()
    }
}

/// The distances between which the near mesh and the far one are drawn; 0 is no limit.
fn ranges(handover: f32) -> [(f32, f32); 2] {
    [(0.0, handover), (handover, 0.0)]
}
