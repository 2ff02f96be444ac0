//! Small wrappers of the engine's API, which know nothing of buildings.

pub mod addon;
mod connection;
mod convert;
mod node_set;
mod node_watch;
mod platform;
mod problems;
mod rids;
pub mod signals;
pub mod start;
mod tree;
mod undo_step;

pub use connection::{Connection, Edits, connect};
pub use convert::{
    box_size, to_aabb, to_affine, to_bounds, to_points, to_rgb, to_transform, to_vec3, to_vector3,
};
pub use node_set::NodeSet;
pub use node_watch::NodeWatch;
pub use platform::{
    defer, file_path, game_frame, is_compatibility, is_editor, is_exported, is_headless, is_jolt,
    is_main_thread, lock, shut_down,
};
pub use problems::Problems;
pub use rids::{DrawnRid, IndirectLight, InstanceSettings, PhysicsRid};
pub use tree::{
    above, above_named, add_named, at_and_below, below, below_named, build_new_csg, node_with,
    nodes_of_class, rebuild_all, scene_tree, static_body, with_trait,
};
pub use undo_step::UndoStep;
