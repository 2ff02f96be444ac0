//! Keeps a bake in step with the meshes below a node.

use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use godot::prelude::*;
use rustc_hash::FxHashMap;
use timeworn_core::glam::Affine3A;
use timeworn_core::model::Placed;
use timeworn_core::model::Texture;

use super::bakes::{self, Need, Pause, SharedBake};
use crate::engine;
use crate::jobs::{Pace, Pending, Pool, Work};
use crate::scene::{SceneSettings, SourceMesh, Survey, SurveyedPiece};

/// Nodes that move are baked again once they have been still this long.
const SETTLE: Duration = Duration::from_millis(250);

/// In a game, nodes that only turn aren't baked again if they are under this share of the model.
const SWINGING_SHARE: f32 = 0.2;

/// A bake, and the piece of it that each node is.
pub struct NodeBake {
    /// `None` if there was nothing to bake.
    pub bake: Option<Rc<SharedBake>>,
    /// The piece's index, and the key of the mesh that it was baked with.
    pub pieces: FxHashMap<InstanceId, (usize, u64)>,
    nodes: Vec<InstanceId>,
    need: Need,
    /// From the node's own space to the bake's.
    pub from_local: Affine3A,
}

impl NodeBake {
    /// Each piece that has moved since it was baked, with that motion in the bake's space.
    pub fn moves(&self, survey: &Survey) -> Vec<(usize, Affine3A)> {
        let to_bake = self.from_local * survey.from_local.inverse();
        let motion = |piece: &SurveyedPiece| {
            let index = self.pieces.get(&piece.node)?.0;
            let (then, now) = (self.baked_place(index)?, to_bake * piece.placed.transform);
            let motion = (then != now).then(|| now * then.inverse())?;
            (motion.is_finite() && !motion.abs_diff_eq(Affine3A::IDENTITY, 1e-3))
                .then_some((index, motion))
        };
        survey.pieces.iter().filter_map(motion).collect()
    }

    pub fn baked_place(&self, piece: usize) -> Option<Affine3A> {
        Some(self.bake.as_ref()?.model.pieces.get(piece)?.placed.transform)
    }

    pub fn node(&self, piece: usize) -> Option<Gd<Node>> {
        Gd::try_from_instance_id(*self.nodes.get(piece)?).ok()
    }
}

impl Work for NodeBake {
    fn is_running(&self) -> bool {
        self.bake.as_ref().is_some_and(|bake| bake.is_awaited(self.need))
    }

    fn finish(&self, pace: Pace) -> bool {
        self.bake.as_ref().is_none_or(|bake| bake.finish(self.need, pace))
    }
}

/// What has been read for a bake that can't be asked for yet.
#[derive(Default)]
struct ReadAhead {
    meshes: Vec<Rc<SourceMesh>>,
    pixels: Vec<Arc<Texture>>,
}

#[derive(Default)]
pub struct Tracker {
    shown: Option<NodeBake>,
    reading: Option<ReadAhead>,
    pending: Pending<(), NodeBake>,
    /// The survey's content, pose and joints when the last bake was asked for.
    asked: Option<(u64, u64, u64)>,
    /// A pose that differs from that, and when it was first seen.
    moved: Option<(u64, Instant)>,
    /// If the bake that was last asked for was canceled.
    canceled: Option<Pause>,
    /// Keeps the meshes that it read in the cache.
    survey: Option<Survey>,
    /// Whether a refresh goes on with that one, and takes no other.
    pub keeps_survey: bool,
}

impl Tracker {
    /// Surveys the meshes, bakes them if need be, and says whether another bake is now the shown one.
    pub fn refresh(
        &mut self,
        root: &Gd<Node3D>,
        settings: &SceneSettings,
        (need, follows_moves): (Need, bool),
        pace: Pace,
    ) -> bool {
        let mut reading = self.reading.take().unwrap_or_default();
        let is_first = self.survey.is_none() && pace == Pace::Spread;
        if is_first && !SourceMesh::read_ahead(root, &mut reading.meshes, pace) {
            self.reading = Some(reading);
            return false;
        }
        let kept = self.survey.take_if(|_| self.keeps_survey);
        let survey = kept.unwrap_or_else(|| {
            Survey::take(root, settings, self.survey.as_ref(), pace == Pace::Block)
        });
        let mut rebuilt = self.accept_finished(pace.without_waiting());
        let edited = self.is_edited(&survey, follows_moves);
        if (edited || pace == Pace::Block) && self.pending.is_free(pace) {
            let request = || bakes::request(&survey, &mut reading.pixels, pace);
            match (!survey.pieces.is_empty()).then(request) {
                Some(None) => self.reading = Some(reading),
                bake => {
                    self.ask_for(&survey, bake.flatten(), need);
                    rebuilt |= self.accept_finished(pace);
                }
            }
        }
        self.survey = Some(survey);
        rebuilt
    }

    pub fn survey(&self) -> Option<&Survey> {
        self.survey.as_ref()
    }

    pub fn shown(&self) -> Option<&NodeBake> {
        self.shown.as_ref()
    }

    /// The one that was last asked for, ended or not.
    pub fn latest(&self) -> Option<&NodeBake> {
        self.pending.get().map(|(_, asked)| asked).or(self.shown.as_ref())
    }

    /// The shown bake, if it is of the meshes that were last surveyed.
    pub fn current(&self) -> Option<(&Survey, &NodeBake)> {
        let (survey, node_bake) = self.survey.as_ref().zip(self.shown.as_ref())?;
        let is_same = self.asked.is_some_and(|(content, ..)| content == survey.content);
        (is_same && !self.is_baking() && self.canceled.is_none()).then_some((survey, node_bake))
    }

    /// Each surveyed piece, with its index in the shown bake if it still has the mesh that it had then.
    pub fn fits(&self) -> impl Iterator<Item = (&SurveyedPiece, Option<usize>)> {
        self.survey.iter().flat_map(|survey| &survey.pieces).map(|piece| {
            let fit = self.shown().and_then(|node_bake| node_bake.pieces.get(&piece.node));
            (piece, fit.filter(|fit| fit.1 == piece.shape_key()).map(|fit| fit.0))
        })
    }

    pub fn is_baking(&self) -> bool {
        self.work().is_some()
    }

    /// The bake that it has asked for and doesn't show yet.
    pub fn awaited(&self) -> Option<&SharedBake> {
        self.pending.get()?.1.bake.as_deref()
    }

    /// `None` if it has no work, and true while that can only be waited for.
    pub fn work(&self) -> Option<bool> {
        self.pending.is_running().or(self.reading.as_ref().map(|_| Pool::Engine.is_busy()))
    }

    /// The bake that shows.
    pub fn bake(&self) -> Option<&Rc<SharedBake>> {
        self.shown.as_ref()?.bake.as_ref()
    }

    /// The warning, if the bake was canceled.
    pub fn cancellation(&self) -> Option<String> {
        let text =
            "The bake was canceled. Press Bake Again above the 3D view, or call rebuild_now().";
        self.canceled.as_ref().map(|_| text.into())
    }

    fn ask_for(&mut self, survey: &Survey, bake: Option<Rc<SharedBake>>, need: Need) {
        (self.asked, self.canceled) = (Some((survey.content, survey.pose, survey.joints)), None);
        let pieces = survey.pieces.iter().enumerate();
        let pieces =
            pieces.map(|(index, piece)| (piece.node, (index, piece.shape_key()))).collect();
        let nodes = survey.pieces.iter().map(|piece| piece.node).collect();
        self.pending
            .set(((), NodeBake { bake, pieces, nodes, need, from_local: survey.from_local }));
    }

    fn accept_finished(&mut self, pace: Pace) -> bool {
        let Some(((), finished)) = self.pending.take_finished(pace) else { return false };
        if finished.bake.as_ref().is_some_and(|bake| bake.progress.is_canceled()) {
            self.canceled = Some(bakes::pause());
        } else {
            self.shown = Some(finished);
        }
        true
    }

    fn is_edited(&mut self, survey: &Survey, follows_moves: bool) -> bool {
        let Some((content, pose, joints)) = self.asked else { return true };
        let swings = || {
            let size =
                |piece: &SurveyedPiece| Placed::bounds_of([&piece.placed]).size().length_squared();
            let moves = self.latest().map(|bake| bake.moves(survey)).unwrap_or_default();
            let moved = moves.iter().filter_map(|&(piece, _)| survey.pieces.get(piece));
            moved.map(size).sum::<f32>()
                < SWINGING_SHARE * survey.pieces.iter().map(size).sum::<f32>()
        };
        if pose == survey.pose
            || !follows_moves
            || joints == survey.joints && !engine::is_editor() && swings()
        {
            self.moved = None;
        } else if self.moved.is_none_or(|(seen, _)| seen != survey.pose) {
            self.moved = Some((survey.pose, Instant::now()));
        }
        content != survey.content
            || self.canceled.as_ref().is_some_and(Pause::is_over)
            || self.moved.is_some_and(|(_, since)| since.elapsed() >= SETTLE)
    }
}
