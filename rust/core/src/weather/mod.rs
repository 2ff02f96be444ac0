//! Where the weather acts on a model.
//!
//! Soft fields (crevice, exposure, drip, damp) go into a small volume, since low-poly walls have too
//! few vertices to hold them. Sharp edges are too fine for it, and go into the vertices.

mod drip;
mod edge_slots;
mod edges;
mod fields;
mod grid;
mod ground;
mod probe;

pub use edge_slots::{EDGE_SLOTS, EdgeSlots, edge_slots};
pub use edges::{Edge, find_edges};
pub use fields::{
    DAMP_PER_DRIP, Fields, LOOKUP_LIFT, WETNESS_PER_CREVICE, WETNESS_PER_DAMP, wetness,
};
pub use grid::Grid;
pub use ground::GroundHeights;
