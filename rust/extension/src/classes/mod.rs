//! The public classes.

mod aged_building;
mod aging_style;
mod building_assembler;
mod building_look;
mod part_attachment;
mod part_marker;
mod ruin_volume;
mod surface_rule;
mod timeworn_noise;
mod timeworn_world;
mod vine_grower;
mod vine_marker;

pub use aged_building::AgedBuilding;
pub use aging_style::AgingStyle;
pub use building_look::BuildingLook;
pub use part_attachment::PartAttachment;
pub use part_marker::PartMarker;
pub use ruin_volume::RuinVolume;
pub use surface_rule::SurfaceRule;
pub use vine_grower::VineGrower;
pub use vine_marker::VineMarker;

use godot::prelude::*;

use crate::engine;

/// The warning of a node that works only below an `AgedBuilding`, if it is not.
fn needs_building(node: &Gd<Node>) -> PackedStringArray {
    let is_lost = engine::above::<AgedBuilding>(node).is_none();
    is_lost
        .then(|| GString::from("It does nothing here. Put it below an AgedBuilding."))
        .into_iter()
        .collect()
}
