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
mod timeworn_saved_looks;
mod timeworn_world;
mod vine_grower;
mod vine_host_entry;
mod vine_host_map;
mod vine_marker;

pub use aged_building::{AgedBuilding, as_written};
pub use aging_style::AgingStyle;
pub use building_batch::BuildingBatch;
pub use building_look::BuildingLook;
pub use grass_actor::GrassActor;
pub use grass_grower::GrassGrower;
pub use grass_keep_out::GrassKeepOut;
pub use island_placer::IslandPlacer;
pub use part_attachment::PartAttachment;
pub use part_marker::PartMarker;
pub use ruin_volume::RuinVolume;
pub use surface_rule::{RuleSpace, SurfaceRule};
pub use timeworn_saved_looks::TimewornSavedLooks;
pub use vine_grower::VineGrower;
pub use vine_host_entry::VineHostEntry;
pub use vine_host_map::VineHostMap;
pub use vine_marker::VineMarker;

use godot::meta::Element;
use godot::prelude::*;

use crate::engine;

/// Whether a class is one of Timeworn's nodes.
pub fn is_own_node(class: &str) -> bool {
    let own = [
        AgedBuilding::class_id(),
        building_assembler::BuildingAssembler::class_id(),
        BuildingBatch::class_id(),
        GrassActor::class_id(),
        GrassGrower::class_id(),
        GrassKeepOut::class_id(),
        IslandPlacer::class_id(),
        PartAttachment::class_id(),
        PartMarker::class_id(),
        RuinVolume::class_id(),
        timeworn_world::TimewornWorld::class_id(),
        VineGrower::class_id(),
        VineMarker::class_id(),
    ];
    own.iter().any(|it| it.to_cow_str() == class)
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
