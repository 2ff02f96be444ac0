//! Buildings that come from a plan or a `GridMap`, and are replaced when that changes.

use std::collections::BTreeMap;
use std::hash::BuildHasher;

use godot::classes::{FileAccess, GridMap, Time};
use godot::prelude::*;
use rustc_hash::FxBuildHasher;
use timeworn_core::glam::Affine3A;
use timeworn_core::look::Look;
use timeworn_core::town::Scale;

use super::{Batch, EditError, Layout, PlanFile, Scope, grid_map};
use crate::engine::{self, addon};
use crate::jobs::Pace;
use crate::scene::place_below;

#[derive(Default)]
pub struct Imports {
    pub plan: Import,
    /// `plan_file` has been set since it was last read.
    pub is_plan_new: bool,
    /// That file's time, and whether it was so recent that another write could have the same.
    plan_time: (Option<u64>, bool),
    grids: BTreeMap<InstanceId, Import>,
}

#[derive(Default)]
pub struct Import {
    pub ids: Vec<i64>,
    pub problem: Option<String>,
    /// Of what it was last read from, and for a grid, of its place too.
    keys: [u64; 2],
    /// The numbers of the buildings that came with no look, and the one that they were given.
    unstyled: Vec<usize>,
    usual: Look,
}

/// What imported buildings go into.
pub struct ImportTarget<'a> {
    pub batch: &'a mut Batch,
    pub scale: Scale,
    /// For those that have no look.
    pub usual: Look,
    /// Set if `rebuilt` is to follow.
    pub has_changed: &'a mut bool,
}

impl Imports {
    pub fn problems(&self) -> impl Iterator<Item = String> {
        [&self.plan].into_iter().chain(self.grids.values()).filter_map(|own| own.problem.clone())
    }

    /// Whether the plan has to be read. A game looks at the file again only in `rebuild_now()`.
    pub fn is_plan_due(&mut self, path: &GString, target: &mut ImportTarget, pace: Pace) -> bool {
        let is_new = std::mem::take(&mut self.is_plan_new);
        if path.is_empty() && is_new {
            std::mem::take(&mut self.plan).remove(target);
        }
        if path.is_empty() || !is_new && !engine::is_editor() && pace != Pace::Block {
            return false;
        }
        let path = &engine::file_path(path);
        let time = FileAccess::file_exists(path).then(|| FileAccess::get_modified_time(path));
        let now = Time::singleton().get_unix_time_from_system() as u64;
        let is_recent = time.is_some_and(|time| time.abs_diff(now) < 2);
        let (last, was_recent) = std::mem::replace(&mut self.plan_time, (time, is_recent));
        let is_due = is_new || pace == Pace::Block && self.plan.problem.is_some();
        if !is_due && !was_recent && last == time {
            return false;
        }
        let key = FxBuildHasher.hash_one(time.map(|_| FileAccess::get_md5(path)));
        std::mem::replace(&mut self.plan.keys[0], key) != key || is_due
    }

    pub fn replace_plan(
        &mut self,
        plan: Result<PlanFile, EditError>,
        target: &mut ImportTarget,
    ) -> Result<(), EditError> {
        let layouts = plan?.layouts(&mut target.batch.forms)?;
        self.plan.problem = None;
        self.plan.replace(target, layouts)
    }

    /// Takes in the usual look, and the grids below `node`.
    pub fn follow(
        &mut self,
        node: &Gd<Node3D>,
        target: &mut ImportTarget,
        scope: Scope,
        pace: Pace,
    ) {
        [&mut self.plan]
            .into_iter()
            .chain(self.grids.values_mut())
            .for_each(|own| own.restyle(target));
        if scope == Scope::NoOthers {
            return;
        }
        let mut known = std::mem::take(&mut self.grids);
        let alive = known.keys().filter_map(|&id| Gd::<GridMap>::try_from_instance_id(id).ok());
        let grids = match scope == Scope::All || engine::is_editor() {
            true => grids_below(node),
            false => alive.filter(|grid| node.is_ancestor_of(grid)).collect(),
        };
        for grid in grids {
            let mut import = known.remove(&grid.instance_id()).unwrap_or_default();
            import.follow_grid(&grid, place_below(node, &grid.clone().upcast()), target, pace);
            self.grids.insert(grid.instance_id(), import);
        }
        known.into_values().for_each(|import| import.remove(target));
    }
}

impl Import {
    /// `place` is the grid's in the batch.
    pub fn read_grid(
        &mut self,
        grid: &Gd<GridMap>,
        place: Affine3A,
        target: &mut ImportTarget,
    ) -> Result<(), EditError> {
        let layouts = grid_map::read(grid, place, &mut target.batch.forms, target.scale)?;
        self.replace(target, layouts.into_iter().map(|layout| (layout, None)).collect())
    }

    fn follow_grid(
        &mut self,
        grid: &Gd<GridMap>,
        place: Affine3A,
        target: &mut ImportTarget,
        pace: Pace,
    ) {
        let name = grid.get_name();
        if grid.is_visible() {
            std::mem::take(self).remove(target);
            self.problem = Some(format!(
                "\"{name}\" draws itself, so it doesn't age. Hide it when you have edited it: the \
                 batch then draws it, and its collision stays."
            ));
            return;
        }
        // A large grid takes long to compare, so a game does that only until it has cells.
        let compares = self.ids.is_empty() || engine::is_editor() || pace == Pace::Block;
        let keys = [
            if compares { grid_map::fingerprint(grid) } else { self.keys[0] },
            FxBuildHasher.hash_one((place.to_cols_array().map(f32::to_bits), target.scale.key())),
        ];
        if std::mem::replace(&mut self.keys, keys) != keys {
            let fault = self.read_grid(grid, place, target).err();
            self.problem = fault.map(|why| format!("\"{name}\": {why}."));
            *target.has_changed = true;
        }
    }

    fn remove(self, target: &mut ImportTarget) {
        target.batch.remove(&self.ids);
        *target.has_changed |= !self.ids.is_empty();
    }

    fn restyle(&mut self, ImportTarget { batch, usual, .. }: &mut ImportTarget) {
        if std::mem::replace(&mut self.usual, *usual) != *usual {
            for &number in &self.unstyled {
                if let Ok(slot) = batch.slot(self.ids[number]) {
                    batch.town.looks.set_look(slot, &seeded(*usual, number));
                }
            }
        }
    }

    /// If it fails, the old ones stay.
    fn replace(
        &mut self,
        target: &mut ImportTarget,
        layouts: Vec<(Layout, Option<Look>)>,
    ) -> Result<(), EditError> {
        let ImportTarget { ref mut batch, scale, usual, .. } = *target;
        let going = self.ids.iter().filter(|&&id| batch.slot(id).is_ok()).count();
        layouts.iter().try_for_each(|(layout, _)| layout.check())?;
        batch.make_room(layouts.len().saturating_sub(going))?;
        batch.set_records_aside(&self.ids);
        batch.remove(&self.ids);
        self.usual = usual;
        self.unstyled = (0..layouts.len()).filter(|&number| layouts[number].1.is_none()).collect();
        let add = |(number, (layout, look)): (usize, (Layout, Option<Look>))| {
            batch.add_look(&layout, &look.unwrap_or(seeded(usual, number)), scale)
        };
        self.ids = layouts.into_iter().enumerate().map(add).collect();
        Ok(())
    }
}

/// But not those below another batch or a building.
fn grids_below(node: &Gd<Node3D>) -> Vec<Gd<GridMap>> {
    let (mut grids, mut nodes) = (Vec::new(), vec![node.clone().upcast::<Node>()]);
    while let Some(node) = nodes.pop() {
        for child in node.get_children().iter_shared() {
            grids.extend(child.clone().try_cast::<GridMap>());
            if !child.is_class(addon::BUILDING) && !child.is_class(addon::BATCH) {
                nodes.push(child);
            }
        }
    }
    grids
}

fn seeded(look: Look, number: usize) -> Look {
    Look { seed: look.seed.wrapping_add(number as i64), ..look }
}
