//! What each kind of node holds, and how that follows the scene: one folder for each.
//!
//! # Method
//!
//! None of these leaves a node or a resource changed.
//!
//! | Piece | Method | Why |
//! |---|---|---|
//! | Their collision | A shape that has lost a part is replaced, at its index in their body, by one of the parts that stand | Layers, materials, motion and what a ray reports all stay theirs |
//! | Navigation | A source geometry parser takes out what the engine has just added for a broken mesh or shape, and adds what stands | The engine's own parsers can't be told to skip a node |
//! | Lightmaps | For the one call in which the lightmapper reads the scene, a broken node has a mesh that is clear where parts have gone | It reads `mesh` and nothing else, but asks each parent for `get_bake_meshes` first |
//! | Occluders | The server gets a copy without the triangles near any building that has lost a part | A baked occluder no longer says which mesh a triangle came from |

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
