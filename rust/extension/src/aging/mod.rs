//! Keeps one building's picture in step with its scene: survey, bake if need be, show.

pub mod bakes;
pub mod clocks;
pub mod report;
pub mod watcher;

use std::rc::Rc;
use std::time::{Duration, Instant};

use bakes::SharedBake;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use timeworn_core::look::Look;

use crate::draw::{BakedModel, MaterialSettings, Outfit, building_shader};
use crate::engine;
use crate::scene::{SceneSettings, Survey};

/// Nodes that move are baked again once they have been still this long.
const SETTLE: Duration = Duration::from_millis(250);

/// A game sends a building's materials again this often. More would redraw cached shadows all the time.
const RESEND: Duration = Duration::from_secs(1);

pub struct Settings {
    pub scene: SceneSettings,
    pub materials: MaterialSettings,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Pace {
    Background,
    Block,
}

pub struct Outcome {
    pub rebuilt: bool,
    pub problems_changed: bool,
}

pub struct Restyled {
    pub needs_other_shaders: bool,
}

/// A bake, and the piece of it that each node is.
struct Fitting {
    /// `None` if there was nothing to bake.
    bake: Option<Rc<SharedBake>>,
    /// The piece's index, and the key of the mesh that it was baked with.
    pieces: FxHashMap<InstanceId, (usize, u64)>,
}

#[derive(Default)]
pub struct Aging {
    shown: Option<Fitting>,
    pending: Option<Fitting>,
    outfit: Option<Outfit>,
    /// The survey's content and pose when the last bake was asked for.
    asked: Option<(u64, u64)>,
    /// A pose that differs from that, and when it was first seen.
    moved: Option<(u64, Instant)>,
    /// Keeps the meshes that it read in the cache.
    last_survey: Option<Survey>,
    resent: Option<Instant>,
    problems: Vec<String>,
}

impl Aging {
    pub fn refresh(&mut self, root: &Gd<Node3D>, settings: &Settings, pace: Pace) -> Outcome {
        let survey =
            Survey::take(root, &settings.scene, self.last_survey.as_ref(), pace == Pace::Block);
        let mut rebuilt = self.accept_finished();
        let edited = self.is_edited(&survey, settings);
        // Edits made while a bake runs are folded into the one that follows it.
        if pace == Pace::Block || edited && self.pending.is_none() {
            self.asked = Some((survey.content, survey.pose));
            let pieces = survey.pieces.iter().enumerate();
            let pieces =
                pieces.map(|(index, piece)| (piece.node, (index, piece.shape_key()))).collect();
            let bake = survey.has_anything_to_age().then(|| bakes::request(&survey));
            if let (Pace::Block, Some(bake)) = (pace, &bake) {
                bake.wait();
            }
            self.pending = Some(Fitting { bake, pieces });
            rebuilt |= self.accept_finished();
        }
        let is_due = self.resent.is_none_or(|then| then.elapsed() > RESEND) && !engine::is_editor();
        if let Some(outfit) = self.outfit.as_mut().filter(|_| is_due || pace == Pace::Block) {
            outfit.doubt();
            self.resent = Some(Instant::now());
        }
        self.dress(root, &survey, &settings.materials);
        let problems_changed = self.note_problems(root, &survey);
        self.last_survey = Some(survey);
        Outcome { rebuilt, problems_changed }
    }

    /// Gives the nodes their own meshes back. The bake is kept for when the building returns.
    pub fn take_off(&mut self) {
        self.outfit = None;
    }

    pub fn show_look(&mut self, look: Look, night: bool) -> Restyled {
        let flickered = self.outfit.as_mut().map(|outfit| {
            outfit.show_look(look.pack(), night);
            outfit.flickers()
        });
        Restyled { needs_other_shaders: flickered == Some(!MaterialSettings::flickers(look)) }
    }

    pub fn is_showing(&self) -> bool {
        self.outfit.is_some()
    }

    pub fn is_baking(&self) -> bool {
        self.pending.is_some()
    }

    pub fn has_finished_bake(&self) -> bool {
        self.pending
            .as_ref()
            .is_some_and(|fitting| fitting.bake.as_ref().is_none_or(|bake| bake.is_done()))
    }

    pub fn problems(&self) -> &[String] {
        &self.problems
    }

    pub fn baked(&self) -> Option<&BakedModel> {
        self.shown.as_ref()?.bake.as_ref()?.result()?.as_ref().ok()
    }

    fn accept_finished(&mut self) -> bool {
        let finished = self.has_finished_bake();
        if finished {
            self.shown = self.pending.take();
        }
        finished
    }

    fn is_edited(&mut self, survey: &Survey, settings: &Settings) -> bool {
        let Some((content, pose)) = self.asked else { return true };
        let follows_moves = engine::is_editor() || !settings.materials.local_projection;
        if pose == survey.pose || !follows_moves {
            self.moved = None;
        } else if self.moved.is_none_or(|(seen, _)| seen != survey.pose) {
            self.moved = Some((survey.pose, Instant::now()));
        }
        content != survey.content || self.moved.is_some_and(|(_, since)| since.elapsed() >= SETTLE)
    }

    /// Shows the last bake on each node that still has the mesh that it was baked with.
    fn dress(&mut self, root: &Gd<Node3D>, survey: &Survey, settings: &MaterialSettings) {
        let mut outfit = self.outfit.take();
        self.outfit = self.shown.as_ref().zip(self.baked()).map(|(fitting, baked)| {
            let fits = survey.pieces.iter().filter_map(|piece| {
                let &(index, key) = fitting.pieces.get(&piece.node)?;
                (key == piece.shape_key()).then_some((piece, index))
            });
            let id = root.instance_id();
            let mut outfit =
                outfit.take().unwrap_or_else(|| Outfit::new(move || watcher::wake(id)));
            outfit.put_on(baked, fits, settings);
            outfit
        });
    }

    fn note_problems(&mut self, root: &Gd<Node3D>, survey: &Survey) -> bool {
        let mut problems = survey.problems.clone();
        match self.shown.as_ref().and_then(|fitting| fitting.bake.as_ref()?.result()) {
            Some(Err(error)) => problems.push(format!("Nothing is aged: {error}.")),
            Some(Ok(baked)) if !baked.ground_found => problems.push(
                "The ground mesh is nowhere under the model, so its foot is taken for the ground. \
                 Move the ground, or clear the property."
                    .into(),
            ),
            _ => {}
        }
        problems.extend(building_shader().err().map(|error| format!("Nothing is aged: {error}.")));
        // A game has no scene dock to show warnings in.
        if !engine::is_editor() {
            for problem in problems.iter().filter(|problem| !self.problems.contains(problem)) {
                godot_warn!("AgedBuilding \"{}\": {problem}", root.get_name());
            }
        }
        // Not logged: a script often adds the meshes a little later.
        if survey.pieces.is_empty() && problems.is_empty() {
            problems.push("There is no mesh to age. Add a model as a child of this node.".into());
        }
        std::mem::replace(&mut self.problems, problems) != self.problems
    }
}

pub fn shut_down() {
    watcher::shut_down();
    bakes::shut_down();
    crate::scene::shut_down();
}
