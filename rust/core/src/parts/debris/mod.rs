//! What a ruin shows that the model doesn't have.

mod heaps;
mod rafters;
mod rubble;
mod slopes;
mod stones;

pub use rafters::add_rafters;
pub use rubble::{Rubble, rubble};
