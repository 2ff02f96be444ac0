//! Keeps one building's picture in step with its scene: survey, bake if need be, show.

pub mod bakes;
pub mod clocks;
mod problems;
pub mod report;
mod scale;
mod tracker;
pub mod watcher;

use std::time::{Duration, Instant};

use godot::prelude::*;
pub use problems::Problems;
pub use scale::{ScaleJudge, ScaleOffer, length_text};
pub use tracker::{Fitting, Tracker};

use crate::draw::{BakedModel, Features, MaterialSettings, Numbers, Outfit, building_shader};
use crate::engine;
use crate::scene::SceneSettings;

/// A game sends a building's materials again this often. More would redraw cached shadows all the time.
const RESEND: Duration = Duration::from_secs(1);
/// One cause often leaves every piece whole.
const MAX_UNCUT: usize = 4;

pub struct Settings {
    pub scene: SceneSettings,
    pub materials: MaterialSettings,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Pace {
    Background,
    Block,
}

#[must_use]
pub struct Outcome {
    pub rebuilt: bool,
    pub problems_changed: bool,
}

#[derive(Default)]
pub struct Aging {
    pub tracker: Tracker,
    pub problems: Problems,
    pub scale: ScaleJudge,
    outfit: Option<Outfit>,
    resent: Option<Instant>,
}

impl Outcome {
    /// With the node unbound, so that a handler may do anything to it.
    pub fn announce(self, mut node: Gd<Node3D>) {
        if self.problems_changed {
            node.update_configuration_warnings();
        }
        if self.rebuilt {
            node.emit_signal("rebuilt", &[]);
        }
    }
}

impl Aging {
    pub fn refresh(&mut self, root: &Gd<Node3D>, settings: &Settings, pace: Pace) -> Outcome {
        let follows_moves = engine::is_editor() || !settings.materials.local_projection;
        let rebuilt = self.tracker.refresh(root, &settings.scene, follows_moves, pace);
        let is_due = self.resent.is_none_or(|then| then.elapsed() > RESEND) && !engine::is_editor();
        if let Some(outfit) = self.outfit.as_mut().filter(|_| is_due || pace == Pace::Block) {
            outfit.doubt();
            self.resent = Some(Instant::now());
        }
        self.dress(root, &settings.materials);
        Outcome {
            rebuilt,
            problems_changed: self.note_problems(root, settings.scene.meters_per_unit),
        }
    }

    /// Gives the nodes their own meshes back. The bake is kept for when the building returns.
    pub fn take_off(&mut self) {
        self.outfit = None;
    }

    pub fn show(&mut self, numbers: Numbers) {
        self.outfit.iter_mut().for_each(|outfit| outfit.show(numbers));
    }

    pub fn features(&self) -> Features {
        self.outfit.as_ref().map(Outfit::features).unwrap_or_default()
    }

    pub fn is_showing(&self) -> bool {
        self.outfit.is_some()
    }

    pub fn baked(&self) -> Option<&BakedModel> {
        self.result()?.as_ref().ok()
    }

    fn result(&self) -> Option<&Result<BakedModel, String>> {
        self.tracker.shown()?.bake.as_ref()?.result()
    }

    /// Shows the last bake on each node that still has the mesh that it was baked with.
    pub fn dress(&mut self, root: &Gd<Node3D>, settings: &MaterialSettings) {
        let mut outfit = self.outfit.take();
        let is_needed = self.baked().is_some() || settings.features.assembling;
        self.outfit = self.tracker.survey().filter(|_| is_needed).map(|_| {
            let id = root.instance_id();
            let mut outfit =
                outfit.take().unwrap_or_else(|| Outfit::new(move || watcher::wake(id)));
            outfit.put_on(self.baked(), self.tracker.fits(), settings);
            outfit
        });
    }

    fn note_problems(&mut self, root: &Gd<Node3D>, meters_per_unit: f32) -> bool {
        let Some(survey) = self.tracker.survey() else { return false };
        let mut problems = survey.problems.clone();
        problems.extend(self.scale.warning(survey, meters_per_unit));
        problems.extend(self.tracker.cancellation());
        match self.result() {
            Some(Err(error)) => problems.push(format!("Nothing is aged: {error}.")),
            Some(Ok(baked)) if !baked.bake.ground_found => problems.push(
                "The ground mesh is nowhere under the model, so its foot is taken for the ground. \
                 Move the ground, or clear the property."
                    .into(),
            ),
            _ => {}
        }
        let uncut = self.baked().into_iter().flat_map(|baked| &baked.bake.uncut).take(MAX_UNCUT);
        problems.extend(uncut.filter_map(|(piece, why)| {
            let node =
                self.tracker.shown()?.node(*piece).filter(|node| root.is_ancestor_of(node))?;
            Some(format!("\"{}\" stays whole in a ruin: {why}.", root.get_path_to(&node)))
        }));
        problems.extend(building_shader().err().map(|error| format!("Nothing is aged: {error}.")));
        let is_empty = survey.pieces.is_empty() && problems.is_empty();
        let empty = is_empty
            .then(|| "There is no mesh to age. Add a model as a child of this node.".into());
        self.problems.set(root, problems, empty)
    }
}

pub fn shut_down() {
    watcher::shut_down();
    bakes::forget_all();
    crate::scene::shut_down();
}
