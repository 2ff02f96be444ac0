//! Draws one building's nodes with their baked meshes and aged materials.
//!
//! The look is an ordinary uniform of the building's own materials. Instance uniforms would run out
//! at 256 nodes on Compatibility; shaders and meshes are shared all the same.

use std::sync::Arc;

use godot::classes::ArrayMesh;
use godot::prelude::*;
use rustc_hash::FxHashMap;

use super::aged_material::{Features, MaterialSettings};
use super::assembly::Assembly;
use super::material_builder::{DrawnPiece, MaterialBuilder, Materials};
use super::mesh_override::MeshOverride;
use crate::assets::BakedModel;
use crate::scene::SurveyedPiece;

/// What an animation changes.
#[derive(Clone, Copy, PartialEq)]
pub struct Numbers {
    pub look: [f32; 4],
    pub night: bool,
    pub rubble: bool,
    pub assembly: Assembly,
    /// How far parts may be from their places, in global units.
    pub margin: f32,
}

impl Numbers {
    /// But for those of the assembly.
    pub fn uniforms(&self) -> [(&'static str, Variant); 3] {
        [
            // As a Color it would be converted from sRGB.
            ("timeworn_material_look", Vector4::from_array(self.look).to_variant()),
            ("timeworn_night", self.night.to_variant()),
            ("timeworn_has_rubble", self.rubble.to_variant()),
        ]
    }
}

pub struct AgedMeshes {
    /// Before the materials, so that the server lets go of them before they are freed.
    overrides: FxHashMap<InstanceId, MeshOverride>,
    materials: Materials,
    shown: Option<Numbers>,
    features: Features,
    /// What its nodes draw while a batch draws the building.
    nothing: Gd<ArrayMesh>,
    on_edit: Arc<dyn Fn() + Send + Sync>,
}

impl AgedMeshes {
    /// `on_edit` is called when one of its nodes gets another mesh or leaves the tree.
    pub fn new(on_edit: impl Fn() + Send + Sync + 'static) -> AgedMeshes {
        let (overrides, materials, features) = Default::default();
        AgedMeshes {
            overrides,
            materials,
            shown: None,
            features,
            nothing: ArrayMesh::new_gd(),
            on_edit: Arc::new(on_edit),
        }
    }

    /// Draws each piece with the baked mesh of the given index. One that has none keeps its own.
    pub fn apply<'a>(
        &mut self,
        baked: Option<&BakedModel>,
        pieces: impl Iterator<Item = (&'a SurveyedPiece, Option<usize>)>,
        settings: &MaterialSettings,
    ) {
        let margin = self.shown.map_or(0.0, |shown| shown.margin);
        let old_materials = std::mem::take(&mut self.materials);
        let mut old_overrides = std::mem::take(&mut self.overrides);
        let mut builder = MaterialBuilder::new(baked, settings, &old_materials);
        for (piece, index) in pieces {
            let drawn = match settings.features.batched {
                true => Some(DrawnPiece {
                    mesh: Some(self.nothing.clone()),
                    lod_bias: None,
                    materials: Vec::new(),
                }),
                false => builder.drawn(piece, index),
            };
            let (Some(drawn), Ok(node)) = (drawn, Gd::try_from_instance_id(piece.node)) else {
                continue;
            };
            let known = old_overrides.remove(&piece.node);
            let mut mesh_override =
                known.unwrap_or_else(|| MeshOverride::new(&node, self.on_edit.clone()));
            mesh_override.draw(&piece.source, drawn.mesh.as_ref(), drawn.materials);
            mesh_override.set_lod_bias(drawn.lod_bias);
            mesh_override.set_margin(margin);
            self.overrides.insert(piece.node, mesh_override);
        }
        self.shown.take_if(|_| builder.has_new_materials);
        self.materials = builder.used;
        self.features = settings.features;
    }

    pub fn resend(&mut self) {
        self.overrides.values_mut().for_each(MeshOverride::resend);
    }

    /// Tells the materials only what they don't know yet.
    pub fn show(&mut self, numbers: Numbers) {
        let last = self.shown.replace(numbers);
        let mut uniforms = Vec::new();
        if last.is_none_or(|it| {
            (it.look, it.night, it.rubble) != (numbers.look, numbers.night, numbers.rubble)
        }) {
            uniforms.extend(numbers.uniforms());
        }
        if self.features.assembling && last.is_none_or(|last| last.assembly != numbers.assembly) {
            uniforms.extend(numbers.assembly.uniforms());
        }
        for (name, value) in uniforms {
            let name = StringName::from(name);
            self.materials
                .values_mut()
                .for_each(|material| material.set_shader_parameter(&name, &value));
        }
        if last.is_none_or(|last| last.margin != numbers.margin) {
            self.overrides
                .values_mut()
                .for_each(|mesh_override| mesh_override.set_margin(numbers.margin));
        }
    }

    pub fn features(&self) -> Features {
        self.features
    }
}
