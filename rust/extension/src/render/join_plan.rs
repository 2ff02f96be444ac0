//! All that a batch needs to draw a baked model: its surfaces, sorted by the material that they share.

use std::hash::{BuildHasher, Hash, Hasher};
use std::rc::Rc;
use std::sync::Arc;

use godot::classes::{MeshInstance3D, RenderingServer};
use godot::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHasher};
use timeworn_core::asset::{MeshMember, MeshPlan, MeshUse};
use timeworn_core::glam::Affine3A;

use super::material_builder::{MaterialBuilder, Shading};
use super::material_set::MaterialSet;
use super::material_settings::MaterialSettings;
use crate::assets::bakes::SharedBake;
use crate::assets::{MeshJob, ModelMesh, Tracker};
use crate::jobs::{Pace, WorkError};
use crate::scene::SourceMesh;

#[derive(Clone)]
pub struct JoinPlan {
    pub bake: Rc<SharedBake>,
    /// From the surveyed node's space to the bake's.
    pub from_local: Affine3A,
    /// Each group becomes one surface, and so one draw call.
    mesh: Arc<MeshPlan>,
    shadings: Vec<Shading>,
    pub settings: MaterialSettings,
    /// Changes with the mesh that it gives.
    pub mesh_key: u64,
    /// Changes with the materials too.
    pub key: u64,
}

impl JoinPlan {
    /// `None` until the tracker has a bake of what it last surveyed. `others` are meshes that don't
    /// age, with their places below the surveyed node.
    pub fn of(
        tracker: &Tracker,
        mut settings: MaterialSettings,
        others: &[(Gd<MeshInstance3D>, Affine3A)],
    ) -> Option<JoinPlan> {
        let (survey, node_bake) = tracker.current()?;
        let bake = node_bake.bake.clone().filter(|bake| bake.baked().is_some())?;
        let (mut groups, mut shadings) = (Vec::<Vec<MeshMember>>::new(), Vec::new());
        let (mut numbers, mut mesh, mut materials) =
            <(FxHashMap<_, _>, FxHasher, FxHasher)>::default();
        let mut add = |source: (u64, usize), member: MeshMember, shading: Shading| {
            let material = match &shading {
                Shading::Aged { material, .. } => {
                    Ok(material.spec.as_ref().map(|spec| spec.key).ok())
                }
                Shading::Plain(material) => Err(material.as_ref().map(Gd::instance_id)),
            };
            let key = FxBuildHasher.hash_one((material, member.format()));
            if member.arrays.has_faces() {
                let group = *numbers.entry(key).or_insert_with(|| {
                    groups.push(Vec::new());
                    shadings.push(shading);
                    groups.len() - 1
                });
                (group, source, member.place.to_cols_array().map(f32::to_bits)).hash(&mut mesh);
                key.hash(&mut materials);
                groups[group].push(member);
            }
        };
        for (number, piece) in survey.pieces.iter().enumerate().filter(|(_, piece)| piece.is_drawn)
        {
            for surface in 0..piece.materials.len() {
                let member =
                    piece.member(number, surface, bake.model.pieces[number].placed.transform);
                add((piece.source.key, surface), member, Shading::of(piece, surface));
            }
        }
        for (node, place) in others {
            let Some(source) = node.get_mesh().as_ref().map(SourceMesh::of) else { continue };
            for (surface, arrays) in source.surfaces.iter().cloned().enumerate() {
                let member =
                    MeshMember { arrays, place: node_bake.from_local * *place, aged: None };
                add(
                    (source.key, surface),
                    member,
                    Shading::Plain(node.get_active_material(surface as i32)),
                );
            }
        }
        bake.key.hash(&mut mesh);
        settings.features.batched = true;
        let switches = (settings.features, settings.authored_wear);
        (mesh.finish(), settings.uniforms(None).1, switches).hash(&mut materials);
        let (mesh_key, key, from_local) = (mesh.finish(), materials.finish(), node_bake.from_local);
        let mesh = Arc::new(MeshPlan { groups, usage: MeshUse::Batch });
        Some(JoinPlan { bake, from_local, mesh, shadings, settings, mesh_key, key })
    }

    /// The same for the buildings whose parts fly.
    pub fn assembling(&self) -> JoinPlan {
        let mut plan = self.clone();
        plan.settings.features.assembling = true;
        plan
    }

    pub fn start(&self) -> Result<MeshJob, WorkError> {
        if self.shadings.len() > RenderingServer::MAX_MESH_SURFACES as usize {
            return Err(WorkError::TooManyMaterials(self.shadings.len()));
        }
        let baked = self.bake.baked().ok_or(WorkError::NoMemory)?;
        Ok(MeshJob::start(baked.bake.clone(), vec![self.mesh.clone()]))
    }

    /// Gives its mesh its materials, unless the pace leaves that to a later call. Says whether it did.
    pub fn set_materials(
        &self,
        mesh: &mut ModelMesh,
        materials: &mut MaterialSet,
        pace: Pace,
    ) -> bool {
        let mut builder = MaterialBuilder::new(self.bake.baked(), &self.settings, materials, pace);
        let surfaces = mesh.surfaces.iter();
        let chosen = Vec::from_iter(
            surfaces.map(|&(group, kinds)| builder.material(&self.shadings[group], kinds)),
        );
        let MaterialBuilder { built, is_complete, .. } = builder;
        // They are freed only once the server has let go of them.
        let _old = materials.replace(built);
        for (surface, material) in (0..).zip(chosen).filter(|_| is_complete) {
            mesh.mesh.surface_set_material(surface, material.as_ref());
        }
        is_complete
    }
}
