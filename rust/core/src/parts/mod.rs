//! Which triangles break off together, and at what value of `missing`.

mod groups;
mod orders;

pub use groups::Parts;
pub use orders::{ORDERS, break_values};
