//! Writes a building as a scene that needs no library.

mod materials;
mod tree;

use godot::classes::resource_saver::SaverFlags;
use godot::classes::{DirAccess, FileAccess, ProjectSettings, ResourceLoader, ResourceSaver};
use godot::global::Error;
use godot::prelude::*;

use crate::engine::{self, addon};
use crate::jobs::scheduler;
use crate::runtime::building::BuildingNode;
use crate::runtime::vines::VineGrowerNode;

/// The engine's code, and the cause with the fix.
pub struct Refusal(pub Error, pub String);

pub fn save(building: &Gd<Node3D>, path: &GString, overwrite: bool) -> Result<(), Refusal> {
    if !engine::is_main_thread() || !building.is_inside_tree() {
        let why = "it works only in the scene tree, on the main thread. Add the building, and use call_deferred()";
        return Err(Refusal(Error::ERR_UNCONFIGURED, why.into()));
    }
    let root = building.clone().upcast::<Node>();
    check(path, &root, overwrite)?;
    let growers = engine::below_named::<dyn VineGrowerNode>(&root, addon::VINE_GROWER);
    let buildings: Vec<_> =
        tree::buildings(building).iter().map(|building| building.instance_id()).collect();
    let growers: Vec<_> = growers.iter().map(|grower| grower.instance_id()).collect();
    buildings.into_iter().chain(growers).for_each(scheduler::catch_up);
    // A handler of `rebuilt` may have freed it.
    let own = building
        .is_instance_valid()
        .then(|| engine::with_trait::<dyn BuildingNode, _>(building))
        .flatten();
    if own.is_none_or(|own| own.dyn_bind().state().baked().is_none()) {
        let why = "nothing is aged. Put a model below the building, and see get_last_error()";
        return Err(Refusal(Error::ERR_INVALID_DATA, why.into()));
    }
    let copy =
        tree::copy(building).map_err(|why| Refusal(Error::ERR_FILE_MISSING_DEPENDENCIES, why))?;
    let mut scene = PackedScene::new_gd();
    let packed = scene.pack(&copy);
    copy.free();
    let written = if packed == Error::OK { write(&scene, path) } else { packed };
    if written != Error::OK {
        let why = format!(
            "{path} can't be written ({written:?}). Choose a folder that exists and has room"
        );
        return Err(Refusal(written, why));
    }
    warn_of_needs(path);
    Ok(())
}

fn check(path: &GString, root: &Gd<Node>, overwrite: bool) -> Result<(), Refusal> {
    let global = |path: &GString| ProjectSettings::singleton().globalize_path(path).simplify_path();
    let around = std::iter::successors(Some(root.clone()), |node| node.get_parent());
    let mut sources = around.chain(engine::below(root)).map(|node| node.get_scene_file_path());
    if !["scn", "tscn"].iter().any(|ending| path.get_extension() == *ending) {
        Err(Refusal(
            Error::ERR_FILE_BAD_PATH,
            format!("\"{path}\" is no scene. End the name with .scn or .tscn"),
        ))
    } else if sources.any(|source| global(&source) == global(path)) {
        Err(Refusal(
            Error::ERR_FILE_ALREADY_IN_USE,
            format!("the building itself comes from {path}. Choose another name"),
        ))
    } else if !overwrite && FileAccess::file_exists(path) {
        Err(Refusal(
            Error::ERR_ALREADY_EXISTS,
            format!("{path} exists. Choose another name, or pass true for overwrite"),
        ))
    } else {
        Ok(())
    }
}

fn write(scene: &Gd<PackedScene>, path: &GString) -> Error {
    // The saver would log errors of its own.
    if !DirAccess::dir_exists_absolute(&path.get_base_dir()) {
        return Error::ERR_FILE_BAD_PATH;
    }
    ResourceSaver::singleton().save_ex(scene).path(path).flags(SaverFlags::COMPRESS).done()
}

fn warn_of_needs(path: &GString) {
    let needs = ResourceLoader::singleton().get_dependencies(path);
    let own = format!("{}/", addon::folder());
    if let Some(need) = needs.as_slice().iter().find(|need| need.contains(&own)) {
        godot_warn!(
            "{path} still needs {need}. Take it off the nodes that don't age, and save again."
        );
    }
}
