//! What each kind of node holds, and how that follows the scene: one folder for each.

pub mod building;
pub mod changes;
pub mod damage;
pub mod grass;
pub mod navigation;
mod outcome;
pub mod shelter;
pub mod town;
pub mod vines;
pub mod weather;

pub use outcome::Outcome;
