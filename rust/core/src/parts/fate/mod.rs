//! What rests on what, and what follows from that.

mod balance;
mod bonds;
mod contacts;
mod flight;
mod houses;
mod orders;
mod outline;
mod sequence;
mod spans;
mod supports;
mod times;
mod wings;

pub use bonds::Bonds;
pub use flight::Flight;
pub(crate) use flight::flights;
pub use orders::{NEVER, ORDERS, break_values, order_of};
pub use supports::{ANY_SIDE, SIDES, Supports};
