//! Finds the project's scenes that have Timeworn's nodes, and has them bake.

use std::collections::BTreeSet;

use godot::classes::sub_viewport::UpdateMode;
use godot::classes::{
    EditorFileSystemDirectory, EditorInterface, ResourceLoader, SceneState, SubViewport,
};
use godot::prelude::*;

use crate::assets::cache;
use crate::engine::{self, addon};
use crate::scene::SourceMesh;

/// The scene in a file, if it is one and has any of Timeworn's nodes.
pub fn with_timeworn(path: &GString) -> Option<Gd<PackedScene>> {
    let is_scene = ["tscn", "scn"].iter().any(|ending| path.get_extension() == *ending);
    let scene = is_scene.then(|| try_load::<PackedScene>(path))?.ok()?;
    uses_timeworn(&scene.get_state()?).then_some(scene)
}

/// Has a copy of the scene make all that it shows, in a world that isn't drawn, and asks while it exists.
pub fn built<T: Default>(scene: &Gd<PackedScene>, ask: impl FnOnce() -> T) -> T {
    // What is found in memory isn't recorded.
    cache::forget_all();
    let window = engine::scene_tree().and_then(|tree| tree.get_root());
    let Some((mut window, root)) = window.and_then(|own| Some((own, scene.instantiate()?))) else {
        return T::default();
    };
    let mut world = SubViewport::new_alloc();
    world.set_use_own_world_3d(true);
    world.set_update_mode(UpdateMode::DISABLED);
    world.add_child(&root);
    window.add_child(&world);
    engine::rebuild_all(&root);
    let answer = ask();
    world.free();
    answer
}

/// Those scenes, the models that their plans name, and all that either depend on.
pub fn needed_files() -> BTreeSet<String> {
    let top = EditorInterface::singleton().get_resource_filesystem();
    let (mut due, mut needed) = (Vec::new(), BTreeSet::new());
    for path in top.and_then(|top| top.get_filesystem()).into_iter().flat_map(files_in) {
        if let Some(scene) = with_timeworn(&path) {
            due.extend(built(&scene, SourceMesh::files_in_use).into_iter().chain([path]));
        }
    }
    while let Some(path) = due.pop() {
        if !path.is_empty() && needed.insert(path.to_string()) {
            // Each is "uid::type::path", or a path alone.
            let named = ResourceLoader::singleton().get_dependencies(&path);
            let first = named.as_slice().iter().filter_map(|one| one.get_slice("::", 0));
            due.extend(first.map(|one| engine::file_path(&one)));
        }
    }
    needed
}

fn files_in(folder: Gd<EditorFileSystemDirectory>) -> Vec<GString> {
    let own = (0..folder.get_file_count()).map(|file| folder.get_file_path(file));
    let inner = (0..folder.get_subdir_count()).filter_map(|inner| folder.get_subdir(inner));
    own.chain(inner.flat_map(files_in)).collect()
}

fn uses_timeworn(state: &Gd<SceneState>) -> bool {
    (0..state.get_node_count()).any(|node| {
        let inner = state.get_node_instance(node).and_then(|scene| scene.get_state());
        addon::is_own_node(&state.get_node_type(node).to_string())
            || inner.is_some_and(|state| uses_timeworn(&state))
    })
}
