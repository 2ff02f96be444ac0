//! Buildings that come from a plan or a `GridMap`, and are replaced when that changes.

use std::collections::BTreeMap;
use std::hash::BuildHasher;

use godot::classes::{FileAccess, GridMap};
use godot::prelude::*;
use rustc_hash::FxBuildHasher;
use timeworn_core::look::Look;

use super::BuildingBatch;
use crate::aging::Pace;
use crate::classes::{AgedBuilding, BuildingLook};
use crate::engine;
use crate::scene::{global_transform, place_below};
use crate::town::{Layout, PlanFile, grid_map};

#[derive(Default)]
pub struct Imports {
    plan: Import,
    /// The `plan_file` that was last read.
    path: GString,
    grids: BTreeMap<InstanceId, Import>,
}

#[derive(Default)]
struct Import {
    /// Of what it was last read from.
    key: u64,
    ids: Vec<i64>,
    problem: Option<String>,
}

impl Imports {
    pub fn problems(&self) -> impl Iterator<Item = String> {
        [&self.plan].into_iter().chain(self.grids.values()).filter_map(|it| it.problem.clone())
    }
}

#[godot_api(secondary)]
impl BuildingBatch {
    /// Reads a JSON plan, whose buildings replace those of the last one, and returns whether it could.
    /// If it has a fault, that is reported with its line and entry, and the town stays as it was.
    #[func(gd_self)]
    fn load_plan(mut this: Gd<Self>, path: GString) -> bool {
        let plan =
            if engine::is_main_thread() { PlanFile::read(&path) } else { Err(String::new()) };
        let load =
            |this: &mut Self| this.replace_plan(plan).map_err(|why| format!("{path}: {why}"));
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
            let grid = grid_map.ok_or("the GridMap is null. Pass one")?;
            let (place, scale) =
                (this.to_local() * global_transform(&grid.clone().upcast()), this.scale());
            let layouts = grid_map::read(&grid, place, &mut this.batch.forms, scale)?;
            let look = look.map_or_else(|| this.usual_look(), |look| look.bind().numbers());
            this.replace(&[], layouts.into_iter().map(|layout| (layout, None)).collect(), look)
        });
        added.unwrap_or_default().into()
    }
}

impl BuildingBatch {
    /// `plan_file`, if it has to be read again. A game looks at the file's time only in `rebuild_now()`.
    pub(super) fn plan_to_load(&mut self, pace: Pace) -> Option<GString> {
        let path = self.plan_file.clone();
        let is_same = std::mem::replace(&mut self.imports.path, path.clone()) == path;
        if path.is_empty() && !is_same {
            self.batch.remove(&std::mem::take(&mut self.imports.plan).ids);
        }
        if path.is_empty() || is_same && !engine::is_editor() && pace != Pace::Block {
            return None;
        }
        let time = FileAccess::file_exists(&path).then(|| FileAccess::get_modified_time(&path));
        let key = FxBuildHasher.hash_one((&path, time, self.usual_look().pack().map(f32::to_bits)));
        (std::mem::replace(&mut self.imports.plan.key, key) != key).then_some(path)
    }

    /// Takes in a plan that was read, and if it `surveys`, the grids below it.
    pub(super) fn import(
        &mut self,
        plan: Option<Result<PlanFile, String>>,
        surveys: bool,
        pace: Pace,
    ) {
        if let Some(plan) = plan {
            let fault = self.replace_plan(plan).err();
            self.imports.plan.problem = fault.map(|why| format!("{}: {why}.", self.plan_file));
            self.due.signal = true;
        }
        if surveys {
            let mut known = std::mem::take(&mut self.imports.grids);
            for grid in self.grids() {
                let import = self.import_grid(&grid, known.remove(&grid.instance_id()), pace);
                self.imports.grids.insert(grid.instance_id(), import);
            }
            known.values().for_each(|import| self.batch.remove(&import.ids));
        }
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

    fn import_grid(&mut self, grid: &Gd<GridMap>, known: Option<Import>, pace: Pace) -> Import {
        let (known, name, look) = (known.unwrap_or_default(), grid.get_name(), self.usual_look());
        if grid.is_visible() {
            self.batch.remove(&known.ids);
            let problem = format!(
                "\"{name}\" draws itself, so it doesn't age. Hide it when you have edited it: the batch then draws it, and its collision stays."
            );
            return Import { problem: Some(problem), ..Import::default() };
        }
        // A large grid takes long to compare.
        if known.key != 0 && !engine::is_editor() && pace != Pace::Block {
            return known;
        }
        let place = place_below(&self.base(), &grid.clone().upcast());
        let numbers = (place.to_cols_array().map(f32::to_bits), look.pack().map(f32::to_bits));
        let key = FxBuildHasher.hash_one((grid_map::fingerprint(grid), numbers));
        if key == known.key {
            return known;
        }
        self.due.signal = true;
        let scale = self.scale();
        let layouts = grid_map::read(grid, place, &mut self.batch.forms, scale);
        let layouts = layouts.map(|all| all.into_iter().map(|layout| (layout, None)).collect());
        match layouts.and_then(|layouts| self.replace(&known.ids, layouts, look)) {
            Ok(ids) => Import { key, ids, problem: None },
            Err(why) => {
                Import { key, ids: known.ids, problem: Some(format!("\"{name}\": {why}.")) }
            }
        }
    }

    fn replace_plan(&mut self, plan: Result<PlanFile, String>) -> Result<(), String> {
        let (layouts, last) =
            (plan?.layouts(&mut self.batch.forms)?, self.imports.plan.ids.clone());
        self.imports.plan.ids = self.replace(&last, layouts, self.usual_look())?;
        self.imports.plan.problem = None;
        Ok(())
    }

    /// Buildings with no look take `usual`, with their number added to its seed.
    fn replace(
        &mut self,
        last: &[i64],
        layouts: Vec<(Layout, Option<Look>)>,
        usual: Look,
    ) -> Result<Vec<i64>, String> {
        let going = last.iter().filter(|&&id| self.batch.slot(id).is_ok()).count();
        layouts.iter().try_for_each(|(layout, _)| layout.check())?;
        self.batch
            .town
            .check_room(layouts.len().saturating_sub(going))
            .map_err(|it| it.to_string())?;
        self.batch.remove(last);
        let scale = self.scale();
        let add = |(number, (layout, look)): (i64, (Layout, Option<Look>))| {
            let seeded = Look { seed: usual.seed.wrapping_add(number), ..usual };
            self.batch.add(&layout, look.unwrap_or(seeded), scale)
        };
        Ok((0..).zip(layouts).map(add).collect())
    }
}
