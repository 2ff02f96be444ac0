//! One building's aged materials, and the stand-ins that wear them.
//!
//! The look is an ordinary uniform of the building's own materials. Instance uniforms would run out
//! at 256 nodes on Compatibility; shaders and meshes are shared all the same.

use std::hash::BuildHasher;
use std::sync::Arc;

use godot::classes::{ArrayMesh, Material, ShaderMaterial};
use godot::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::aged_material::{Features, MaterialSettings, aged_material};
use super::derived_mesh::SKIN_ONLY;
use super::stand_in::StandIn;
use super::{BakedModel, variants};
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

pub struct Outfit {
    /// Before the materials, so that the server lets go of them before they are freed.
    stand_ins: FxHashMap<InstanceId, StandIn>,
    materials: FxHashMap<u64, Gd<ShaderMaterial>>,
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
        let (shared, shared_key) = settings.uniforms(baked);
        let Features { assembling, is_open, batched, .. } = settings.features;
        let margin = self.shown.map_or(0.0, |shown| shown.margin);
        let old_materials = std::mem::take(&mut self.materials);
        let mut old_stand_ins = std::mem::take(&mut self.stand_ins);
        for (piece, index) in pieces {
            let Ok(node) = Gd::try_from_instance_id(piece.node) else { continue };
            let mut stand_in = || {
                let known = old_stand_ins.remove(&piece.node);
                known.unwrap_or_else(|| StandIn::new(&node, self.on_edit.clone()))
            };
            if batched {
                let mut stand_in = stand_in();
                stand_in.draw(&piece.source, Some(&self.nothing), Vec::new());
                self.stand_ins.insert(piece.node, stand_in);
                continue;
            }
            let derived = baked.zip(index).and_then(|(baked, at)| baked.meshes()[at].as_ref());
            // What keeps the user's own material can't fly, and its glass can't break pane by pane.
            let is_glass = |surface: usize| {
                baked.zip(index).is_some_and(|(baked, index)| baked.is_glass[index][surface])
            };
            let is_veiled = |surface: usize| assembling || is_open && is_glass(surface);
            let unaged = |surface: usize| match is_veiled(surface) {
                true => variants::veil(),
                false => piece.materials[surface].material.clone(),
            };
            let surfaces = 0..piece.materials.len();
            if derived.is_none() && !surfaces.clone().any(is_veiled) {
                continue;
            }
            let mut stand_in = stand_in();
            let materials = derived.iter().flat_map(|derived| &derived.surfaces).map(|origin| {
                let given = &piece.materials[origin.source];
                let extras = settings.extras(&piece.source.surfaces[origin.source], origin.kinds);
                let aged = given.recipe.as_ref().ok().filter(|_| origin.aged).and_then(|recipe| {
                    let key = FxBuildHasher.hash_one((recipe.key, extras, shared_key));
                    let known = self.materials.get(&key).or(old_materials.get(&key)).cloned();
                    let material = known.or_else(|| {
                        self.shown = None;
                        aged_material(recipe, extras, &shared)
                    })?;
                    self.materials.insert(key, material.clone());
                    Some(material.upcast::<Material>())
                });
                aged.or_else(|| unaged(origin.source))
            });
            let materials = match derived {
                Some(_) => materials.collect(),
                None => surfaces.map(unaged).collect(),
            };
            stand_in.draw(&piece.source, derived.map(|derived| &derived.mesh), materials);
            stand_in
                .set_lod_bias(derived.map(|_| if assembling || is_open { 1.0 } else { SKIN_ONLY }));
            stand_in.set_margin(margin);
            self.stand_ins.insert(piece.node, stand_in);
        }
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
            uniforms.extend([
                // As a Color it would be converted from sRGB.
                ("timeworn_material_look", Vector4::from_array(numbers.look).to_variant()),
                ("timeworn_night", numbers.night.to_variant()),
                ("timeworn_has_rubble", numbers.rubble.to_variant()),
            ]);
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
