//! The public classes.

mod aged_building;
mod aging_style;
mod building_look;
mod surface_rule;
mod timeworn_noise;
mod timeworn_world;
mod vine_grower;
mod vine_marker;

pub use aged_building::AgedBuilding;
pub use aging_style::AgingStyle;
pub use building_look::BuildingLook;
pub use surface_rule::SurfaceRule;
pub use vine_grower::VineGrower;
pub use vine_marker::VineMarker;
