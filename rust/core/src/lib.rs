//! Every algorithm of Timeworn, on plain triangles and plain buffers, with no Godot types.
//!
//! | Module | Job |
//! |---|---|
//! | [`look`] | One building's numbers, packed for the shader or written as JSON |
//! | [`json`] | Lenient reading, with errors that name their line |
//! | [`noise`] | Tiling noise images |
//! | [`model`] | What the bake is given: checked meshes, facts about materials, the ground |
//! | `mesh` | The whole model as one set of triangles: rays, neighbors, which side is outside |
//! | [`surface`] | Regions of one material, what each is made of, windows, and the model's scale |
//! | `weather` | Where the weather acts: edges, crevices, shelter, drips and damp |
//! | [`parts`] | Cuts it into parts, and works out when each goes and flies |
//! | [`bake`] | Runs all of that, and lays the results out for the shader |
//! | [`asset`] | Writes a bake as meshes with LODs and a volume, ready for the GPU |
//! | [`condition`] | Which parts of a baked model stand |
//! | [`damage`] | Hits and repairs, and what they bring down |
//! | [`placed_ruin`] | Those parts where the building stands, for queries and collision |
//! | [`vine`] | Grows vines, weeds and pergolas on a baked model, and draws their leaves |
//! | [`shelter`] | What has a roof over it, for rain and snow |
//! | [`kit`] | What a kit's piece is, what it carries, and whose vines it may borrow |
//! | [`town`] | Many buildings in cells, and the plans that list them |
//! | [`grass`] | Where blades stand on a ground, cell by cell |
//! | [`islands`] | Places discs inside walls |
//! | [`export`] | Turns what the shaders draw into ordinary meshes and textures |
//! | [`store`] | Bakes and growths as files |
//! | [`key`] | The hashes that name those files |
//! | [`anchor`] | Where the pattern of a building that moves is fixed |
//! | [`progress`] | How far a bake has come, and canceling it |
//! | [`shading`] | The shader that draws one of the user's materials with the aging |
//! | `columns` | Stores long lists field by field |
//! | `ranking` | Sorts by one number |
//! | `nearby` | The points near a point |
//!
//! Lengths are meters and +Y is up. Results don't depend on the number of threads.

pub mod anchor;
pub mod asset;
pub mod bake;
mod columns;
pub mod condition;
pub mod damage;
pub mod export;
pub mod grass;
pub mod islands;
pub mod json;
pub mod key;
pub mod kit;
pub mod look;
pub mod math;
mod mesh;
pub mod model;
mod nearby;
pub mod noise;
pub mod parts;
pub mod placed_ruin;
pub mod progress;
pub mod random;
mod ranking;
pub mod shading;
pub mod shelter;
pub mod store;
pub mod surface;
#[cfg(test)]
mod testing;
pub mod town;
pub mod vine;
mod weather;

pub use glam;
