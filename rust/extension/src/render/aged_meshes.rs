//! Draws one building's nodes with their baked meshes and aged materials.
//!
//! The look's address is an ordinary uniform of the building's own materials. Instance uniforms would
//! run out at 256 nodes on Compatibility; shaders and meshes are shared all the same.

use std::sync::Arc;

use godot::classes::ArrayMesh;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use timeworn_core::condition::Assembly;
use timeworn_core::glam::Affine3A;

use super::Weather;
use super::material_builder::{DrawnPiece, MaterialBuilder};
use super::material_set::MaterialSet;
use super::material_settings::{Features, MaterialSettings};
use super::mesh_override::MeshOverride;
use crate::assets::BakedModel;
use crate::assets::looks::LookSlot;
use crate::engine::to_transform;
use crate::jobs::Pace;
use crate::scene::SurveyedPiece;

/// What an animation changes.
#[derive(Clone, Copy)]
pub struct Numbers {
    pub look: [f32; 4],
    /// The address of its damage, or 0.
    pub damage: u32,
    pub weather: Weather,
    pub rubble: bool,
    pub assembly: Assembly,
    /// How far parts may be from their places, in global units.
    pub margin: f32,
    /// From the bake's space to where the pattern is fixed in the world.
    pub anchor: Affine3A,
}

impl Numbers {
    /// `look` is the address at which the look is kept.
    pub fn show(self, look: u32, materials: &mut MaterialSet) {
        materials.set("timeworn_look_address", look);
        materials.set("timeworn_damage_address", self.damage);
        materials.set("timeworn_anchor", to_transform(self.anchor));
        materials.set("timeworn_night", self.weather.night);
        materials.set("timeworn_weather_address", self.weather.address);
        materials.set("timeworn_has_rubble", self.rubble);
        if self.assembly.is_moving() {
            materials.set_assembly(self.assembly);
        }
    }
}

pub struct AgedMeshes {
    /// Before the materials, so that the server lets go of them before they are freed.
    overrides: FxHashMap<InstanceId, MeshOverride>,
    pub materials: MaterialSet,
    look: LookSlot,
    margin: f32,
    /// `None` until it has drawn.
    pub features: Option<Features>,
    /// What its nodes draw while a batch draws the building.
    nothing: Gd<ArrayMesh>,
    on_edit: Arc<dyn Fn() + Send + Sync>,
}

impl AgedMeshes {
    /// `on_edit` is called when one of its nodes gets another mesh or leaves the tree.
    pub fn new(on_edit: impl Fn() + Send + Sync + 'static) -> AgedMeshes {
        let (overrides, materials, margin, features) = Default::default();
        let (look, nothing, on_edit) = (LookSlot::new(), ArrayMesh::new_gd(), Arc::new(on_edit));
        AgedMeshes { overrides, materials, look, margin, features, nothing, on_edit }
    }

    /// Draws each piece with the baked mesh of the given index. One that has none keeps its own.
    /// Only the first time may the pace leave that to a later call.
    pub fn apply<'a>(
        &mut self,
        baked: Option<&BakedModel>,
        pieces: impl Iterator<Item = (&'a SurveyedPiece, Option<usize>)>,
        settings: &MaterialSettings,
        pace: Pace,
    ) {
        let pace = if self.features.is_some() { pace.at_once() } else { pace };
        let mut builder = MaterialBuilder::new(baked, settings, &self.materials, pace);
        let hidden = || DrawnPiece {
            mesh: Some(self.nothing.clone()),
            lod_factor: 1.0,
            materials: Vec::new(),
            overlay: None,
        };
        let drawn = pieces.filter_map(|(piece, index)| match settings.features.batched {
            true => Some((piece, hidden())),
            false => Some((piece, builder.drawn(piece, index)?)),
        });
        let (drawn, is_complete): (Vec<_>, _) = (drawn.collect(), builder.is_complete);
        let _old_materials = self.materials.replace(builder.built);
        if !is_complete {
            return;
        }
        let mut old_overrides = std::mem::take(&mut self.overrides);
        for (piece, drawn) in drawn {
            let Ok(node) = Gd::try_from_instance_id(piece.node) else { continue };
            let known = old_overrides.remove(&piece.node);
            let mut own = known.unwrap_or_else(|| MeshOverride::new(&node, self.on_edit.clone()));
            own.draw(
                &piece.source,
                drawn.mesh.as_ref(),
                [drawn.overlay].into_iter().chain(drawn.materials).collect(),
            );
            own.set_lod_factor(drawn.lod_factor);
            own.set_margin(self.margin);
            self.overrides.insert(piece.node, own);
        }
        self.features = Some(settings.features);
    }

    pub fn look_address(&self) -> u32 {
        self.look.address
    }

    pub fn resend(&mut self) {
        self.overrides.values_mut().for_each(MeshOverride::resend);
    }

    pub fn show(&mut self, numbers: Numbers) {
        self.look.set(numbers.look);
        numbers.show(self.look.address, &mut self.materials);
        if std::mem::replace(&mut self.margin, numbers.margin) != numbers.margin {
            self.overrides.values_mut().for_each(|own| own.set_margin(numbers.margin));
        }
    }
}
