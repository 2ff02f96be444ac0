//! Gives assets bodies in the physics server.

mod part_body;
mod posts;

pub use part_body::{PartBody, Solids, part_faces};
pub use posts::{PostLayout, Posts};
