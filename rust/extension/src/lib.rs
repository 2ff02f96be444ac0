//! Timeworn's Godot classes. They read the scene, hand plain triangles to `timeworn_core`, and draw
//! what comes back.
//!
//! The modules are layers, and each uses only those above it in this table. A test in `xtask` holds them to that.
//!
//! | Layer | Job |
//! |---|---|
//! | `engine` | Small wrappers of the engine's API, and signals that are emitted while nothing is bound |
//! | `jobs` | Work off the main thread, and which nodes are refreshed in a frame |
//! | `scene` | Reads the user's nodes, meshes and materials |
//! | `assets` | Bakes, growths, shaders and textures that are shared, and their cache |
//! | `render` | Shows them in the rendering server |
//! | `physics` | Gives them bodies |
//! | `runtime` | What a building, a vine grower, a batch and a grass grower each hold |
//! | `export` | Writes a building as a scene that needs no library, or as glTF |
//! | `nodes` | The public classes |
//! | `editor` | The editor's buttons, gizmos and export step |

mod assets;
mod editor;
mod engine;
mod export;
mod jobs;
mod nodes;
mod physics;
mod render;
mod runtime;
mod scene;

use godot::init::InitStage;
use godot::prelude::*;
use godot::sys;

struct Timeworn;

/// # Safety
/// Only the engine calls it, as it loads the library.
#[unsafe(no_mangle)]
unsafe extern "C" fn timeworn_init(
    find: sys::GDExtensionInterfaceGetProcAddress,
    library: sys::GDExtensionClassLibraryPtr,
    stages: *mut sys::GDExtensionInitialization,
) -> sys::GDExtensionBool {
    // SAFETY: these are the engine's own arguments, and the bindings fill in `stages` if they succeed.
    unsafe {
        let is_loaded = timeworn_bindings(find, library, stages);
        if is_loaded != 0 {
            engine::start::guard(&mut *stages);
        }
        is_loaded
    }
}

#[gdextension(entry_symbol = timeworn_bindings)]
unsafe impl ExtensionLibrary for Timeworn {
    fn on_stage_init(stage: InitStage) {
        if stage == InitStage::Scene {
            export::gltf::register();
        }
    }

    fn on_stage_deinit(stage: InitStage) {
        // Caches hold engine objects, which must go while the servers still run.
        if stage == InitStage::Scene {
            export::gltf::unregister();
            engine::shut_down();
            jobs::scheduler::shut_down();
            jobs::motion::shut_down();
            runtime::navigation::shut_down();
            render::occluders::shut_down();
            assets::cache::forget_all();
            scene::shut_down();
            render::shut_down();
            render::lightmaps::shut_down();
            physics::shut_down();
            assets::shaders::shut_down();
            assets::looks::shut_down();
            assets::shared_texture::shut_down();
            assets::pictures::shut_down();
            jobs::shut_down();
        }
    }
}
