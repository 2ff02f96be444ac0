//! The one way to run work off the main thread, and to decide which nodes are refreshed in a frame.

mod budget;
mod fade;
mod job;
pub mod motion;
mod pending;
mod pool;
pub mod scheduler;
mod staged;

pub use budget::{Pace, measure};
pub use fade::FadeIn;
pub use job::{Job, WorkError};
pub use pending::{Pending, Work};
pub use pool::{Handed, Pool, return_free_memory, shut_down};
pub use staged::Staged;
