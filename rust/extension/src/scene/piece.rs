//! One mesh node and its materials, as a survey found them.

use std::hash::BuildHasher;
use std::rc::Rc;

use godot::classes::Material;
use godot::prelude::*;
use rustc_hash::FxBuildHasher;
use timeworn_core::model::{Kind, Orders, Placed, Rule};

use super::material_spec::MaterialSpec;
use super::source_mesh::SourceMesh;

pub struct SurveyedMaterial {
    pub material: Option<Gd<Material>>,
    /// How to age it, or why it can't be.
    pub spec: Result<MaterialSpec, String>,
    pub rules: Vec<Rule>,
    /// Of everything above.
    pub(super) key: u64,
}

pub struct SurveyedPiece {
    pub node: InstanceId,
    pub source: Rc<SourceMesh>,
    pub placed: Placed,
    /// One for each surface.
    pub materials: Vec<Rc<SurveyedMaterial>>,
    pub named_kind: Option<Kind>,
    /// Whether it shelters what is behind it, and whether it is drawn.
    pub visible: bool,
    pub is_drawn: bool,
    pub orders: Orders,
}

/// A piece's mesh, and which of its surfaces age.
#[derive(Clone)]
pub struct PieceMesh {
    pub source: Rc<SourceMesh>,
    pub aged: Vec<bool>,
    /// For each surface, whether a cut must mix its sRGB vertex colors as linear ones.
    pub blends_linear: Vec<bool>,
}

impl SurveyedPiece {
    pub fn mesh(&self) -> PieceMesh {
        PieceMesh {
            source: self.source.clone(),
            aged: self.aged().collect(),
            blends_linear: self.blends_linear().collect(),
        }
    }

    /// The same for pieces that can draw the same derived mesh.
    pub fn shape_key(&self) -> u64 {
        self.aged()
            .zip(self.blends_linear())
            .fold(self.source.key, |key, own| FxBuildHasher.hash_one((key, own)))
    }

    fn blends_linear(&self) -> impl Iterator<Item = bool> {
        self.materials
            .iter()
            .map(|it| it.spec.as_ref().is_ok_and(MaterialSpec::blends_colors_as_linear))
    }

    fn aged(&self) -> impl Iterator<Item = bool> {
        let surfaces = self.source.surfaces.iter().zip(&self.materials);
        surfaces.map(|(surface, material)| surface.has_faces() && material.spec.is_ok())
    }
}
