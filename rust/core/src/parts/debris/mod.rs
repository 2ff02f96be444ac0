//! What a ruin shows that the model doesn't have.

mod rafters;
mod rubble;
mod slopes;
mod stones;

pub use rafters::add_rafters;
pub use rubble::{Rubble, rubble};
pub use stones::box_faces;
