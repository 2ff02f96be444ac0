use godot::prelude::*;

use crate::assets::disk::ARCHIVE;
use crate::assets::{cache, disk};
use crate::engine;

/// The bakes and the growths on disk, by which a level loads without baking.
///
/// It needs no set-up. An export holds those of its scenes. A stale or damaged file is made again, and
/// past 512 MB the files that have gone unused for longest are removed.
#[derive(GodotClass)]
#[class(tool, init, base = RefCounted)]
pub struct TimewornCache {}

#[godot_api]
impl TimewornCache {
    /// By default `.godot/timeworn` in the project, and `user://timeworn` in an exported game. Empty
    /// while the cache is off.
    #[func]
    fn get_folder() -> String {
        ARCHIVE
            .folder()
            .map(|folder| folder.0.to_string_lossy().replace('\\', "/"))
            .unwrap_or_default()
    }

    /// Uses another folder for the rest of this run. An empty path turns the cache off, with the bakes
    /// in the export.
    #[func]
    fn set_folder(path: String) {
        disk::set_folder(&path);
    }

    /// The size of the files in the folder.
    #[func]
    fn get_bytes() -> i64 {
        ARCHIVE.folder().map_or(0, |folder| folder.bytes() as i64)
    }

    /// How many results have been read from disk in this run, and not worked out.
    #[func]
    fn get_load_count() -> i64 {
        ARCHIVE.loaded()
    }

    /// Why the last file couldn't be written. Empty when all is well.
    #[func]
    fn get_last_error() -> String {
        ARCHIVE.last_error()
    }

    /// Returns when every finished result has been written.
    #[func]
    fn flush() {
        ARCHIVE.flush();
    }

    /// Removes Timeworn's files from the folder. Buildings keep the bakes that they show.
    #[func]
    fn clear() {
        ARCHIVE.flush();
        ARCHIVE.folder().inspect(|folder| folder.trim(0));
    }

    /// Makes the shaders that the buildings, vines and batches at and below a node need, and their bakes,
    /// and returns when that is done. The node needn't be in the tree, and may be freed afterwards.
    #[func]
    fn warm_up(node: Option<Gd<Node>>) {
        match node {
            Some(node) if engine::is_main_thread() => engine::rebuild_all(&node),
            Some(_) => godot_error!(
                "TimewornCache.warm_up: called on another thread. Use call_deferred()."
            ),
            None => {
                godot_error!("TimewornCache.warm_up: the node is null. Pass a level or a building.")
            }
        }
    }

    /// Frees the last few results, which are kept in memory for a model that comes again.
    #[func]
    fn release_unused() {
        match engine::is_main_thread() {
            true => cache::release_unused(),
            false => engine::defer(Self::release_unused),
        }
    }
}
