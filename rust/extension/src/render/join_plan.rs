//! All that a batch needs to draw a baked model: its surfaces, sorted by the material that they share.

use std::hash::{BuildHasher, Hash, Hasher};
use std::rc::Rc;

use godot::classes::mesh::ArrayFormat;
use godot::classes::{Material, MeshInstance3D};
use godot::obj::{EngineBitfield, EngineEnum};
use godot::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHasher};
use timeworn_core::glam::Affine3A;

use super::aged_material::MaterialSettings;
use crate::assets::bakes::SharedBake;
use crate::assets::{BakedModel, Tracker};
use crate::scene::{SourceMesh, SourceSurface, SurveyedMaterial};

pub struct JoinPlan {
    pub bake: Rc<SharedBake>,
    /// From the surveyed node's space to the bake's.
    pub from_local: Affine3A,
    /// Each becomes one surface, and so one draw call.
    pub(super) groups: Vec<Vec<Member>>,
    pub settings: MaterialSettings,
    /// Changes with the mesh that it gives.
    pub mesh_key: u64,
    /// Changes with the materials too.
    pub key: u64,
}

pub(super) struct Member {
    source: Rc<SourceMesh>,
    pub surface: usize,
    /// From its mesh to the bake.
    pub place: Affine3A,
    pub shading: Shading,
}

pub(super) enum Shading {
    Aged { piece: usize, material: Rc<SurveyedMaterial>, blends_linear: bool },
    Plain(Option<Gd<Material>>),
}

impl Member {
    pub fn source(&self) -> &SourceSurface {
        &self.source.surfaces[self.surface]
    }

    fn group_key(&self) -> u64 {
        let spec = match &self.shading {
            Shading::Aged { material, .. } => Ok(material.spec.as_ref().map(|it| it.key).ok()),
            Shading::Plain(material) => Err(material.as_ref().map(Gd::instance_id)),
        };
        let storage = ArrayFormat::FLAG_COMPRESS_ATTRIBUTES | ArrayFormat::INDEX;
        FxBuildHasher.hash_one((
            spec,
            self.source().format & !storage.ord(),
            self.source().primitive.ord(),
        ))
    }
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
        let (bake, from_local) = (node_bake.bake.clone()?, node_bake.from_local);
        let mut members = Vec::new();
        for (piece, surveyed) in survey.pieces.iter().enumerate().filter(|it| it.1.is_drawn) {
            let (mesh, place) = (surveyed.mesh(), bake.model.pieces[piece].placed.transform);
            members.extend(surveyed.materials.iter().enumerate().map(|(surface, material)| {
                let (material, blends_linear) = (material.clone(), mesh.blends_linear[surface]);
                let shading = match mesh.aged[surface] {
                    true => Shading::Aged { piece, material, blends_linear },
                    false => Shading::Plain(material.material.clone()),
                };
                Member { source: surveyed.source.clone(), surface, place, shading }
            }));
        }
        for (node, place) in others {
            let Some(source) = node.get_mesh().as_ref().map(SourceMesh::of) else { continue };
            members.extend((0..source.surfaces.len()).map(|surface| Member {
                source: source.clone(),
                surface,
                place: from_local * *place,
                shading: Shading::Plain(node.get_active_material(surface as i32)),
            }));
        }

        let (mut groups, mut numbers) = (Vec::<Vec<Member>>::new(), FxHashMap::default());
        let (mut mesh, mut materials) = (FxHasher::default(), FxHasher::default());
        for member in members.into_iter().filter(|member| member.source().has_faces()) {
            let key = member.group_key();
            let group = *numbers.entry(key).or_insert_with(|| {
                groups.push(Vec::new());
                groups.len() - 1
            });
            let place = member.place.to_cols_array().map(f32::to_bits);
            (group, member.source.key, member.surface, place).hash(&mut mesh);
            key.hash(&mut materials);
            groups[group].push(member);
        }
        bake.key.hash(&mut mesh);
        settings.features.batched = true;
        let switches = (settings.features.flicker, settings.authored_wear);
        (mesh.finish(), settings.uniforms(None).1, switches).hash(&mut materials);
        Some(JoinPlan {
            bake,
            from_local,
            groups,
            settings,
            mesh_key: mesh.finish(),
            key: materials.finish(),
        })
    }

    /// `None` if the bake failed.
    pub fn baked(&self) -> Option<&BakedModel> {
        self.bake.result()?.as_ref().ok()
    }

    /// For each piece of the bake, which of its surfaces are drawn aged.
    pub fn aged_surfaces(&self) -> Vec<Vec<bool>> {
        let pieces = self.bake.model.pieces.iter();
        let mut aged: Vec<Vec<bool>> = pieces.map(|it| vec![false; it.materials.len()]).collect();
        for member in self.groups.iter().flatten() {
            if let Shading::Aged { piece, .. } = member.shading {
                aged[piece][member.surface] = true;
            }
        }
        aged
    }
}
