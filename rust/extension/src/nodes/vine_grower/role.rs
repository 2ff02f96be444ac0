//! Which target, building and look a `VineGrower` follows, and what the lower layers may ask of it.

use godot::prelude::*;
use timeworn_core::glam::{Affine3A, Vec3};
use timeworn_core::look::Look;
use timeworn_core::vine::{Settings, ShownGrowth, Sides};

use super::VineGrower;
use crate::engine;
use crate::jobs::scheduler;
use crate::nodes::{AgedBuilding, BuildingLook};
use crate::runtime::building::BuildingNode;
use crate::runtime::vines::{TargetFault, VineGrowerNode};

impl VineGrower {
    pub(super) fn id(&self) -> InstanceId {
        self.base().instance_id()
    }

    pub(super) fn wake(&self) {
        if self.base().is_inside_tree() {
            scheduler::wake(self.id());
        }
    }

    pub(super) fn target_in_use(&self) -> Result<Gd<Node3D>, TargetFault> {
        match self.target_id {
            Some(_) => self.get_target().ok_or(TargetFault::Freed),
            None => (self.base().get_parent().and_then(|parent| parent.try_cast().ok()))
                .ok_or(TargetFault::Missing),
        }
    }

    /// The one that it is under, or else the one that its target is or is under.
    pub(super) fn building(&self) -> Option<Gd<AgedBuilding>> {
        engine::above(&self.base().clone().upcast()).or_else(|| self.host())
    }

    /// The one that its target is or is under.
    pub(super) fn host(&self) -> Option<Gd<AgedBuilding>> {
        let target = self.target_in_use().ok()?.upcast::<Node>();
        target.clone().try_cast().ok().or_else(|| engine::above(&target))
    }

    pub(super) fn look_in_use(&self) -> Option<Gd<BuildingLook>> {
        self.look.clone().or_else(|| self.building()?.bind().look())
    }

    pub(super) fn ask<T: Default>(&mut self, question: impl FnOnce(ShownGrowth) -> T) -> T {
        self.follow_look();
        self.display.shown(&self.growing).map(question).unwrap_or_default()
    }
}

#[godot_dyn]
impl VineGrowerNode for VineGrower {
    fn numbers(&self) -> Look {
        let own = self.look.as_ref().map(|look| look.bind().numbers());
        own.or_else(|| Some(self.building()?.bind().aged_numbers())).unwrap_or_default()
    }

    fn posts(&self) -> (Vec<Affine3A>, u32) {
        let shown = self.display.shown(&self.growing);
        (shown.iter().flat_map(|shown| shown.posts()).collect(), self.post_collision_layer)
    }

    fn host_node(&self) -> Option<DynGd<Node3D, dyn BuildingNode>> {
        engine::with_trait(&self.host()?)
    }

    fn to_nodes(&self) -> Vec<Gd<Node3D>> {
        self.display.to_nodes()
    }

    fn settings(&self) -> Settings {
        let fronts = [Vec3::Z, Vec3::NEG_Z, Vec3::X, Vec3::NEG_X];
        Settings {
            density: self.density as f32,
            reach: self.reach as f32,
            leaf_size: self.leaf_size as f32,
            sides: match self.sides {
                Self::SIDES_AUTO => Sides::Guessed,
                Self::SIDES_ALL => Sides::All,
                side => Sides::Only(fronts[(side - Self::SIDES_PLUS_Z) as usize]),
            },
            finds_roots: self.find_roots,
            finds_doors: self.find_doors,
            weeds: self.weeds,
            pergolas: self.pergolas,
            ..Settings::default()
        }
    }
}
