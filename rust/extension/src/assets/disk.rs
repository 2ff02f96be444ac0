//! Where results are kept on disk: in the game's pack, and in the cache folder.

use std::path::PathBuf;
use std::sync::LazyLock;
use std::sync::atomic::AtomicI64;

use godot::classes::ProjectSettings;
use godot::prelude::*;
use timeworn_core::store::{Archive, Folder, Lookup};

use crate::engine::{self, addon};
use crate::jobs::Pool;

pub static ARCHIVE: LazyLock<Archive> = LazyLock::new(|| {
    let archive = Archive::default();
    archive.set_folder(Some(Folder(project_folder().unwrap_or_else(|| global("user://timeworn")))));
    archive
});

/// With the pool that reads the result or works it out. `made` counts those that are worked out.
pub fn look_up(name: String, made: &'static AtomicI64) -> (Lookup, Pool) {
    let packed = ARCHIVE.folder().and_then(|_| addon::packed_file(&name));
    let lookup = ARCHIVE.look_up(name, packed, made);
    let pool = if lookup.has_file() { Pool::Quick } else { Pool::Long };
    (lookup, pool)
}

/// An empty path turns the cache off.
pub fn set_folder(path: &str) {
    ARCHIVE.set_folder((!path.is_empty()).then(|| Folder(global(path))));
}

/// Beside the engine's own imports. `None` in a game that runs from a pack.
fn project_folder() -> Option<PathBuf> {
    let hides = ProjectSettings::singleton()
        .get_setting("application/config/use_hidden_project_data_directory");
    let folder = global(if hides.booleanize() { addon::PACKED } else { "res://godot/timeworn" });
    (!engine::is_exported() && folder.is_absolute()).then_some(folder)
}

fn global(path: &str) -> PathBuf {
    ProjectSettings::singleton().globalize_path(path).to_string().into()
}
