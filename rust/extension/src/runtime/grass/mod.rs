//! Keeps one grower's meadow in step with its ground, its neighbors and the cameras.
//!
//! | Module | Job |
//! |---|---|
//! | `ground`, `paint`, `pictures` | Read the ground and its color |
//! | `neighbors`, `registry` | Find the buildings and the volumes, and how neglected each building is |
//! | `eyes`, `actors` | Follow the cameras and the actors |
//! | `cells` | Draws the cells |

mod actors;
mod cells;
mod error;
mod eyes;
mod ground;
mod neighbors;
mod paint;
mod pictures;
pub mod registry;

use std::sync::Arc;
use std::time::{Duration, Instant};

pub use error::GroundError;
use godot::classes::Texture2D;
use godot::prelude::*;
pub use ground::{GroundSource, HeightImage};
use timeworn_core::glam::{Affine3A, Vec3};
use timeworn_core::grass::{self, CellBlades, Eye, Field, GrassError, Neighbors};
use timeworn_core::math::Bounds;

use crate::assets::shaders;
use crate::engine::InstanceSettings;
use crate::jobs::motion;
use crate::jobs::{Job, Pace, Pending, Pool, WorkError};
use crate::render::GrassStyle;
use crate::scene::{Frame, global_transform};

/// A game is told that there is no ground once that has lasted this long.
const PATIENCE: Duration = Duration::from_secs(2);

/// What a grower's properties ask for. Lengths are meters.
pub struct GrassRequest {
    pub ground: GroundSource,
    pub obstacles: Vec<NodePath>,
    pub mask: Option<Gd<Texture2D>>,
    pub meters_per_unit: f32,
    /// Without what depends on the ground: the mask, the mirroring and the altitude.
    pub settings: grass::GrassSettings,
}

#[derive(Default)]
pub struct Meadow {
    ground: ground::GroundReader,
    pictures: pictures::Pictures,
    neighborhood: neighbors::NeighborSearch,
    /// `None` if nothing can grow.
    wanted: Option<PlacedField>,
    shown: Option<PlacedField>,
    pending: Pending<PlacedField, Job<CellBlades>>,
    /// Where the cameras were when cells were last grown, and which steps of the region they were in at the last
    /// survey.
    eyes: Vec<Vec3>,
    region: Vec<Bounds>,
    pub cells: cells::GrassCells,
    actors: actors::ActorDents,
    problems: Vec<String>,
    /// Why nothing is wanted, and why the last cells failed.
    refusal: Option<GroundError>,
    failure: Option<WorkError>,
    /// Since when nothing is wanted.
    refused: Option<Instant>,
    /// `rebuilt` is owed.
    is_changed: bool,
}

/// A field, and the node that carries it.
#[derive(Clone)]
struct PlacedField {
    field: Arc<Field>,
    anchor: InstanceId,
    /// From the field's space to that node's own.
    to_anchor: Affine3A,
}

impl PlacedField {
    fn to_global(&self) -> Option<Affine3A> {
        let to_global =
            global_transform(&Gd::try_from_instance_id(self.anchor).ok()?) * self.to_anchor;
        to_global.inverse().is_finite().then_some(to_global)
    }

    fn eyes(&self, node: &Gd<Node3D>) -> Vec<Eye> {
        let found =
            self.to_global().map(|to_global| eyes::on(node, to_global, self.field.ground()));
        found.unwrap_or_default()
    }

    fn is_same(&self, other: &PlacedField) -> bool {
        (self.field.key(), self.anchor, self.to_anchor)
            == (other.field.key(), other.anchor, other.to_anchor)
    }
}

impl Meadow {
    /// Reads the scene. The work that follows from it is left to `stream`.
    pub fn survey(&mut self, node: &Gd<Node3D>, request: &GrassRequest, pace: Pace) {
        self.problems.clear();
        let last_region = self.region.clone();
        self.pictures.begin(pace);
        let read = self.read(node, request, pace).and_then(|(mut placed, frame, settings)| {
            self.region = placed.field.region(&placed.eyes(node));
            let neighbors =
                self.neighborhood.gather(node, request, &frame, &self.region, &mut self.problems);
            placed.field = with_neighbors(&placed, settings, neighbors)?;
            Ok(placed)
        });
        self.pictures.end();
        self.refusal = read.as_ref().err().cloned();
        self.refused = self.refusal.as_ref().map(|_| self.refused.unwrap_or_else(Instant::now));
        self.is_changed |= pace == Pace::Block
            || match (&self.wanted, &read) {
                // Other neighbors come with another region, which is a camera's doing.
                (Some(last), Ok(now)) if self.region != last_region => {
                    last.field.key().0 != now.field.key().0
                }
                (Some(last), Ok(now)) => !last.is_same(now),
                (last, now) => last.is_some() != now.is_ok(),
            };
        self.wanted = read.ok();
    }

    /// Takes the finished cells, and asks for more if the field or a camera needs them. Says whether a
    /// rebuild has ended.
    pub fn stream(&mut self, node: &Gd<Node3D>, pace: Pace) -> bool {
        let Some(wanted) = self.wanted.clone() else {
            (self.shown, self.pending, self.failure) = Default::default();
            self.cells.clear();
            return std::mem::take(&mut self.is_changed);
        };
        self.take_finished(pace);
        let is_shown =
            |this: &Self| this.shown.as_ref().is_some_and(|shown| shown.is_same(&wanted));
        let eyes: Vec<Vec3> = wanted.eyes(node).iter().map(|eye| eye.position).collect();
        let has_moved = eyes.len() != self.eyes.len()
            || eyes.iter().zip(&self.eyes).any(|(a, b)| a.distance(*b) > wanted.field.stride());
        if self.pending.is_free(pace) && (has_moved || !is_shown(self)) {
            self.eyes = eyes.clone();
            let (field, known) = (wanted.field.clone(), self.cells.keys());
            let grow = move || {
                field.check_slopes()?;
                Ok(field.grow_cells(&eyes, &known))
            };
            self.pending.set((wanted.clone(), Job::start(Pool::Quick, grow)));
            self.take_finished(pace);
        }
        is_shown(self) && std::mem::take(&mut self.is_changed)
    }

    /// Whether a camera has left the region whose buildings are known.
    pub fn has_strayed(&self, node: &Gd<Node3D>) -> bool {
        self.wanted
            .as_ref()
            .is_some_and(|wanted| wanted.field.region(&wanted.eyes(node)) != self.region)
    }

    pub fn is_growing(&self) -> bool {
        self.pending.get().is_some()
    }

    /// For just before a frame is drawn. `placing` lacks its transform.
    pub fn draw(&mut self, node: &Gd<Node3D>, style: &GrassStyle, placing: InstanceSettings) {
        let Some(shown) = &self.shown else { return };
        let placing = match shown.to_global() {
            Some(to_global) => InstanceSettings {
                to_global: motion::drawn_offset(node, node.instance_id()) * to_global,
                ..placing
            },
            None => InstanceSettings { scenario: Rid::Invalid, ..placing },
        };
        self.cells.draw(&shown.field, style, placing, &shown.eyes(node));
        self.cells.material.set_buildings(self.neighborhood.states());
    }

    /// Lets the actors push, and the grass rise, for one frame.
    pub fn tread(&mut self, node: &Gd<Node3D>, style: &GrassStyle, recovery_time: f32) {
        let ground = self
            .shown
            .as_ref()
            .and_then(|shown| Some((&**shown.field.ground(), shown.to_global()?)));
        if let Some(dents) = self.actors.advance(node, ground, style, recovery_time) {
            self.cells.material.set_dents(dents);
        }
    }

    /// Lets go of all that is drawn.
    pub fn leave(&mut self) {
        (self.shown, self.pending) = Default::default();
        self.cells.clear();
    }

    /// And apart from them, that there is no ground yet: a script often makes that a moment later.
    pub fn problems(&self) -> (Vec<String>, Option<String>) {
        let failure = self.failure.as_ref().map(ToString::to_string);
        let failure = failure.or(shaders::fault(shaders::GRASS).map(|why| why.to_string()));
        let why = self.refusal.as_ref().map(ToString::to_string).or(failure);
        let all = why.map(|why| format!("No grass grows: {why}."));
        let is_quiet = self.refusal == Some(GroundError::NoGround)
            && self.refused.is_some_and(|since| since.elapsed() < PATIENCE);
        let (quiet, loud) = if is_quiet { (all, None) } else { (None, all) };
        (loud.into_iter().chain(self.problems.iter().cloned()).collect(), quiet)
    }

    /// The feet of all blades in a global box, by the scene as it is now.
    pub fn positions(
        &mut self,
        node: &Gd<Node3D>,
        request: &GrassRequest,
        within: Bounds,
    ) -> Result<Vec<Vec<Vec3>>, GrassError> {
        // What is wrong with the scene is the survey's to report.
        let known = std::mem::take(&mut self.problems);
        let read = self.read(node, request, Pace::Spread);
        self.problems = known;
        let Ok((placed, frame, settings)) = read else { return Ok(Vec::new()) };
        let (to_global, mut neighborhood) = (frame.from_global.inverse(), self.neighborhood.fork());
        let reach = placed.field.ground().bounds().grown(1.0).moved(to_global);
        let Some(local) = within.overlap(&reach).map(|bounds| bounds.moved(frame.from_global))
        else {
            return Ok(Vec::new());
        };
        let neighbors = neighborhood.gather(node, request, &frame, &[local], &mut Vec::new());
        let Ok(field) = with_neighbors(&placed, settings, neighbors) else { return Ok(Vec::new()) };
        let states = neighborhood.states();
        let is_built = |slot: u16| states[usize::from(slot)][1] == u8::MAX;
        let keep =
            |foot| Some(to_global.transform_point3(foot)).filter(|global| within.contains(*global));
        Pool::Quick.run(|| field.positions(local.grown(1e-3), is_built, keep))
    }

    /// The field without its neighbors.
    fn read(
        &mut self,
        node: &Gd<Node3D>,
        request: &GrassRequest,
        pace: Pace,
    ) -> Result<(PlacedField, Frame, grass::GrassSettings), GroundError> {
        let anchor = request.ground.anchor(node)?;
        let frame = Frame::of(&anchor, request.meters_per_unit);
        if !frame.is_usable() {
            return Err(GroundError::NoSize);
        }
        let reading = ground::GroundReading { node, request, frame: &frame, pace };
        let ground = self.ground.read(&reading, &mut self.pictures, &mut self.problems)?;
        let mask = request.mask.as_ref().and_then(|mask| self.pictures.colors(mask));
        let to_global = frame.from_global.inverse();
        let mut settings = grass::GrassSettings {
            mask,
            is_mirrored: frame.from_local.matrix3.determinant() < 0.0,
            ..request.settings.clone()
        };
        // Or a ground that rises and sinks would grow anew in every frame.
        if settings.heights.iter().any(|limit| limit.is_finite()) {
            let height = Vec3::from(to_global.matrix3.row(1)).extend(to_global.translation.y);
            settings.altitude = (height * request.meters_per_unit * 4096.0).round() / 4096.0;
        }
        let field = Field::new(ground, settings.clone(), Neighbors::default());
        let field = Arc::new(field?);
        let placed = PlacedField {
            field,
            anchor: anchor.instance_id(),
            to_anchor: frame.from_local.inverse(),
        };
        Ok((placed, frame, settings))
    }

    fn take_finished(&mut self, pace: Pace) {
        if let Some((placed, job)) = self.pending.take_finished(pace) {
            self.failure =
                job.get().and_then(|grown| grown.map(|grown| self.cells.take(grown)).err());
            self.failure.iter().for_each(|_| self.cells.clear());
            self.shown = Some(placed);
        }
    }
}

fn with_neighbors(
    placed: &PlacedField,
    settings: grass::GrassSettings,
    neighbors: Neighbors,
) -> Result<Arc<Field>, GroundError> {
    let field = Field::new(placed.field.ground().clone(), settings, neighbors);
    Ok(Arc::new(field?))
}
