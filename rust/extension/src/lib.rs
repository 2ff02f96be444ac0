//! Timeworn's Godot classes. They read the scene, hand plain triangles to `timeworn_core`, and draw
//! what comes back.
//!
//! | Module | Job |
//! |---|---|
//! | `classes` | The public classes, one a file |
//! | `aging` | Keeps each `AgedBuilding` up to date: watching, baking, showing |
//! | `vines` | Keeps each `VineGrower` up to date: growing, showing, answering |
//! | `town` | Keeps each `BuildingBatch` up to date: its models, cells, vines, plans and guests |
//! | `grass` | Keeps each `GrassGrower` up to date: its ground, neighbors, cameras and actors |
//! | `ruin` | Which parts stand or fly, their collision, and queries about them |
//! | `scene` | Reads the user's nodes, meshes and materials; changes none of them |
//! | `draw` | Shader variants, derived meshes and textures, and drawing them in a user's place |
//! | `workers` | The threads, which see no engine object |
//! | `cache` | Results that are shared by content |
//! | `disk` | The same between runs, and in an export |
//! | `plain` | Writes a building as a scene that needs no library |
//! | `editor` | The editor's buttons, gizmos and export step |
//! | `engine` | Small helpers over the engine's API |

mod aging;
mod cache;
mod classes;
mod disk;
mod draw;
mod editor;
mod engine;
mod grass;
mod plain;
mod ruin;
mod scene;
mod town;
mod vines;
mod workers;

use godot::init::InitStage;
use godot::prelude::*;

struct Timeworn;

#[gdextension(entry_symbol = timeworn_init)]
unsafe impl ExtensionLibrary for Timeworn {
    fn on_stage_deinit(stage: InitStage) {
        // Caches hold engine objects, which must go while the servers still run.
        if stage == InitStage::Scene {
            engine::shut_down();
            aging::shut_down();
            vines::growths::forget_all();
            draw::shut_down();
            workers::shut_down();
        }
    }
}
