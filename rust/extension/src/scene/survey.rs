//! One look at the nodes below a building. It is quick, so that it can be repeated to notice edits.

use std::hash::{BuildHasher, Hash, Hasher};
use std::rc::Rc;

use godot::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashSet, FxHasher};
use timeworn_core::glam::Affine3A;
use timeworn_core::model::Stacking;
use timeworn_core::model::{Ground, Volume};

use super::piece::SurveyedPiece;
use super::settings::{GroundSetting, SceneSettings};
use super::source_mesh::SourceMesh;
use super::walk::Found;
use crate::engine;

/// A kit of a thousand bad pieces needs no thousand warnings.
const MAX_PROBLEMS: usize = 12;
pub struct Survey {
    pub pieces: Vec<SurveyedPiece>,
    pub ground: Ground,
    pub authored_groups: bool,
    pub ruin_detail: f32,
    pub stacking: Option<Stacking>,
    pub volumes: Vec<Volume>,
    /// The nodes that may have collision for the pieces.
    pub bodies: Vec<InstanceId>,
    pub problems: Vec<String>,
    /// From the node's own space to the one that the pieces are placed in.
    pub from_local: Affine3A,
    /// Changes with the meshes, the materials and the settings.
    pub content: u64,
    /// Changes when anything moves.
    pub pose: u64,
    /// The same, but not when anything only turns.
    pub joints: u64,
    /// Keeps the meshes that are no pieces in the cache too.
    _others: Vec<Rc<SourceMesh>>,
}

impl Survey {
    /// With `flush`, CSG shapes apply their pending edits first.
    pub fn take(
        root: &Gd<Node3D>,
        settings: &SceneSettings,
        last: Option<&Survey>,
        flush: bool,
    ) -> Survey {
        let Found { mut pieces, ground, volumes, bodies, others, mut problems, from_local } =
            Found::below(root, settings, flush);
        // A game that hides the roof when the player walks in doesn't want rain in the bedroom.
        if let Some(last) =
            last.filter(|_| !engine::is_editor() && pieces.iter().any(|piece| !piece.visible))
        {
            let shown: FxHashSet<_> =
                last.pieces.iter().filter(|piece| piece.visible).map(|piece| piece.node).collect();
            pieces.iter_mut().for_each(|piece| piece.visible |= shown.contains(&piece.node));
        }
        if problems.len() > MAX_PROBLEMS {
            let more = problems.drain(MAX_PROBLEMS..).count();
            problems.push(format!("And {more} more like these."));
        }
        let (content, pose) = fingerprints(&pieces, &ground, &volumes, settings);
        let joints = Vec::from_iter(pieces.iter().map(|piece| piece.joints));
        Survey {
            joints: FxBuildHasher.hash_one((joints, &ground, &volumes)),
            pieces,
            ground,
            authored_groups: settings.authored_groups,
            ruin_detail: settings.ruin_detail,
            stacking: settings.stacking,
            volumes,
            bodies,
            problems,
            from_local,
            content,
            pose,
            _others: others,
        }
    }

    pub fn shape_key(&self) -> u64 {
        self.pieces.iter().fold(0, |key, piece| FxBuildHasher.hash_one((key, piece.shape_key())))
    }
}

fn fingerprints(
    pieces: &[SurveyedPiece],
    ground: &Ground,
    volumes: &[Volume],
    settings: &SceneSettings,
) -> (u64, u64) {
    let (mut content, mut pose) = (FxHasher::default(), FxHasher::default());
    (
        settings.authored_groups,
        settings.stacking,
        [settings.meters_per_unit, settings.ruin_detail].map(f32::to_bits),
    )
        .hash(&mut content);
    volumes.iter().for_each(|volume| volume.settings().hash(&mut content));
    match &settings.ground {
        Some(GroundSetting::Node(node)) => node.instance_id().hash(&mut content),
        Some(GroundSetting::Height(height)) => (true, height.to_bits()).hash(&mut content),
        None => {}
    }
    (ground, volumes).hash(&mut pose);
    for piece in pieces {
        (piece.node, piece.source.key, piece.named_kind, piece.visible, piece.orders)
            .hash(&mut content);
        piece.materials.iter().for_each(|material| material.key.hash(&mut content));
        piece.placed.hash(&mut pose);
    }
    (content.finish(), pose.finish())
}
