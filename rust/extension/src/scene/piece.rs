//! One mesh node and its materials, as a survey found them.

use std::hash::BuildHasher;
use std::rc::Rc;

use godot::classes::Material;
use godot::prelude::*;
use rustc_hash::FxBuildHasher;
use timeworn_core::asset::{AgedSurface, MeshMember};
use timeworn_core::glam::Affine3A;
use timeworn_core::model::{Kind, Orders, Placed, Rule};
use timeworn_core::shading::MaterialFault;

use super::material_spec::{MaterialSpec, Pass};
use super::source_mesh::SourceMesh;

pub struct SurveyedMaterial {
    pub material: Option<Gd<Material>>,
    pub spec: Result<MaterialSpec, MaterialFault>,
    pub rules: Vec<Rule>,
    /// Of everything above.
    pub(super) key: u64,
}

pub struct SurveyedPiece {
    pub node: InstanceId,
    pub source: Rc<SourceMesh>,
    pub placed: Placed,
    /// Changes with its place and its parents', but not as they turn.
    pub joints: u64,
    /// One for each surface.
    pub materials: Vec<Rc<SurveyedMaterial>>,
    pub overlay: Option<Pass>,
    pub named_kind: Option<Kind>,
    /// Whether it shelters what is behind it, and whether it is drawn.
    pub visible: bool,
    pub is_drawn: bool,
    pub orders: Orders,
}

impl SurveyedPiece {
    /// One of its surfaces as a member of a new mesh. `piece` is its own index in the bake.
    pub fn member(&self, piece: usize, surface: usize, place: Affine3A) -> MeshMember {
        let aged = self.is_aged(surface).then(|| AgedSurface {
            piece,
            surface,
            blends_linear: self.blends_linear(surface),
        });
        MeshMember { arrays: self.source.surfaces[surface].clone(), place, aged }
    }

    pub fn is_aged(&self, surface: usize) -> bool {
        self.source.surfaces[surface].has_faces() && self.materials[surface].spec.is_ok()
    }

    /// The same for pieces that can draw the same derived mesh.
    pub fn shape_key(&self) -> u64 {
        (0..self.materials.len()).fold(self.source.key, |key, surface| {
            FxBuildHasher.hash_one((key, self.is_aged(surface), self.blends_linear(surface)))
        })
    }

    fn blends_linear(&self, surface: usize) -> bool {
        self.materials[surface].spec.as_ref().is_ok_and(MaterialSpec::blends_colors_as_linear)
    }
}
