//! One look at the nodes below a building. It is quick, so that it can be repeated to notice edits.

use std::hash::{BuildHasher, Hash, Hasher};
use std::rc::Rc;

use godot::classes::Material;
use godot::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashSet, FxHasher};
use timeworn_core::glam::{Affine3A, Vec3};
use timeworn_core::kit::Berth;
use timeworn_core::model::{Ground, Orders, Placed, Rule, Volume};
use timeworn_core::surface::Kind;

use super::SourceMesh;
use super::walk::Found;
use crate::classes::{RuleSpace, SurfaceRule};
use crate::draw::Recipe;
use crate::engine;

/// A kit of a thousand bad pieces needs no thousand warnings.
const MAX_PROBLEMS: usize = 12;
/// A region's rule is for a part of a building if its point is this near that part, in meters.
const PART_RULE_REACH: f32 = 0.1;

#[derive(Clone)]
pub enum GroundSetting {
    Node(Gd<Node3D>),
    /// In the building's own units.
    Height(f32),
}

#[derive(Clone)]
pub struct SceneSettings {
    pub meters_per_unit: f32,
    pub ground: Option<GroundSetting>,
    pub rules: Vec<Gd<SurfaceRule>>,
    /// If it is only a part of the building that has the rules, its place in that.
    pub place_in_building: Option<Affine3A>,
    pub excluded: Vec<NodePath>,
    pub authored_groups: bool,
    pub ruin_detail: f32,
    /// Whether the node's own mesh is a piece too.
    pub includes_root: bool,
    pub berth: Option<Berth>,
}

impl SceneSettings {
    /// For a mesh or a model that is under no building.
    pub const BARE: SceneSettings = SceneSettings {
        meters_per_unit: 1.0,
        ground: None,
        rules: Vec::new(),
        place_in_building: None,
        excluded: Vec::new(),
        authored_groups: false,
        ruin_detail: 0.0,
        includes_root: true,
        berth: None,
    };

    /// A building's settings, for a part of it that is at `place` in the building.
    pub fn for_part(self, place: Affine3A) -> SceneSettings {
        let ground = self.ground.map(|ground| match ground {
            GroundSetting::Height(height) => {
                let under = Vec3::from(place.translation).with_y(height);
                GroundSetting::Height(place.inverse().transform_point3(under).y)
            }
            node => node,
        });
        let ground = ground.filter(|_| place.inverse().is_finite());
        SceneSettings {
            meters_per_unit: self.meters_per_unit,
            ground,
            rules: self.rules,
            place_in_building: Some(place),
            ..SceneSettings::BARE
        }
    }

    /// `from_local` leads from the surveyed node's space to the bake's.
    pub(super) fn rule_space(&self, from_local: Affine3A) -> RuleSpace {
        match self.place_in_building {
            Some(place) => {
                RuleSpace { from_building: from_local * place.inverse(), reach: PART_RULE_REACH }
            }
            None => RuleSpace { from_building: from_local, reach: f32::MAX },
        }
    }
}

pub struct SurveyedMaterial {
    pub material: Option<Gd<Material>>,
    /// How to age it, or why it can't be.
    pub recipe: Result<Recipe, String>,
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

pub struct Survey {
    pub pieces: Vec<SurveyedPiece>,
    pub ground: Ground,
    pub authored_groups: bool,
    pub ruin_detail: f32,
    pub berth: Option<Berth>,
    pub volumes: Vec<Volume>,
    pub problems: Vec<String>,
    /// From the node's own space to the one that the pieces are placed in.
    pub from_local: Affine3A,
    /// Changes with the meshes, the materials and the settings.
    pub content: u64,
    /// Changes when anything moves.
    pub pose: u64,
    /// Keeps the meshes that are no pieces in the cache too.
    _others: Vec<Rc<SourceMesh>>,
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
            .map(|it| it.recipe.as_ref().is_ok_and(Recipe::blends_colors_as_linear))
    }

    fn aged(&self) -> impl Iterator<Item = bool> {
        let surfaces = self.source.surfaces.iter().zip(&self.materials);
        surfaces.map(|(surface, material)| surface.has_faces() && material.recipe.is_ok())
    }
}

impl Survey {
    /// With `flush`, CSG shapes apply their pending edits first.
    pub fn take(
        root: &Gd<Node3D>,
        settings: &SceneSettings,
        last: Option<&Survey>,
        flush: bool,
    ) -> Survey {
        let Found { mut pieces, ground, volumes, others, mut problems, from_local } =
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
        Survey {
            pieces,
            ground,
            authored_groups: settings.authored_groups,
            ruin_detail: settings.ruin_detail,
            berth: settings.berth,
            volumes,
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
        settings.berth,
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
