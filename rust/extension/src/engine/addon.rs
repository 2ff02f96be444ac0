//! Where the addon is, and the names of its nodes, by which the layers below `nodes` know them.

use std::sync::OnceLock;

use godot::classes::FileAccess;
use godot::classes::GDExtensionManager;
use godot::prelude::*;

const USUAL_FOLDER: &str = "res://addons/timeworn";
/// Where an export puts its bakes, and what it says of its textures.
pub const PACKED: &str = "res://.godot/timeworn";

pub const BUILDING: &str = "AgedBuilding";
pub const ATTACHMENT: &str = "PartAttachment";
pub const BATCH: &str = "BuildingBatch";
pub const GRASS_ACTOR: &str = "GrassActor";
pub const VINE_GROWER: &str = "VineGrower";
pub const VINE_MARKER: &str = "VineMarker";
const NODES: [&str; 13] = [
    BUILDING,
    ATTACHMENT,
    BATCH,
    GRASS_ACTOR,
    VINE_GROWER,
    VINE_MARKER,
    "BuildingAssembler",
    "GrassGrower",
    "GrassKeepOut",
    "IslandPlacer",
    "PartMarker",
    "RuinVolume",
    "TimewornWorld",
];

/// The nodes that have `rebuild_now()`. Each needs the results of those before it.
pub const BUILDERS: [&str; 4] = [BUILDING, VINE_GROWER, BATCH, "GrassGrower"];

pub fn is_own_node(class: &str) -> bool {
    NODES.contains(&class)
}

/// Where the addon is, since a user may move it.
pub fn folder() -> &'static str {
    static FOLDER: OnceLock<String> = OnceLock::new();
    FOLDER.get_or_init(|| {
        let loaded = GDExtensionManager::singleton().get_loaded_extensions();
        let own = loaded.as_slice().iter().find(|path| path.ends_with("/timeworn.gdextension"));
        own.map_or(USUAL_FOLDER.into(), |path| path.get_base_dir().to_string())
    })
}

pub fn shader_path(name: &str) -> String {
    format!("{}/shaders/{name}.gdshader", folder())
}

/// One of the files that an export holds for Timeworn.
pub fn packed_file(name: &str) -> Option<Vec<u8>> {
    let path = format!("{PACKED}/{name}");
    (super::platform::is_exported() && FileAccess::file_exists(&path))
        .then(|| FileAccess::get_file_as_bytes(&path).to_vec())
}
