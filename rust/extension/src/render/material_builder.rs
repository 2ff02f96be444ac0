//! Picks the mesh and the materials that each piece of a building is drawn with.

use std::hash::BuildHasher;

use godot::classes::{ArrayMesh, Material, ShaderMaterial};
use godot::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::aged_material::{Features, MaterialSettings, aged_material};
use crate::assets::{BakedModel, SKIN_ONLY, SurfaceOrigin, shaders};
use crate::scene::SurveyedPiece;

pub type Materials = FxHashMap<u64, Gd<ShaderMaterial>>;

pub struct DrawnPiece {
    /// `None` for the node's own, as with the bias.
    pub mesh: Option<Gd<ArrayMesh>>,
    pub lod_bias: Option<f32>,
    pub materials: Vec<Option<Gd<Material>>>,
}

pub struct MaterialBuilder<'a> {
    baked: Option<&'a BakedModel>,
    settings: &'a MaterialSettings,
    /// The uniforms of every material, and their key.
    shared: (Vec<(&'static str, Variant)>, u64),
    old: &'a Materials,
    /// The aged materials in the drawn_pieces so far.
    pub used: Materials,
    pub has_new_materials: bool,
}

impl<'a> MaterialBuilder<'a> {
    /// It takes from `old` what still fits.
    pub fn new(
        baked: Option<&'a BakedModel>,
        settings: &'a MaterialSettings,
        old: &'a Materials,
    ) -> Self {
        let shared = settings.uniforms(baked);
        MaterialBuilder {
            baked,
            settings,
            shared,
            old,
            used: Materials::default(),
            has_new_materials: false,
        }
    }

    /// `index` is the piece's in the bake. `None` if the piece is drawn as it is.
    pub fn drawn(&mut self, piece: &SurveyedPiece, index: Option<usize>) -> Option<DrawnPiece> {
        let (fit, Features { assembling, is_open, .. }) =
            (self.baked.zip(index), self.settings.features);
        // What keeps the user's own material can't fly, and its glass can't break pane by pane.
        let is_glass = |surface: usize| fit.is_some_and(|(baked, at)| baked.is_glass[at][surface]);
        let is_veiled = |surface: usize| assembling || is_open && is_glass(surface);
        let unaged = |surface: usize| match is_veiled(surface) {
            true => shaders::veil(),
            false => piece.materials[surface].material.clone(),
        };
        let Some(derived) = fit.and_then(|(baked, at)| baked.meshes()[at].as_ref()) else {
            let surfaces = 0..piece.materials.len();
            let is_needed = surfaces.clone().any(is_veiled);
            return is_needed.then(|| DrawnPiece {
                mesh: None,
                lod_bias: None,
                materials: surfaces.map(unaged).collect(),
            });
        };
        let material =
            |origin: &SurfaceOrigin| self.aged(piece, origin).or_else(|| unaged(origin.source));
        Some(DrawnPiece {
            mesh: Some(derived.mesh.clone()),
            lod_bias: Some(if assembling || is_open { 1.0 } else { SKIN_ONLY }),
            materials: derived.surfaces.iter().map(material).collect(),
        })
    }

    fn aged(&mut self, piece: &SurveyedPiece, origin: &SurfaceOrigin) -> Option<Gd<Material>> {
        let spec = piece.materials[origin.source].spec.as_ref().ok().filter(|_| origin.aged)?;
        let extras = self.settings.extras(&piece.source.surfaces[origin.source], origin.kinds);
        let key = FxBuildHasher.hash_one((spec.key, extras, self.shared.1));
        let known = self.used.get(&key).or(self.old.get(&key)).cloned();
        self.has_new_materials |= known.is_none();
        let material = known.or_else(|| aged_material(spec, extras, &self.shared.0))?;
        self.used.insert(key, material.clone());
        Some(material.upcast())
    }
}
