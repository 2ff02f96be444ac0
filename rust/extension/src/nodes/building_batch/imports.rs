//! Buildings that come from a plan or a `GridMap`, and are replaced when that changes.

use std::collections::BTreeMap;
use std::hash::BuildHasher;

use godot::classes::{FileAccess, GridMap, Time};
use godot::prelude::*;
use rustc_hash::FxBuildHasher;
use timeworn_core::look::Look;

use super::BuildingBatch;
use crate::engine;
use crate::jobs::Pace;
use crate::nodes::{AgedBuilding, BuildingLook};
use crate::runtime::town::{Batch, BuildingLayout, EditError, PlanFile, Scope, grid_map};
use crate::scene::{global_transform, place_below};

#[derive(Default)]
pub struct Imports {
    plan: Import,
    /// `plan_file` has been set since it was last read.
    pub is_plan_new: bool,
    /// That file's time, and whether it was so recent that another write could have the same.
    plan_time: (Option<u64>, bool),
    grids: BTreeMap<InstanceId, Import>,
}

#[derive(Default)]
struct Import {
    /// Of what it was last read from, and for a grid, of its place too.
    keys: [u64; 2],
    ids: Vec<i64>,
    /// The numbers of the buildings that came with no look, and the one that they were given.
    unstyled: Vec<usize>,
    usual: Look,
    problem: Option<String>,
}

impl Imports {
    pub fn problems(&self) -> impl Iterator<Item = String> {
        [&self.plan]
            .into_iter()
            .chain(self.grids.values())
            .filter_map(|import| import.problem.clone())
    }
}

#[godot_api(secondary)]
impl BuildingBatch {
    /// Reads a JSON plan, whose buildings replace those of the last one, and returns whether it could.
    /// If it has a fault, that is reported with its line and entry, and the town stays as it was.
    #[func(gd_self)]
    fn load_plan(mut this: Gd<Self>, path: GString) -> bool {
        let plan = if engine::is_main_thread() {
            PlanFile::read(&path)
        } else {
            Err(EditError::OtherThread)
        };
        this.bind_mut().load_plan_models(plan.as_ref().ok());
        let load = |this: &mut Self| this.replace_plan(plan).map_err(|why| why.at(path));
        this.bind_mut().edit("load_plan", true, load).is_some()
    }

    /// The ids of the last plan's buildings, in its order.
    #[func]
    fn get_plan_ids(&self) -> PackedInt64Array {
        self.imports.plan.ids.as_slice().into()
    }

    /// Adds a `GridMap`'s cells as kit pieces, and returns the ids of the buildings that they make.
    /// Pieces that touch are one building, and each building adds its number to the look's seed.
    /// The `GridMap` is left as it is: hide it, and it keeps its collision.
    #[func]
    fn add_grid_map(
        &mut self,
        grid_map: Option<Gd<GridMap>>,
        look: Option<Gd<BuildingLook>>,
    ) -> PackedInt64Array {
        let added = self.edit("add_grid_map", true, |this| {
            let grid = grid_map.ok_or(EditError::Null("grid_map", "GridMap"))?;
            let (place, scale) =
                (this.to_local() * global_transform(&grid.clone().upcast()), this.scale());
            let layouts = grid_map::read(&grid, place, &mut this.batch.forms, scale)?;
            let look = look.map_or_else(|| this.usual_look(), |look| look.bind().numbers());
            let mut import = Import::default();
            import.replace(
                this,
                layouts.into_iter().map(|layout| (layout, None)).collect(),
                look,
            )?;
            Ok(import.ids)
        });
        added.unwrap_or_default().into()
    }
}

impl BuildingBatch {
    pub(super) fn load_plan_models(&mut self, plan: Option<&PlanFile>) {
        self.load_models(plan.iter().flat_map(|plan| &plan.models).map(Gd::to_variant));
    }

    /// `plan_file`, if it has to be read. A game looks at the file again only in `rebuild_now()`.
    pub(super) fn plan_to_load(&mut self, pace: Pace) -> Option<GString> {
        let (path, is_new) =
            (self.plan_file.clone(), std::mem::take(&mut self.imports.is_plan_new));
        if path.is_empty() && is_new {
            std::mem::take(&mut self.imports.plan).remove(self);
        }
        if path.is_empty() || !is_new && !engine::is_editor() && pace != Pace::Block {
            return None;
        }
        let Imports { plan, plan_time, .. } = &mut self.imports;
        let time = FileAccess::file_exists(&path).then(|| FileAccess::get_modified_time(&path));
        let now = Time::singleton().get_unix_time_from_system() as u64;
        let (last, was_recent) =
            std::mem::replace(plan_time, (time, time.is_some_and(|time| time.abs_diff(now) < 2)));
        let is_due = is_new || pace == Pace::Block && plan.problem.is_some();
        if !is_due && !was_recent && last == time {
            return None;
        }
        let key = FxBuildHasher.hash_one(time.map(|_| FileAccess::get_md5(&path)));
        (std::mem::replace(&mut plan.keys[0], key) != key || is_due).then_some(path)
    }

    /// Takes in a plan that was read, the grids below it, and `default_look`.
    pub(super) fn import(
        &mut self,
        plan: Option<Result<PlanFile, EditError>>,
        scope: Scope,
        pace: Pace,
    ) {
        let look = self.usual_look();
        for import in [&mut self.imports.plan].into_iter().chain(self.imports.grids.values_mut()) {
            import.restyle(&mut self.batch, look);
        }
        if let Some(plan) = plan {
            let fault = self.replace_plan(plan).err();
            self.imports.plan.problem = fault.map(|why| format!("{}: {why}.", self.plan_file));
            self.due.signal = true;
        }
        if scope == Scope::NoOthers {
            return;
        }
        let mut known = std::mem::take(&mut self.imports.grids);
        let is_below = |grid: &Gd<GridMap>| self.base().is_ancestor_of(grid);
        let grids = match scope == Scope::All || engine::is_editor() {
            true => self.grids(),
            false => known
                .keys()
                .filter_map(|&id| Gd::try_from_instance_id(id).ok())
                .filter(is_below)
                .collect(),
        };
        for grid in grids {
            let mut import = known.remove(&grid.instance_id()).unwrap_or_default();
            self.import_grid(&grid, &mut import, pace);
            self.imports.grids.insert(grid.instance_id(), import);
        }
        known.into_values().for_each(|import| import.remove(self));
    }

    /// Those below it, but not below another batch or a building.
    fn grids(&self) -> Vec<Gd<GridMap>> {
        let (mut grids, mut nodes) = (Vec::new(), vec![self.base().clone().upcast::<Node>()]);
        while let Some(node) = nodes.pop() {
            for child in node.get_children().iter_shared() {
                grids.extend(child.clone().try_cast::<GridMap>());
                if child.clone().try_cast::<AgedBuilding>().is_err()
                    && child.clone().try_cast::<Self>().is_err()
                {
                    nodes.push(child);
                }
            }
        }
        grids
    }

    fn import_grid(&mut self, grid: &Gd<GridMap>, import: &mut Import, pace: Pace) {
        let name = grid.get_name();
        if grid.is_visible() {
            std::mem::take(import).remove(self);
            import.problem = Some(format!(
                "\"{name}\" draws itself, so it doesn't age. Hide it when you have edited it: the \
                 batch then draws it, and its collision stays."
            ));
            return;
        }
        let (place, scale) = (place_below(&self.base(), &grid.clone().upcast()), self.scale());
        // A large grid takes long to compare, so a game does that only until it has cells.
        let compares = import.ids.is_empty() || engine::is_editor() || pace == Pace::Block;
        let keys = [
            if compares { grid_map::fingerprint(grid) } else { import.keys[0] },
            FxBuildHasher.hash_one((place.to_cols_array().map(f32::to_bits), scale.key())),
        ];
        if std::mem::replace(&mut import.keys, keys) != keys {
            let outcome =
                grid_map::read(grid, place, &mut self.batch.forms, scale).and_then(|all| {
                    import.replace(
                        self,
                        all.into_iter().map(|layout| (layout, None)).collect(),
                        self.usual_look(),
                    )
                });
            import.problem = outcome.err().map(|why| format!("\"{name}\": {why}."));
            self.due.signal = true;
        }
    }

    fn replace_plan(&mut self, plan: Result<PlanFile, EditError>) -> Result<(), EditError> {
        let layouts = plan?.layouts(&mut self.batch.forms)?;
        let mut import = std::mem::take(&mut self.imports.plan);
        let outcome = import.replace(self, layouts, self.usual_look());
        self.imports.plan = Import { problem: None, ..import };
        outcome
    }
}

impl Import {
    fn remove(self, owner: &mut BuildingBatch) {
        owner.batch.remove(&self.ids);
        owner.due.signal |= !self.ids.is_empty();
    }

    fn restyle(&mut self, batch: &mut Batch, usual: Look) {
        if std::mem::replace(&mut self.usual, usual) != usual {
            for &number in &self.unstyled {
                let slot = batch.slot(self.ids[number]);
                slot.into_iter().for_each(|slot| {
                    batch.town.looks.set(slot, &seeded(usual, number).to_numbers())
                });
            }
        }
    }

    /// Buildings with no look take `usual`. If it fails, the old ones stay.
    fn replace(
        &mut self,
        owner: &mut BuildingBatch,
        layouts: Vec<(BuildingLayout, Option<Look>)>,
        usual: Look,
    ) -> Result<(), EditError> {
        let (scale, batch) = (owner.scale(), &mut owner.batch);
        let going = self.ids.iter().filter(|&&id| batch.slot(id).is_ok()).count();
        layouts.iter().try_for_each(|(layout, _)| layout.check())?;
        batch.make_room(layouts.len().saturating_sub(going))?;
        batch.remove(&self.ids);
        self.usual = usual;
        self.unstyled = (0..layouts.len()).filter(|&number| layouts[number].1.is_none()).collect();
        let add = |(number, (layout, look)): (usize, (BuildingLayout, Option<Look>))| {
            batch.add(&layout, &look.unwrap_or(seeded(usual, number)).to_numbers(), scale)
        };
        self.ids = layouts.into_iter().enumerate().map(add).collect();
        Ok(())
    }
}

fn seeded(look: Look, number: usize) -> Look {
    Look { seed: look.seed.wrapping_add(number as i64), ..look }
}
