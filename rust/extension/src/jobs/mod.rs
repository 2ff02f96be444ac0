//! The one way to run work off the main thread, and to decide which nodes are refreshed in a frame.

mod job;
mod pending;
mod pool;
pub mod scheduler;

pub use job::{Job, Upload};
pub use pending::{Pace, Pending, Work};
pub use pool::{Pool, shut_down};
