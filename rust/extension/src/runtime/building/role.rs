//! What vines, grass, batches and exports may ask of a building's node.

use godot::prelude::*;
use timeworn_core::condition::Condition;
use timeworn_core::look::Look;

use super::parts::ShownParts;
use super::{BuildingSettings, BuildingState};
use crate::engine::{self, addon};
use crate::jobs::{Pace, scheduler};
use crate::render::Numbers;
use crate::runtime::damage::ShownDamage;

pub trait BuildingNode {
    fn state(&self) -> &BuildingState;
    fn settings(&self) -> BuildingSettings;
    /// Those of its own look.
    fn numbers(&self) -> Look;
    /// With the age of the town that it is in.
    fn aged_numbers(&self) -> Look;
    fn shown_numbers(&self) -> Numbers;
    fn condition(&self) -> Condition;
    fn shown_damage(&self) -> &ShownDamage;
    fn shown_parts(&self) -> Option<ShownParts<'_>>;
    /// The layer of its parts' body, if they have one.
    fn body_layer(&self) -> Option<u32>;
    /// Brings its collision up to date at once.
    fn update_body(&mut self, pace: Pace);

    fn has_assembler(&self) -> bool;
    /// In texels a meter.
    fn export_density(&self) -> f32;
}

/// Wakes the building that a node is under.
pub fn wake_building(node: &Gd<Node>) {
    if let Some(building) = engine::above_named(node, addon::BUILDING) {
        scheduler::wake(building.instance_id());
    }
}
