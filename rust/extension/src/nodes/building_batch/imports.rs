//! The calls that add a plan's or a `GridMap`'s buildings.

use godot::classes::GridMap;
use godot::prelude::*;

use super::BuildingBatch;
use crate::engine;
use crate::nodes::BuildingLook;
use crate::runtime::town::{EditError, Import, ImportTarget, Imports, PlanFile};
use crate::scene::global_transform;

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
            let place = this.to_local() * global_transform(&grid.clone().upcast());
            let ((_, target), mut import) = (this.importing(), Import::default());
            let usual = look.map_or(target.usual, |look| look.bind().numbers());
            import.read_grid(&grid, place, &mut ImportTarget { usual, ..target })?;
            Ok(import.ids)
        });
        added.unwrap_or_default().into()
    }
}

impl BuildingBatch {
    pub(super) fn load_plan_models(&mut self, plan: Option<&PlanFile>) {
        self.load_models(plan.iter().flat_map(|plan| &plan.models).map(Gd::to_variant));
    }

    pub(super) fn importing(&mut self) -> (&mut Imports, ImportTarget<'_>) {
        let (scale, usual) = (self.scale(), self.usual_look());
        let (batch, has_changed) = (&mut self.batch, &mut self.due.signal);
        (&mut self.imports, ImportTarget { batch, scale, usual, has_changed })
    }

    pub(super) fn replace_plan(
        &mut self,
        plan: Result<PlanFile, EditError>,
    ) -> Result<(), EditError> {
        let (imports, mut target) = self.importing();
        imports.replace_plan(plan, &mut target)
    }
}
