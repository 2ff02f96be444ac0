//! One building's aged materials, and the stand-ins that wear them.
//!
//! The look is an ordinary uniform of the building's own materials. Instance uniforms would run out
//! at 256 nodes on Compatibility; shaders and meshes are shared all the same.

use std::sync::Arc;

use godot::classes::ArrayMesh;
use godot::prelude::*;
use rustc_hash::FxHashMap;

use super::BakedModel;
use super::aged_material::{Features, MaterialSettings};
use super::stand_in::StandIn;
use super::tailor::{Garment, Materials, Tailor};
use crate::ruin::Assembly;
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

pub struct Outfit {
    /// Before the materials, so that the server lets go of them before they are freed.
    stand_ins: FxHashMap<InstanceId, StandIn>,
    materials: Materials,
    shown: Option<Numbers>,
    features: Features,
    /// What its nodes draw while a batch draws the building.
    nothing: Gd<ArrayMesh>,
    on_edit: Arc<dyn Fn() + Send + Sync>,
}

impl Outfit {
    /// `on_edit` is called when one of its nodes gets another mesh or leaves the tree.
    pub fn new(on_edit: impl Fn() + Send + Sync + 'static) -> Outfit {
        let (stand_ins, materials, features) = Default::default();
        Outfit {
            stand_ins,
            materials,
            shown: None,
            features,
            nothing: ArrayMesh::new_gd(),
            on_edit: Arc::new(on_edit),
        }
    }

    /// Draws each piece with the baked mesh of the given index. One that has none keeps its own.
    pub fn put_on<'a>(
        &mut self,
        baked: Option<&BakedModel>,
        pieces: impl Iterator<Item = (&'a SurveyedPiece, Option<usize>)>,
        settings: &MaterialSettings,
    ) {
        let margin = self.shown.map_or(0.0, |shown| shown.margin);
        let old_materials = std::mem::take(&mut self.materials);
        let mut old_stand_ins = std::mem::take(&mut self.stand_ins);
        let mut tailor = Tailor::new(baked, settings, &old_materials);
        for (piece, index) in pieces {
            let garment = match settings.features.batched {
                true => Some(Garment {
                    mesh: Some(self.nothing.clone()),
                    lod_bias: None,
                    materials: Vec::new(),
                }),
                false => tailor.garment(piece, index),
            };
            let (Some(garment), Ok(node)) = (garment, Gd::try_from_instance_id(piece.node)) else {
                continue;
            };
            let known = old_stand_ins.remove(&piece.node);
            let mut stand_in = known.unwrap_or_else(|| StandIn::new(&node, self.on_edit.clone()));
            stand_in.draw(&piece.source, garment.mesh.as_ref(), garment.materials);
            stand_in.set_lod_bias(garment.lod_bias);
            stand_in.set_margin(margin);
            self.stand_ins.insert(piece.node, stand_in);
        }
        self.shown.take_if(|_| tailor.has_new_materials);
        self.materials = tailor.used;
        self.features = settings.features;
    }

    pub fn doubt(&mut self) {
        self.stand_ins.values_mut().for_each(StandIn::doubt);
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
            self.stand_ins.values_mut().for_each(|stand_in| stand_in.set_margin(numbers.margin));
        }
    }

    pub fn features(&self) -> Features {
        self.features
    }
}
