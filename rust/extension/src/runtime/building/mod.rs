//! Keeps one building's picture in step with its scene: survey, bake if need be, show.

mod body;
mod parts;
pub mod report;
mod role;

use std::time::{Duration, Instant};

pub use body::BuildingBody;
use godot::prelude::*;
pub use parts::ShownParts;
pub use role::{BuildingNode, wake_building};
use timeworn_core::condition::Condition;
use timeworn_core::damage::Piece;
use timeworn_core::surface::ScaleJudge;

use crate::assets::bakes::Need;
use crate::assets::{BakedModel, Tracker, shaders};
use crate::engine::{self, Problems};
use crate::jobs::{Pace, Pool, scheduler};
use crate::render::{AgedMeshes, Features, MaterialSettings, Numbers};
use crate::runtime::Outcome;
use crate::scene::SceneSettings;

/// A game sends a building's materials again this often. More would redraw cached shadows all the time.
const RESEND: Duration = Duration::from_secs(1);
/// One cause often leaves every piece whole.
const MAX_UNCUT: usize = 4;

pub struct BuildingSettings {
    pub scene: SceneSettings,
    pub materials: MaterialSettings,
}

#[derive(Default)]
pub struct BuildingState {
    pub tracker: Tracker,
    pub problems: Problems,
    pub scale: ScaleJudge,
    meshes: Option<AgedMeshes>,
    resent: Option<Instant>,
    /// Whether it was drawn before it last left the tree.
    has_shown: bool,
}

impl BuildingState {
    pub fn refresh(
        &mut self,
        root: &Gd<Node3D>,
        settings: &BuildingSettings,
        pace: Pace,
    ) -> Outcome {
        // A large model takes milliseconds to survey, and hundreds of frames to arrive.
        self.tracker.keeps_survey =
            pace == Pace::Spread && self.features().is_none() && self.steps().next().is_some();
        let follows_moves = engine::is_editor() || !settings.materials.local_projection;
        let rebuilt =
            self.tracker.refresh(root, &settings.scene, (Need::Meshes, follows_moves), pace);
        let is_due = self.resent.is_none_or(|then| then.elapsed() > RESEND) && !engine::is_editor();
        if let Some(meshes) = self.meshes.as_mut().filter(|_| is_due || pace == Pace::Block) {
            meshes.resend();
            self.resent = Some(Instant::now());
        }
        self.show_bake(root, &settings.materials, pace);
        Outcome {
            rebuilt,
            problems_changed: !self.tracker.keeps_survey
                && self.note_problems(root, settings.scene.meters_per_unit),
        }
    }

    /// Gives the nodes their own meshes back. The bake is kept for when the building returns.
    pub fn restore(&mut self) {
        self.has_shown |= self.meshes.take().is_some_and(|meshes| meshes.features.is_some());
    }

    /// Whether it is back in the tree, and not drawn yet. It would look new meanwhile.
    pub fn is_returning(&self) -> bool {
        self.has_shown && self.meshes.is_none()
    }

    pub fn show(&mut self, numbers: Numbers) {
        self.meshes.iter_mut().for_each(|meshes| meshes.show(numbers));
    }

    /// Those that it is drawn with. `None` while it is not.
    pub fn features(&self) -> Option<Features> {
        self.meshes.as_ref()?.features
    }

    /// For each piece of work that it has, whether that can only be waited for.
    pub fn work(&self) -> impl Iterator<Item = bool> {
        let owes_survey = self.tracker.keeps_survey && self.steps().next().is_none();
        self.steps().chain(owes_survey.then_some(false))
    }

    fn steps(&self) -> impl Iterator<Item = bool> {
        let lacks_shaders = self.meshes.is_some() && self.features().is_none();
        self.tracker.work().into_iter().chain(lacks_shaders.then(|| Pool::Engine.is_busy()))
    }

    /// 0 while it is not drawn.
    pub fn look_address(&self) -> u32 {
        self.meshes.as_ref().map_or(0, AgedMeshes::look_address)
    }

    /// The bake that shows, for its damage.
    pub fn piece(&self, condition: Condition) -> Option<Piece<'_>> {
        Some(self.baked()?.piece(condition, self.tracker.shown()?.from_local.inverse()))
    }

    pub fn baked(&self) -> Option<&BakedModel> {
        self.tracker.bake()?.baked()
    }

    /// Shows the last bake on each node that still has the mesh that it was baked with.
    pub fn show_bake(&mut self, root: &Gd<Node3D>, settings: &MaterialSettings, pace: Pace) {
        let mut meshes = self.meshes.take();
        // A game fades the finished result in, but a user who has just asked for it should see something at once.
        let is_rough = engine::is_editor()
            && self.baked().is_none()
            && self.tracker.awaited().is_some_and(|bake| !bake.is_stored);
        let settings = &MaterialSettings { is_rough, ..settings.clone() };
        let is_needed = self.baked().is_some() || settings.features.assembling || is_rough;
        self.meshes = self.tracker.survey().filter(|_| is_needed).map(|_| {
            let id = root.instance_id();
            let mut meshes =
                meshes.take().unwrap_or_else(|| AgedMeshes::new(move || scheduler::wake(id)));
            meshes.apply(self.baked(), self.tracker.fits(), settings, pace);
            meshes
        });
    }

    fn note_problems(&mut self, root: &Gd<Node3D>, meters_per_unit: f32) -> bool {
        let Some(survey) = self.tracker.survey() else { return false };
        let mut problems = survey.problems.clone();
        problems.extend(survey.with_scale(meters_per_unit, |model| self.scale.warning(model)));
        problems.extend(self.tracker.cancellation());
        let error = self.tracker.bake().and_then(|bake| bake.error());
        problems.extend(error.map(|error| format!("Nothing is aged: {error}.")));
        if self.baked().is_some_and(|baked| !baked.bake.ground_found) {
            let text = "The ground mesh is nowhere under the model, so its foot is taken for the ground. \
                        Move the ground, or clear the property.";
            problems.push(text.into());
        }
        let uncut = self.baked().into_iter().flat_map(|baked| &baked.bake.uncut).take(MAX_UNCUT);
        problems.extend(uncut.filter_map(|(piece, why)| {
            let node =
                self.tracker.shown()?.node(*piece).filter(|node| root.is_ancestor_of(node))?;
            Some(format!("\"{}\" stays whole in a ruin: {why}.", root.get_path_to(&node)))
        }));
        problems.extend(
            shaders::fault(shaders::BUILDING).map(|error| format!("Nothing is aged: {error}.")),
        );
        problems.extend(self.meshes.iter().flat_map(|meshes| meshes.materials.problems()));
        let is_empty = survey.pieces.is_empty() && problems.is_empty();
        let empty = is_empty
            .then(|| "There is no mesh to age. Add a model as a child of this node.".into());
        self.problems.set(root, problems, empty)
    }
}
