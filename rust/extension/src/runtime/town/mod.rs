//! Keeps one batch's picture in step with its buildings.
//!
//! | Module | Job |
//! |---|---|
//! | `source`, `forms`, `form` | The user's models, and the few forms that each is baked in |
//! | `form_mesh`, `form_vines`, `vine_instances` | A form's mesh and cells, whose vines it has, and drawing those |
//! | `edits`, `imports`, `plan_file`, `grid_map`, `members` | The ways in which buildings come |
//! | `shapes`, `collision`, `damage` | Where they stand, their bodies, and what hits have done to them |
//!
//! # Method
//!
//! A form is one model at one size, and for a kit's piece at one height and under one load.
//! It has one bake, one joined mesh and four growths. Its pieces are drawn cell by cell.
//!
//! | Step | Method | Why |
//! |---|---|---|
//! | Joining | All meshes go into the bake's space, a surface for each material | Instances are then rigid and never mirrored, so the engine's normals and culling are right |
//! | Cells | Stretches of the Z-order curve, which split when full | Draw calls follow the count, at any spacing |
//! | Collision | Bodies are made within `collision_distance` of each moving body, ahead of its motion. Copies share their shapes | Memory follows the bodies, and not the town |
//! | Vines | They are picked before a frame is drawn, when a camera has moved 2 m or a look has changed | A restyle needs no work on cells, and far buildings need no memory for vines |
//! | Seams | A wall piece grows on strips that stand for its neighbors, and stems cross storeys at two fixed places. Its outline gets no edge wear | Any piece then carries on any other's vines |

mod collision;
mod damage;
mod edits;
mod error;
mod form;
mod form_mesh;
mod form_vines;
mod forms;
mod grid_map;
mod imports;
mod members;
mod model_bake;
mod plan_file;
mod settings;
mod shapes;
pub mod source;
mod vine_instances;

use std::rc::Rc;

pub use collision::{BatchBodies, CollisionSettings};
pub use damage::claim;
pub use error::EditError;
use godot::prelude::*;
pub use imports::{Import, ImportTarget, Imports};
pub use members::{BatchLink, Membership};
pub use plan_file::PlanFile;
use rustc_hash::FxHashMap;
pub use settings::{BatchSettings, DrawSettings, Mapping};
use timeworn_core::glam::{Affine3A, Vec3};
use timeworn_core::town::{BuildingLayout, Placement, Slot, Town, TownError};
use timeworn_core::vine::ShownGrowth;

use crate::assets::looks::LookPages;
use crate::assets::shaders;
use crate::engine::to_vec3;
use crate::jobs::Pace;
use crate::scene::cameras_on;

/// A kit of a hundred unmapped pieces gets a line for each, but no more lines than this.
const MAX_PROBLEMS: usize = 200;

pub type Layout = BuildingLayout<source::Source>;

#[derive(Default)]
pub struct Batch {
    pub town: Town,
    pub forms: forms::Forms,
    pub members: members::Members,
    pub damages: damage::Damages,
    /// How often what it draws has changed.
    pub changes: u64,
    pages: LookPages,
    /// Whether a look has changed since it was last drawn.
    is_restyled: bool,
    showing: Option<DrawSettings>,
    /// Where the cameras were when the vines were picked. `None` if they must be picked again.
    cameras: Option<Vec<Vec3>>,
    /// The places of each kit building's pieces in it, by its slot. Worked out anew, they would drift.
    kits: FxHashMap<Slot, Box<[[f32; 12]]>>,
    /// Those of the building that was last placed, kept for their memory.
    placements: Vec<Placement>,
    /// The newest form, and the seeds with vines, at the last refresh.
    refreshed: (u32, u8),
    last_checked: u32,
}

pub trait BatchNode {
    fn batch(&self) -> &Batch;
    fn link(&self) -> Rc<BatchLink>;

    /// The layer of its bodies, if it has collision.
    fn body_layer(&self) -> Option<u32>;
}

/// Which forms a refresh looks at, besides those that are new or whose work has ended.
#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    NoOthers,
    /// One, in turn, so that a check takes no longer with a large kit.
    Next,
    All,
}

impl Batch {
    /// A member's id is no script's to use.
    #[inline]
    pub fn slot(&self, id: i64) -> Result<Slot, TownError> {
        if self.members.has(id) { Err(TownError::Stale(id)) } else { self.town.slot(id) }
    }

    /// For this many more buildings.
    pub fn make_room(&mut self, more: usize) -> Result<(), EditError> {
        self.town.check_room(more)?;
        Ok(self.pages.reserve(self.town.count() + more)?)
    }

    pub fn ids(&self) -> impl Iterator<Item = i64> {
        self.town.ids().filter(|&id| !self.members.has(id))
    }

    pub fn count(&self) -> usize {
        self.town.count() - self.members.count()
    }

    /// Stale ids are passed over.
    pub fn remove(&mut self, ids: &[i64]) {
        for &id in ids {
            if let Ok(slot) = self.slot(id) {
                self.forget_damage(slot);
                self.town.remove(slot);
                self.kits.remove(&slot);
            }
        }
    }

    /// Takes in the edits, surveys the models, and bakes and grows what is missing.
    pub fn refresh(&mut self, settings: &BatchSettings, scope: Scope, pace: Pace) {
        self.members.take_offers(&mut self.town, &mut self.forms, &mut self.pages);
        self.forms.sweep(&mut self.town);
        let mut starts_flying = self.town.assembling_groups();
        starts_flying.retain(|group| {
            let form = self.forms.all.get_mut(group).filter(|form| form.flying.is_none());
            form.map(|form| form.flying = Some(Default::default())).is_some()
        });
        let (all, seeds) = (&self.forms.all, self.town.looks.vined_seeds());
        let now = (all.keys().next_back().map_or(0, |&last| last).max(self.refreshed.0), seeds);
        let (newest, last_seeds) = std::mem::replace(&mut self.refreshed, now);
        if scope == Scope::Next {
            let next = all.range(self.last_checked + 1..).next().or(all.first_key_value());
            self.last_checked = next.map_or(0, |(&number, _)| number);
        }
        let is_due = |&(&number, form): &(&u32, &form::Form)| {
            scope == Scope::All
                || seeds != last_seeds
                || number > newest
                || starts_flying.contains(&number)
                || form.work().any(|is_running| !is_running)
                || scope == Scope::Next && number == self.last_checked
        };
        let due: Vec<u32> = all.iter().filter(is_due).map(|(&number, _)| number).collect();
        if due.is_empty() {
            return;
        }
        if scope == Scope::All || due.iter().any(|own| self.forms.all[own].work().next().is_some())
        {
            self.damages.mark_stale();
        }
        let in_use = self.forms.models().map(|model| &model.source);
        let sources: Vec<_> = in_use.chain(&self.forms.hosts).cloned().collect();
        let find = |name: &str| sources.iter().find(|source| source.name == name).cloned();
        // Everything is started before anything is waited for, so that the threads have work.
        for pace in
            [pace.without_waiting()].into_iter().chain((pace == Pace::Block).then_some(pace))
        {
            let forms =
                self.forms.all.iter_mut().filter(|entry| due.binary_search(entry.0).is_ok());
            forms.for_each(|(_, form)| form.refresh(settings, &self.town, &find, pace));
        }
    }

    /// Writes the looks that have changed.
    pub fn restyle(&mut self, rubble: bool) {
        let is_cleared = std::mem::replace(&mut self.town.is_cleared, !rubble);
        if self.pages.write(&mut self.town.looks) || is_cleared == rubble {
            self.is_restyled = true;
            self.damages.mark_stale();
        }
    }

    /// Tells the server only what it doesn't know yet.
    pub fn draw(&mut self, showing: DrawSettings) {
        let (mut is_stale, mut has_new_cells) = (std::mem::take(&mut self.is_restyled), false);
        for (&group, form) in &mut self.forms.all {
            is_stale |= std::mem::take(&mut form.vines.instances.is_stale);
            has_new_cells |= form.draw(&mut self.town, group, &self.pages, &showing);
        }

        self.changes += u64::from(is_stale || has_new_cells);
        self.cameras
            .take_if(|_| is_stale || has_new_cells || self.showing.as_ref() != Some(&showing));
        self.showing = Some(showing);
        if has_new_cells {
            self.members.announce(&self.forms);
        }
    }

    /// For just before a frame is drawn, when the cameras are in their places. With no node, none are drawn.
    pub fn draw_vines(&mut self, node: Option<&Gd<Node3D>>, meters_per_unit: f32) {
        let has_vines =
            |form: &&mut form::Form| form.vines.instances.has_any() && form.mesh.mesh().is_some();
        let Some(showing) = &self.showing else { return };
        if !self.forms.all.values_mut().any(|form| has_vines(&form)) {
            return;
        }
        let cameras = node.into_iter().flat_map(cameras_on);
        let cameras: Vec<_> =
            cameras.map(|camera| to_vec3(camera.get_camera_transform().origin)).collect();
        let has_moved = |last: &Vec<Vec3>| {
            last.len() != cameras.len()
                || last
                    .iter()
                    .zip(&cameras)
                    .any(|(a, b)| a.distance(*b) * meters_per_unit > vine_instances::STEP)
        };
        if self.cameras.as_ref().is_none_or(has_moved) {
            for (&group, form) in self.forms.all.iter_mut().filter(|(_, form)| has_vines(form)) {
                form.vines.instances.draw((&self.town, group), &self.pages, showing, &cameras);
            }
            self.cameras = Some(cameras);
        }
    }

    /// For each piece of work that it has on the threads, whether that is still running.
    pub fn work(&self) -> impl Iterator<Item = bool> {
        self.forms.all.values().flat_map(form::Form::work)
    }

    pub fn problems(&self) -> Vec<String> {
        let shaders = [shaders::BUILDING, shaders::VINE].into_iter().filter_map(shaders::fault);
        let mut problems: Vec<String> = shaders.map(|error| format!("{error}.")).collect();
        for problem in self.forms.all.values().flat_map(form::Form::problems) {
            if problems.len() < MAX_PROBLEMS && !problems.contains(&problem) {
                problems.push(problem);
            }
        }
        problems
    }

    /// For each of a building's pieces, the vines that show on it.
    pub fn vines_on(&self, slot: Slot, to_global: Affine3A) -> Vec<Option<ShownGrowth<'_>>> {
        let shown = |piece: &Placement| {
            let (_, shown) = self.forms.all[&piece.group].vines.instances.on(
                &self.town,
                piece,
                self.outcome_of(piece),
            )?;
            Some(ShownGrowth { to_global: to_global * shown.to_global, ..shown })
        };
        self.town.pieces(slot).map(shown).collect()
    }

    pub fn info(&self) -> VarDictionary {
        let forms = || self.forms.all.values();
        vdict! {
            "buildings" => self.count() as i64,
            "damaged" => self.damages.count() as i64,
        "taken_over" => self.members.drawn_count() as i64,
            "pieces" => self.town.piece_count() as i64,
            "cells" => forms().map(|form| form.cell_count() as i64).sum::<i64>(),
            "vines" => forms().map(|form| form.vines.instances.drawn_count() as i64).sum::<i64>(),
            "forms" => &forms().map(form::Form::describe).collect::<Array<VarDictionary>>(),
        }
    }
}
