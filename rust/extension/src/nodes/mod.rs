//! The public classes.

mod aged_building;
mod aging_style;
mod building_assembler;
mod building_batch;
mod building_look;
mod grass_actor;
mod grass_grower;
mod grass_keep_out;
mod island_placer;
mod part_attachment;
mod part_marker;
mod ruin_volume;
mod surface_rule;
mod timeworn_cache;
mod timeworn_noise;
mod timeworn_world;
mod vine_grower;
mod vine_host_entry;
mod vine_host_map;
mod vine_marker;

pub use aged_building::{AgedBuilding, as_written};
pub use aging_style::AgingStyle;
pub use building_look::BuildingLook;
pub use surface_rule::SurfaceRule;
pub use vine_grower::VineGrower;
pub use vine_host_entry::VineHostEntry;
pub use vine_host_map::VineHostMap;
pub use vine_marker::VineMarker;

use std::ops::RangeInclusive;

use godot::meta::Element;
use godot::prelude::*;
use timeworn_core::look::clamp_or;

use crate::engine;

/// What `#[setter(clamp = ..)]` calls.
trait Clamped: Sized {
    fn clamped(self, range: RangeInclusive<Self>, default: Self) -> Self;
}

impl Clamped for f64 {
    fn clamped(self, range: RangeInclusive<f64>, default: f64) -> f64 {
        clamp_or(self, *range.start(), *range.end(), default)
    }
}

impl Clamped for i64 {
    fn clamped(self, range: RangeInclusive<i64>, _: i64) -> i64 {
        self.clamp(*range.start(), *range.end())
    }
}

/// The items of a plain array as a typed one, if all are of that type.
fn typed_array<T: Element + FromGodot>(value: &Variant) -> Option<Array<T>> {
    value.try_to::<VarArray>().ok()?.iter_shared().map(|item| item.try_to_relaxed().ok()).collect()
}

/// The warning of a node that works only below an `AgedBuilding`, if it is not.
fn needs_building(node: &Gd<Node>) -> PackedStringArray {
    let is_lost = engine::above::<AgedBuilding>(node).is_none();
    is_lost
        .then(|| GString::from("It does nothing here. Put it below an AgedBuilding."))
        .into_iter()
        .collect()
}
