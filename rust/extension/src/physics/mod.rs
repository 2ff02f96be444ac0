//! Gives assets bodies in the physics server.

mod chunk_body;
mod model_body;
mod movers;
mod part_body;
mod posts;
mod rest;
mod section;
mod stand_ins;

pub use chunk_body::ChunkBody;
pub use model_body::ModelBody;
pub use movers::{is_approached, moving_bodies, shut_down};
pub use part_body::PartBody;
pub use posts::Posts;
pub use section::BodySettings;
pub use stand_ins::{BrokenShape, StandIns};
